import { History } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { EmptyState } from "@/components/ui/empty-state";
import { Pagination } from "@/components/ui/pagination";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { RelativeTime } from "@/components/ui/time";
import type { GrantChange } from "@/lib/agents/grant-history";
import type { Page } from "@/lib/core/page";

const causes: Record<GrantChange["cause"], string> = {
  "requested within mayRequest": "Requested, and granted without asking",
  "request approved": "Requested, and approved",
  expired: "Expired",
  "unused tools revoked": "Unused tools revoked",
  "kept from a wildcard": "Kept from a wildcard",
  edited: "Whitelist edited",
  "team edited": "Team’s whitelist edited",
  "joined team": "Joined a team",
  "left team": "Left a team",
  "source removed": "Source removed",
  "agent removed": "Agent removed",
  "team removed": "Team removed",
};

export function GrantHistory({ history }: { history: Page<GrantChange> }) {
  if (history.items.length === 0) {
    return (
      <EmptyState icon={History} title="No grants yet">
        Each grant that is added or removed appears here, with who did it and why.
      </EmptyState>
    );
  }

  const head = (
    <>
      <Th className="w-23">Change</Th>
      <Th>Grant</Th>
      <Th from="lg" className="w-1/5">
        Cause
      </Th>
      <Th from="sm" className="w-1/5">
        By
      </Th>
      <Th className="w-22 text-right">When</Th>
    </>
  );
  return (
    <>
      <Table label="Grant history" head={head}>
        {history.items.map(({ id, added, pattern, cause, by, at }) => (
          <Tr key={id}>
            <Td>
              <Badge tone={added ? "success" : "neutral"}>{added ? "Added" : "Removed"}</Badge>
            </Td>
            <Td className="font-mono text-xs" title={pattern}>
              {pattern}
            </Td>
            <Td from="lg" className="text-muted">
              {causes[cause]}
            </Td>
            <Td from="sm" className="text-muted">
              {by}
            </Td>
            <Td className="text-right text-muted">
              <RelativeTime at={at} />
            </Td>
          </Tr>
        ))}
      </Table>
      <Pagination next={history.next} />
    </>
  );
}
