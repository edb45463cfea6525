import { ManagedBadge } from "@/components/catalog/labels";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import type { ContractSummary } from "@/lib/models/contract-views";
import { contractPath } from "../paths";

export function ContractTable({ contracts }: { contracts: ContractSummary[] }) {
  const head = (
    <>
      <Th>Name</Th>
      <Th className="w-24">Version</Th>
      <Th from="sm" className="w-24">
        Retries
      </Th>
      <Th from="sm">Binds</Th>
    </>
  );
  return (
    <Table label="Contracts" head={head}>
      {contracts.map(({ id, name, managed, version, retries, agents }) => (
        <Tr key={id}>
          <Td>
            <RowLink href={contractPath(id)}>{name}</RowLink> {managed && <ManagedBadge />}
          </Td>
          <Td>{version}</Td>
          <Td from="sm">{retries}</Td>
          <Td from="sm" className="text-muted">
            {agents.map((agent) => agent.name).join(", ") || "No agent"}
          </Td>
        </Tr>
      ))}
    </Table>
  );
}
