import { ActionButton } from "@/components/ui/action-button";
import type { Action } from "@/components/ui/action-result";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/section";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { RelativeTime } from "@/components/ui/time";
import type { SessionView } from "@/lib/auth/sessions";

interface SessionTableProps {
  sessions: SessionView[];
  currentId: string;
  /** Left out for someone who may only look. */
  end?: Action;
}

export function SessionTable({ sessions, currentId, end }: SessionTableProps) {
  if (sessions.length === 0) return <Card className="text-muted">Not signed in anywhere.</Card>;

  const head = (
    <>
      <Th>Device</Th>
      <Th className="w-22 sm:w-32">Signed in</Th>
      <Th from="sm" className="w-32">
        Ends
      </Th>
      <Th className="w-28">
        <span className="sr-only">Actions</span>
      </Th>
    </>
  );
  return (
    <Table label="Sessions" head={head}>
      {sessions.map(({ id, device, createdAt, expiresAt }) => (
        <Tr key={id}>
          <Td>{device}</Td>
          <Td className="text-muted">
            <RelativeTime at={createdAt} />
          </Td>
          <Td from="sm" className="text-muted">
            <RelativeTime at={expiresAt} />
          </Td>
          <Td className="text-right">
            {id === currentId && <Badge tone="accent">This session</Badge>}
            {id !== currentId && end && (
              <ActionButton size="sm" action={end} values={{ id }} success="Session ended">
                End session
              </ActionButton>
            )}
          </Td>
        </Tr>
      ))}
    </Table>
  );
}
