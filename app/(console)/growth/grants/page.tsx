import { consolePage } from "@/app/_console/console-page";
import { dashboardScope } from "@/app/_console/dashboard-scope";
import { EffectBadge } from "@/components/catalog/labels";
import { RecordList } from "@/components/dashboards/record-list";
import { labelledOptions, ScopeBar } from "@/components/dashboards/scope-bar";
import { StatusBadge } from "@/components/ui/badge";
import { PageHeader } from "@/components/ui/page-header";
import { RowLink, Td, Th, Tr } from "@/components/ui/table";
import { RelativeTime } from "@/components/ui/time";
import { routeLabels } from "@/lib/insights/dashboards/growth/growth";
import { listGrantedTools } from "@/lib/insights/dashboards/growth/usage";
import { scopeChoices } from "@/lib/insights/dashboards/scope";
import { addressOf } from "@/lib/insights/dashboards/sheet";

export const metadata = { title: "Granted tools" };

const states = {
  used: { label: "Used", tone: "success" },
  unused: { label: "Unused", tone: "warning" },
  recent: { label: "Too new", tone: "neutral" },
} as const;

const head = (
  <>
    <Th className="w-26">Use</Th>
    <Th>Tool</Th>
    <Th className="w-1/4">Agent</Th>
    <Th from="md" className="w-28">
      Effect
    </Th>
    <Th from="lg" className="w-52">
      Granted
    </Th>
    <Th from="sm" className="w-24 text-right">
      Last call
    </Th>
  </>
);

export default consolePage("any role", async (request) => {
  const { context, actor, query } = request;
  const scope = await dashboardScope("growth", request);
  const [{ items, next }, choices] = await Promise.all([
    listGrantedTools(context, scope, query),
    scopeChoices(context, actor),
  ]);
  return (
    <>
      <PageHeader
        title="Granted tools"
        description="Each tool that an agent may call now, and whether it has in this range."
        back={{ label: "Growth", href: addressOf("/growth", { ...scope.filters, zone: undefined }) }}
      />
      <ScopeBar
        dashboard="growth"
        choices={choices}
        filters={scope.filters}
        more={[{ name: "state", label: "Use", options: labelledOptions(states) }]}
      />
      <RecordList label="Granted tools" head={head} next={next}>
        {items.map(({ agentId, agent, tool, effect, route, state, since, lastAt }) => (
          <Tr key={`${agentId} ${tool}`}>
            <Td>
              <StatusBadge tone={states[state].tone}>{states[state].label}</StatusBadge>
            </Td>
            <Td>
              <RowLink
                href={addressOf(state === "used" ? "/traces" : "/growth/events", { agent: agentId, tool })}
                className="font-mono text-xs"
              >
                {tool}
              </RowLink>
            </Td>
            <Td>{agent}</Td>
            <Td from="md">
              <EffectBadge effect={effect} />
            </Td>
            <Td from="lg" className="text-muted">
              {routeLabels[route]}, <RelativeTime at={since} />
            </Td>
            <Td from="sm" className="text-right text-muted">
              {lastAt ? <RelativeTime at={lastAt} /> : "Never"}
            </Td>
          </Tr>
        ))}
      </RecordList>
    </>
  );
});
