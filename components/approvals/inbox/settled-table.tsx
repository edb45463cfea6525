import { REMOVED_AGENT } from "@/components/traces/labels";
import { StatusBadge } from "@/components/ui/badge";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import { RelativeTime } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import type { ApprovalView } from "@/lib/approvals/views";
import { outcomeOf } from "../outcome";
import { headlineOf } from "../request";

export function SettledTable({
  approvals,
  nameOf,
}: {
  approvals: ApprovalView[];
  nameOf(actorId: string): string;
}) {
  const head = (
    <>
      <Th className="w-30">Outcome</Th>
      <Th>Request</Th>
      <Th from="sm" className="w-1/5">
        From
      </Th>
      <Th from="lg" className="w-1/4">
        Decision
      </Th>
      <Th className="w-20 text-right sm:w-24">Asked</Th>
    </>
  );
  return (
    <Table label="Settled requests" head={head}>
      {approvals.map((approval) => {
        const { id, tool, agent, status, decidedBy, createdAt } = approval;
        const { tone, label } = outcomeOf(approval);
        return (
          <Tr key={id}>
            <Td>
              <StatusBadge tone={tone}>{label}</StatusBadge>
            </Td>
            <Td>
              <RowLink href={`/approvals/${id}`} className="font-mono text-xs">
                {tool}
              </RowLink>
              <VisibleText text={headlineOf(approval) ?? ""} className="ml-2 text-muted" />
            </Td>
            <Td from="sm">{agent ?? REMOVED_AGENT}</Td>
            <Td from="lg" className="text-muted">
              {decidedBy ? `${nameOf(decidedBy)} ${status} it` : "Nobody decided"}
            </Td>
            <Td className="pl-0 text-right text-muted">
              <RelativeTime at={createdAt} />
            </Td>
          </Tr>
        );
      })}
    </Table>
  );
}
