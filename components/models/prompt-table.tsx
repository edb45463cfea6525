import { Badge } from "@/components/ui/badge";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import { RelativeTime } from "@/components/ui/time";
import type { PromptVersion } from "@/lib/insights/prompt-versions";

const SHOWN_OF_DIGEST = 12;

export function PromptTable({ versions }: { versions: PromptVersion[] }) {
  const head = (
    <>
      <Th>Agent</Th>
      <Th from="md" className="w-36">
        Version
      </Th>
      <Th>Finding</Th>
      <Th from="sm" className="w-20 text-right">
        Calls
      </Th>
      <Th from="sm" className="w-28 text-right">
        Last used
      </Th>
    </>
  );
  return (
    <Table label="System prompts" head={head}>
      {versions.map(({ agent, digest, asksForReasoning, calls, lastUsedAt, lastTraceId }) => (
        <Tr key={lastTraceId}>
          <Td>
            <RowLink href={`/traces/${lastTraceId}`}>{agent}</RowLink>
          </Td>
          <Td from="md" className="font-mono text-xs">
            {digest.slice(0, SHOWN_OF_DIGEST)}
          </Td>
          <Td className="text-muted">
            {asksForReasoning ? <Badge tone="warning">Asks for visible reasoning</Badge> : "None"}
          </Td>
          <Td from="sm" className="text-right tabular-nums">
            {calls.toLocaleString("en")}
          </Td>
          <Td from="sm" className="text-right text-muted">
            <RelativeTime at={lastUsedAt} />
          </Td>
        </Tr>
      ))}
    </Table>
  );
}
