import { describeRuleChanges } from "@/components/audit/sentences";
import { Badge } from "@/components/ui/badge";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import { RelativeTime } from "@/components/ui/time";
import type { VersionView } from "@/lib/policy/versions";
import { describeRoute } from "./labels";
import { versionPath } from "./paths";

interface VersionTableProps {
  versions: VersionView[];
  inForce: number | undefined;
  nameOf(actorId: string): string;
}

export function VersionTable({ versions, inForce, nameOf }: VersionTableProps) {
  const head = (
    <>
      <Th className="sm:w-48">Version</Th>
      <Th from="sm">Change</Th>
      <Th from="lg" className="w-1/4">
        Saved by
      </Th>
      <Th className="w-24 text-right">When</Th>
    </>
  );
  return (
    <Table label="Versions" head={head}>
      {versions.map(({ version, restoredFrom, actorId, via, at, ...changes }) => (
        <Tr key={version} className="max-sm:h-13">
          <Td>
            <RowLink href={versionPath(version)} className="mr-2">
              Version {version}
            </RowLink>
            {version === inForce && <Badge tone="success">In force</Badge>}
            <span className="block truncate text-muted text-xs sm:hidden">
              {describeRuleChanges(changes)}
            </span>
          </Td>
          <Td from="sm" className="first-letter:uppercase">
            {restoredFrom !== null && `Back to version ${restoredFrom}: `}
            {describeRuleChanges(changes)}
          </Td>
          <Td from="lg">
            {nameOf(actorId)}
            <span className="text-muted">{describeRoute(via)}</span>
          </Td>
          <Td className="text-right text-muted">
            <RelativeTime at={at} />
          </Td>
        </Tr>
      ))}
    </Table>
  );
}
