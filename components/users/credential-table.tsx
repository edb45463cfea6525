import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import { Card } from "@/components/ui/section";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { RelativeTime } from "@/components/ui/time";
import type { ApiTokenView } from "@/lib/auth/api-tokens";
import type { ConnectionView } from "@/lib/auth/connections";

/** `end` is left out for someone who may only look. */
export function ApiTokenTable({ tokens, end }: { tokens: ApiTokenView[]; end?: Action }) {
  if (tokens.length === 0) return <Card className="text-muted">No API tokens.</Card>;
  return (
    <CredentialTable
      words={{ label: "API tokens", used: "Last used", verb: "Revoke", done: "Token revoked" }}
      rows={tokens.map((token) => ({ ...token, note: token.scopes.join(", "), usedAt: token.lastUsedAt }))}
      end={end}
    />
  );
}

export function ConnectionTable({ connections, end }: { connections: ConnectionView[]; end?: Action }) {
  if (connections.length === 0) return <Card className="text-muted">No client is connected.</Card>;
  return (
    <CredentialTable
      words={{ label: "Connected clients", used: "Renewed", verb: "Disconnect", done: "Client disconnected" }}
      rows={connections.map(({ clientName, destination, refreshedAt, ...connection }) => ({
        ...connection,
        name: clientName,
        note: destination,
        usedAt: refreshedAt,
      }))}
      end={end}
    />
  );
}

interface CredentialTableProps {
  words: Record<"label" | "used" | "verb" | "done", string>;
  rows: { id: string; name: string; note: string; usedAt: Date | null; expiresAt: Date }[];
  end?: Action;
}

function CredentialTable({ words, rows, end }: CredentialTableProps) {
  const head = (
    <>
      <Th>Name</Th>
      <Th className="w-22 sm:w-32">{words.used}</Th>
      <Th from="sm" className="w-32">
        Expires
      </Th>
      <Th className="w-28">
        <span className="sr-only">Actions</span>
      </Th>
    </>
  );
  return (
    <Table label={words.label} head={head}>
      {rows.map(({ id, name, note, usedAt, expiresAt }) => (
        <Tr key={id}>
          <Td className="py-1.5">
            {name}
            <span className="block whitespace-normal text-muted text-xs">{note}</span>
          </Td>
          <Td className="text-muted">{usedAt ? <RelativeTime at={usedAt} /> : "Never"}</Td>
          <Td from="sm" className="text-muted">
            <RelativeTime at={expiresAt} />
          </Td>
          <Td className="text-right">
            {end && (
              <ConfirmDialog
                trigger={<Button size="sm">{words.verb}</Button>}
                title={`${words.verb} ${name}?`}
                description="It stops working at once, and for good."
                submit={words.verb}
                action={end}
                values={{ id }}
                success={words.done}
              />
            )}
          </Td>
        </Tr>
      ))}
    </Table>
  );
}
