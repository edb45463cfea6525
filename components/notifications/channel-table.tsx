import { ManagedBadge } from "@/components/catalog/labels";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import { RelativeTime } from "@/components/ui/time";
import type { ChannelView, DeliveryView } from "@/lib/outreach/channel-views";
import { DeliveryBadge, kindLabels } from "./labels";

export function ChannelTable({ channels }: { channels: (ChannelView & { latest?: DeliveryView })[] }) {
  const head = (
    <>
      <Th>Name</Th>
      <Th from="sm" className="w-28">
        Kind
      </Th>
      <Th from="md">Sends to</Th>
      <Th from="lg">Groups</Th>
      <Th className="w-32 sm:w-48">Latest delivery</Th>
    </>
  );
  return (
    <Table label="Channels" head={head}>
      {channels.map(({ id, name, managed, kind, destination, groups, latest }) => (
        <Tr key={id}>
          <Td>
            <RowLink href={`/notifications/${id}`}>{name}</RowLink> {managed && <ManagedBadge />}
          </Td>
          <Td from="sm">{kindLabels[kind]}</Td>
          <Td from="md" className="text-muted">
            {destination}
          </Td>
          <Td from="lg" className="text-muted">
            {groups.join(", ") || "All"}
          </Td>
          <Td className="text-muted">
            {latest ? (
              <>
                <DeliveryBadge state={latest.state} />
                <span className="ml-2 max-sm:hidden">
                  <RelativeTime at={latest.createdAt} />
                </span>
              </>
            ) : (
              "None yet"
            )}
          </Td>
        </Tr>
      ))}
    </Table>
  );
}
