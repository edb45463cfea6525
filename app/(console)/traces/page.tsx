import { ListTree, SearchX } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { RefreshButton } from "@/components/traces/refresh-button";
import { startOfRange } from "@/components/traces/time-ranges";
import { TraceFilters } from "@/components/traces/trace-filters";
import { TraceTable } from "@/components/traces/trace-table";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { Pagination } from "@/components/ui/pagination";
import { may } from "@/lib/core/actor";
import { traceFilterChoices } from "@/lib/insights/trace-filters";
import { listTraces } from "@/lib/insights/traces";

export const metadata = { title: "Traces" };

export default consolePage("any role", async ({ context, actor, query }) => {
  const {
    q,
    status,
    agent,
    team,
    counted,
    tool,
    difference,
    flow,
    cause,
    until,
    cursor,
    since = startOfRange(query, context.clock.now()),
  } = query;
  const filters = { q, status, agent, team, counted, tool, difference, flow, cause, since, until, cursor };
  const [traces, choices] = await Promise.all([
    listTraces(context, actor, { ...filters, limit: 50 }),
    traceFilterChoices(context, actor),
  ]);
  const isFiltered = Object.values(filters).some(Boolean);
  const whose = may(actor, "see every agent") ? "Every call" : "Every call of your agents";
  return (
    <>
      <PageHeader
        title="Traces"
        description={`${whose}, and what the gate did with it.`}
        actions={<RefreshButton />}
      />
      <TraceFilters {...choices} query={query} />
      {traces.items.length > 0 ? <TraceTable traces={traces.items} /> : <NoTraces isFiltered={isFiltered} />}
      <Pagination next={traces.next} />
    </>
  );
});

function NoTraces({ isFiltered }: { isFiltered: boolean }) {
  return isFiltered ? (
    <EmptyState
      icon={SearchX}
      title="No call matches"
      action={<ButtonLink href="/traces">Show every call</ButtonLink>}
    >
      Search finds names and ids. Arguments and results are encrypted, so they cannot be searched.
    </EmptyState>
  ) : (
    <EmptyState
      icon={ListTree}
      title="No calls yet"
      action={<ButtonLink href="/agents">Go to agents</ButtonLink>}
    >
      Connect an agent, and each of its calls appears here, whether it ran or not.
    </EmptyState>
  );
}
