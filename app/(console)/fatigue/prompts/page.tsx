import { consolePage } from "@/app/_console/console-page";
import { formatValue } from "@/components/dashboards/format";
import { FiltersWithTimes, RecordList } from "@/components/dashboards/record-list";
import { agentFilters, labelledOptions } from "@/components/dashboards/scope-bar";
import { REMOVED_AGENT } from "@/components/traces/labels";
import { StatusBadge } from "@/components/ui/badge";
import { PageHeader } from "@/components/ui/page-header";
import { RowLink, Td, Th, Tr } from "@/components/ui/table";
import { RelativeTime } from "@/components/ui/time";
import { outcomeLabels } from "@/lib/insights/dashboards/fatigue/fatigue";
import { listPrompts } from "@/lib/insights/dashboards/fatigue/lists";
import { scopeChoices } from "@/lib/insights/dashboards/scope";
import { addressOf } from "@/lib/insights/dashboards/sheet";

export const metadata = { title: "Prompts" };

const tones = {
  approved: "success",
  rejected: "danger",
  expired: "neutral",
  cancelled: "neutral",
  pending: "warning",
} as const;

const head = (
  <>
    <Th className="w-30">Outcome</Th>
    <Th>Request</Th>
    <Th from="sm" className="w-1/4">
      Agent
    </Th>
    <Th from="md" className="w-24 text-right">
      Open for
    </Th>
    <Th className="w-24 text-right">Asked</Th>
  </>
);

export default consolePage("any role", async ({ context, actor, query }) => {
  const [{ items, next }, choices] = await Promise.all([
    listPrompts(context, actor, query),
    scopeChoices(context, actor),
  ]);
  const outcomes = labelledOptions({ ...outcomeLabels, backlog: "Waiting at the end" });
  return (
    <>
      <PageHeader
        title="Prompts"
        description="Each request that was put to people, the latest first."
        back={{ label: "Fatigue", href: addressOf("/fatigue", { agent: query.agent, team: query.team }) }}
      />
      <FiltersWithTimes
        filters={[...agentFilters(choices, query), { name: "status", label: "Outcome", options: outcomes }]}
      />
      <RecordList label="Prompts" head={head} next={next}>
        {items.map(({ id, status, tool, agent, createdAt, settledAt }) => (
          <Tr key={id}>
            <Td>
              <StatusBadge tone={tones[status]}>{outcomeLabels[status]}</StatusBadge>
            </Td>
            <Td>
              <RowLink href={`/approvals/${id}`} className="font-mono text-xs">
                {tool}
              </RowLink>
            </Td>
            <Td from="sm">{agent ?? REMOVED_AGENT}</Td>
            <Td from="md" className="text-right text-muted tabular-nums">
              {formatValue(settledAt && settledAt.getTime() - createdAt.getTime(), "ms")}
            </Td>
            <Td className="text-right text-muted">
              <RelativeTime at={createdAt} />
            </Td>
          </Tr>
        ))}
      </RecordList>
    </>
  );
});
