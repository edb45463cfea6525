import { ManagedBadge } from "@/components/catalog/labels";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import type { TeamView } from "@/lib/agents/team-views";

export function TeamTable({ teams }: { teams: TeamView[] }) {
  const head = (
    <>
      <Th>Name</Th>
      <Th className="w-18 text-right sm:w-28">Agents</Th>
      <Th className="w-18 text-right sm:w-28">Tools</Th>
    </>
  );
  return (
    <Table label="Teams" head={head}>
      {teams.map(({ id, name, managed, agentCount, toolCount }) => (
        <Tr key={id} className="tabular-nums">
          <Td>
            <RowLink href={`/teams/${id}`}>{name}</RowLink>
            {managed && (
              <span className="ml-2">
                <ManagedBadge />
              </span>
            )}
          </Td>
          <Td className="text-right">{agentCount.toLocaleString("en")}</Td>
          <Td className="text-right">{toolCount.toLocaleString("en")}</Td>
        </Tr>
      ))}
    </Table>
  );
}
