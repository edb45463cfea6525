import { consolePage } from "@/app/_console/console-page";
import { dashboardScope } from "@/app/_console/dashboard-scope";
import { countOf } from "@/components/catalog/labels";
import { formatValue } from "@/components/dashboards/format";
import { RecordList } from "@/components/dashboards/record-list";
import { labelledOptions, optionsOf, ScopeBar } from "@/components/dashboards/scope-bar";
import { ExactTimes } from "@/components/traces/exact-times";
import { REMOVED_AGENT } from "@/components/traces/labels";
import { Badge } from "@/components/ui/badge";
import type { Filter } from "@/components/ui/filter-bar";
import { PageHeader } from "@/components/ui/page-header";
import { RowLink, Td, Th, Tr } from "@/components/ui/table";
import { RelativeTime } from "@/components/ui/time";
import { kinds, lookingTimes, stages } from "@/lib/insights/dashboards/fatigue/cuts";
import { type ListedDecision, listDecisions } from "@/lib/insights/dashboards/fatigue/lists";
import { scopeChoices } from "@/lib/insights/dashboards/scope";
import { addressOf } from "@/lib/insights/dashboards/sheet";

export const metadata = { title: "Decisions" };

const wayLabels = { card: "–", bulk: "In bulk", chat: "In chat", api: "By API" };

const head = (
  <>
    <Th className="w-32">Decision</Th>
    <Th>Request</Th>
    <Th from="xl">Agent</Th>
    <Th from="sm">Person</Th>
    <Th className="w-20 text-right">Looked</Th>
    <Th from="lg" className="w-20 text-right">
      Waited
    </Th>
    <Th from="lg" className="w-22 text-right">
      In sitting
    </Th>
    <Th from="lg" className="w-18 text-right">
      Streak
    </Th>
    <Th from="md" className="w-24 text-right">
      When
    </Th>
  </>
);

export default consolePage("any role", async (request) => {
  const { context, actor, query } = request;
  const scope = await dashboardScope("fatigue", request);
  const [{ items, next, total, people }, choices] = await Promise.all([
    listDecisions(context, scope, query),
    scopeChoices(context, actor),
  ]);
  const narrower: Filter[] = [
    { name: "stage", label: "Place in the sitting", any: "Any place", options: labelledOptions(stages) },
    { name: "looked", label: "Looking time", options: labelledOptions(lookingTimes) },
    { name: "hour", label: "Hour", options: [{ value: query.hour ?? "", label: `From ${query.hour}:00` }] },
  ];
  return (
    <>
      <PageHeader
        title="Decisions"
        description={`${countOf(total, "decision")}, the latest first.`}
        back={{ label: "Fatigue", href: addressOf("/fatigue", { ...scope.filters, zone: undefined }) }}
        actions={<ExactTimes />}
      />
      <ScopeBar
        dashboard="fatigue"
        choices={choices}
        filters={scope.filters}
        more={[
          { name: "person", label: "Person", options: optionsOf(people, query.person) },
          { name: "kind", label: "Decision", options: labelledOptions(kinds) },
          ...narrower.filter(({ name }) => query[name]),
        ]}
      />
      <RecordList label="Decisions" head={head} next={next}>
        {items.map((decision) => (
          <DecisionRow key={`${decision.approvalId} ${decision.personId} ${decision.at}`} {...decision} />
        ))}
      </RecordList>
    </>
  );
});

function DecisionRow({ approvalId, approved, isRubberStamp, way, lookedMs, ...decision }: ListedDecision) {
  return (
    <Tr className="tabular-nums">
      <Td>
        {isRubberStamp ? (
          <Badge tone="danger">Rubber stamp</Badge>
        ) : (
          <Badge tone={approved ? "success" : "neutral"}>{approved ? "Approved" : "Rejected"}</Badge>
        )}
      </Td>
      <Td>
        <RowLink href={`/approvals/${approvalId}`} className="font-mono text-xs">
          {decision.tool}
        </RowLink>
      </Td>
      <Td from="xl">{decision.agent ?? REMOVED_AGENT}</Td>
      <Td from="sm">{decision.person}</Td>
      <Td className="text-right">{lookedMs === null ? wayLabels[way] : formatValue(lookedMs, "ms")}</Td>
      <Td from="lg" className="text-right text-muted">
        {formatValue(decision.waitedMs, "ms")}
      </Td>
      <Td from="lg" className="text-right text-muted">
        {formatValue(decision.place)}
      </Td>
      <Td from="lg" className="text-right text-muted">
        {formatValue(decision.streak)}
      </Td>
      <Td from="md" className="text-right text-muted">
        <RelativeTime at={decision.at} />
      </Td>
    </Tr>
  );
}
