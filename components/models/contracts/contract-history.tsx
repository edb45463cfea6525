import { DefinitionDiff } from "@/components/catalog/tool/definition-diff";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/section";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import { RelativeTime } from "@/components/ui/time";
import type { ContractView } from "@/lib/models/contract-views";
import { contractPath } from "../paths";

export function ContractHistory({
  contract: { id, shown, history },
  nameOf,
}: {
  contract: ContractView;
  nameOf(actorId: string): string;
}) {
  const head = (
    <>
      <Th>Version</Th>
      <Th from="sm">Saved by</Th>
      <Th className="w-24 text-right">When</Th>
    </>
  );
  return (
    <>
      {shown.changes.length > 0 && (
        <Section title={`Changes from version ${shown.version - 1}`}>
          <DefinitionDiff changes={shown.changes} />
        </Section>
      )}
      <Section title="History">
        <Table label="Versions" head={head}>
          {history.map(({ version, actorId, createdAt }) => (
            <Tr key={version}>
              <Td>
                <RowLink href={`${contractPath(id)}?version=${version}`}>Version {version}</RowLink>{" "}
                {version === shown.version && <Badge>Shown</Badge>}
              </Td>
              <Td from="sm">{nameOf(actorId)}</Td>
              <Td className="text-right text-muted">
                <RelativeTime at={createdAt} />
              </Td>
            </Tr>
          ))}
        </Table>
      </Section>
    </>
  );
}
