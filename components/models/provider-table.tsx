import { ManagedBadge } from "@/components/catalog/labels";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import { VENDORS } from "@/lib/catalog/overlay/strict-modes";
import type { ProviderView } from "@/lib/models/provider-views";
import { providerPath } from "./paths";

export function ProviderTable({ providers }: { providers: ProviderView[] }) {
  const head = (
    <>
      <Th>Name</Th>
      <Th className="w-28">API</Th>
      <Th from="md">Host</Th>
      <Th from="sm">Agents</Th>
    </>
  );
  return (
    <Table label="Providers" head={head}>
      {providers.map(({ id, name, managed, api, origin, agents }) => (
        <Tr key={id}>
          <Td>
            <RowLink href={providerPath(id)}>{name}</RowLink> {managed && <ManagedBadge />}
          </Td>
          <Td>{VENDORS[api]}</Td>
          <Td from="md" className="text-muted">
            {origin}
          </Td>
          <Td from="sm" className="text-muted">
            {agents.map((agent) => agent.name).join(", ") || "None yet"}
          </Td>
        </Tr>
      ))}
    </Table>
  );
}
