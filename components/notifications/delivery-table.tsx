import { ActionButton } from "@/components/ui/action-button";
import type { Action } from "@/components/ui/action-result";
import { Link } from "@/components/ui/link";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { RelativeTime } from "@/components/ui/time";
import type { DeliveryView } from "@/lib/outreach/channel-views";
import { DeliveryBadge, eventLabels } from "./labels";

interface DeliveryTableProps {
  channelId: string;
  deliveries: DeliveryView[];
  retry: Action;
}

export function canRetry({ state }: DeliveryView): boolean {
  return state === "failed" || state === "retrying";
}

export function DeliveryTable({ channelId, deliveries, retry }: DeliveryTableProps) {
  const head = (
    <>
      <Th>Event</Th>
      <Th className="w-26">Status</Th>
      <Th from="sm" className="w-22 text-right">
        Attempts
      </Th>
      <Th from="sm" className="w-24 text-right">
        Queued
      </Th>
      <Th className="w-20">
        <span className="sr-only">Actions</span>
      </Th>
    </>
  );
  return (
    <Table label="Deliveries" head={head}>
      {deliveries.map((delivery) => (
        <Tr key={delivery.id}>
          <Td className="whitespace-normal py-2">
            <Subject {...delivery} />
          </Td>
          <Td>
            <DeliveryBadge state={delivery.state} />
          </Td>
          <Td from="sm" className="text-right tabular-nums">
            {delivery.attempts}
          </Td>
          <Td from="sm" className="text-right text-muted">
            <RelativeTime at={delivery.createdAt} />
          </Td>
          <Td className="text-right">
            {canRetry(delivery) && (
              <ActionButton size="sm" action={retry} values={{ id: channelId, deliveryId: delivery.id }}>
                Retry
              </ActionButton>
            )}
          </Td>
        </Tr>
      ))}
    </Table>
  );
}

function Subject({ type, path, problem, state, dueAt }: DeliveryView) {
  return (
    <>
      {path ? (
        <Link href={path} className="font-medium hover:underline">
          {eventLabels[type]}
        </Link>
      ) : (
        <span className="font-medium">{eventLabels[type]}</span>
      )}
      {problem && (
        <p className="wrap-anywhere text-muted text-xs">
          {problem}{" "}
          {state === "retrying" && (
            <>
              Next attempt: <RelativeTime at={dueAt} />.
            </>
          )}
        </p>
      )}
    </>
  );
}
