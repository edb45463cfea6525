import { consolePage } from "@/app/_console/console-page";
import { dashboardScope } from "@/app/_console/dashboard-scope";
import { Alerts } from "@/components/dashboards/attention";
import { Figure } from "@/components/dashboards/figure";
import { formatValue } from "@/components/dashboards/format";
import { Panels } from "@/components/dashboards/panel";
import { HUES } from "@/components/dashboards/plot";
import { RevokeUnused } from "@/components/dashboards/revoke-unused";
import { ScopeBar, sheetsOf } from "@/components/dashboards/scope-bar";
import { Stat, Stats } from "@/components/dashboards/stats";
import { PageHeader } from "@/components/ui/page-header";
import { may } from "@/lib/core/actor";
import { listAlerts } from "@/lib/insights/dashboards/alerts/list";
import { readGrowth } from "@/lib/insights/dashboards/growth/growth";
import { previewRevocation } from "@/lib/insights/dashboards/growth/revoke";
import { scopeChoices } from "@/lib/insights/dashboards/scope";
import { recordsBehind } from "@/lib/insights/dashboards/sheet";
import { share } from "@/lib/insights/dashboards/statistics";
import { revokeUnusedAction } from "./actions";

export const metadata = { title: "Growth" };

const NO_GRANTS = "No agent has a tool yet. Grant one under Agents, and its whitelist is followed here.";

export default consolePage("any role", async (request) => {
  const { context, actor } = request;
  const scope = await dashboardScope("growth", request);
  const [{ totals, sheets }, alerts, revocation, choices] = await Promise.all([
    readGrowth(context, scope),
    listAlerts(context, scope),
    may(actor, "manage agents") && previewRevocation(context, scope),
    scopeChoices(context, actor),
  ]);
  const from = sheetsOf("growth", scope, sheets);
  const agentHues = sheets.agents.columns.map(({ key }, position) => [key, HUES[position]]);
  const unusedStays = revocation && revocation.keptByTeam + revocation.keptByFile;
  return (
    <>
      <PageHeader
        title="Growth"
        description="How fast whitelists grow, by which route, and how much of them is used. Fatigue shows here first."
        actions={
          revocation && <RevokeUnused revocation={revocation} scope={scope} action={revokeUnusedAction} />
        }
      />
      <ScopeBar dashboard="growth" choices={choices} filters={scope.filters} />
      <Alerts alerts={alerts.filter(({ kind }) => kind === "growth")} />
      <Stats>
        <Stat
          label="Tools granted"
          value={formatValue(totals.size)}
          note={`${formatValue(totals.destructive)} of them destructive`}
          href={recordsBehind(sheets.usage)}
        />
        <Stat
          label="Net additions"
          value={formatValue(totals.net, "change")}
          note="In this range, set-up aside"
          href={recordsBehind(sheets.weeks)}
        />
        <Stat label="Weekly trend" {...describeTrend(totals.trend)} href={recordsBehind(sheets.weeks)} />
        <Stat
          label="In use"
          value={formatValue(share(totals.used, totals.size), "share")}
          note={`${formatValue(totals.used)} used, ${formatValue(totals.unused)} unused`}
          href={recordsBehind(sheets.usage, { filter: { state: "used" } })}
        />
      </Stats>
      <Panels>
        <Figure
          {...from("agents")}
          title="Whitelist size by agent"
          description="Tools at the end of each day, for up to six agents that grew the most."
          plot={{ shape: "lines", series: Object.fromEntries(agentHues) }}
          empty={NO_GRANTS}
        />
        <Figure
          {...from("effects")}
          title="Whitelist size by effect"
          description="A tool counts once for each agent that may call it."
          plot={{ shape: "areas", series: { read: "grey", write: "blue", destructive: "red" } }}
          empty={NO_GRANTS}
        />
        <Figure
          {...from("weeks")}
          title="Net additions a week"
          description="Weeks begin on Monday, and the last is not over. An agent’s first day is left out."
          plot={{ shape: "bars", series: { added: "blue", removed: "green", net: "ink" }, line: "net" }}
          empty="No whitelist has changed since it was set up."
        />
        <Figure
          {...from("routes")}
          title="Share by route"
          description="How the tools that were added in this range came to be granted."
          plot={{ shape: "rows", series: { share: "blue" } }}
          empty="No tool was added in this range."
        />
        <Figure
          {...from("usage")}
          wide
          title="Granted against used"
          description="Unused: granted at least 7 days ago, and not called in this range. The table has every agent."
          plot={{ shape: "rows", series: { used: "blue", unused: "amber", recent: "grey" } }}
          empty={NO_GRANTS}
        >
          {!!unusedStays && (
            <p className="text-muted text-xs">
              Of the unused, {revocation.keptByTeam} are granted by a team and {revocation.keptByFile} by the
              configuration file. Those can be revoked only there.
            </p>
          )}
        </Figure>
      </Panels>
    </>
  );
});

/** `trend` is by how much each week's net additions exceed the last's. */
function describeTrend(trend: number | null): { value: string; note: string } {
  if (trend === null) return { value: "–", note: "Needs three whole weeks" };
  const value = Math.abs(trend) < 0.5 ? "Steady" : trend > 0 ? "Speeding up" : "Slowing";
  return { value, note: `Net additions ${formatValue(trend, "change")} week on week` };
}
