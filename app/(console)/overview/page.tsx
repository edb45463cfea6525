import { consolePage } from "@/app/_console/console-page";
import { dashboardScope } from "@/app/_console/dashboard-scope";
import { NeedsAttention } from "@/components/dashboards/attention";
import { Figure } from "@/components/dashboards/figure";
import { formatValue } from "@/components/dashboards/format";
import { Panels } from "@/components/dashboards/panel";
import { ScopeBar, sheetsOf } from "@/components/dashboards/scope-bar";
import { SourceHealthPanel } from "@/components/dashboards/source-health";
import { Stat, Stats } from "@/components/dashboards/stats";
import { RefreshButton } from "@/components/traces/refresh-button";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { may } from "@/lib/core/actor";
import { readAttention, readSourceHealth } from "@/lib/insights/dashboards/overview/attention";
import { readOverview } from "@/lib/insights/dashboards/overview/overview";
import { scopeChoices } from "@/lib/insights/dashboards/scope";
import { recordsBehind } from "@/lib/insights/dashboards/sheet";

export const metadata = { title: "Overview" };

export default consolePage("any role", async (request) => {
  const { context, actor } = request;
  const scope = await dashboardScope("overview", request);
  const [{ totals, sheets }, attention, sources, choices] = await Promise.all([
    readOverview(context, scope),
    readAttention(context, scope),
    readSourceHealth(context, scope),
    scopeChoices(context, actor),
  ]);
  const from = sheetsOf("overview", scope, sheets);
  const traces = (counted?: string) => recordsBehind(sheets.verdicts, { filter: { counted } });
  const whose = may(actor, "see every agent") ? "every call" : "your agents’ calls";
  return (
    <>
      <PageHeader
        title="Overview"
        description={`What needs a person now, and what the gate has done with ${whose}.`}
        actions={<RefreshButton />}
      />
      <ScopeBar dashboard="overview" choices={choices} filters={scope.filters} />
      {attention.isCatchingUp && (
        <Notice>Earlier calls are still being added up, so these figures are too low.</Notice>
      )}
      <NeedsAttention attention={attention} sources={sources} chosen={scope.filters} />
      <Stats>
        <Stat
          label="Calls"
          value={formatValue(totals.calls)}
          note={`${formatValue(totals.hold)} held, ${formatValue(totals.deny)} denied`}
          href={traces()}
        />
        <Stat
          label="Values masked"
          value={formatValue(totals.masked)}
          note="Hidden in results"
          href={traces("masked")}
        />
        <Stat
          label="Flows stopped"
          value={formatValue(totals.stopped)}
          note="Refused or held by flow control"
          href={traces("stopped")}
        />
        <Stat
          label="Latency added"
          value={formatValue(totals.p50, "ms")}
          note={`Median. 95th percentile: ${formatValue(totals.p95, "ms")}`}
          sample={totals.ended}
          href={traces()}
        />
      </Stats>
      <Panels>
        <Figure
          {...from("verdicts")}
          wide
          title="Calls by verdict"
          description="Each call once, by the first verdict that it got."
          plot={{
            shape: "bars",
            series: { allow: "blue", warn: "teal", mask: "violet", hold: "amber", deny: "red" },
          }}
          empty="No calls in this range. They appear here within seconds of an agent making them."
        />
        <Figure
          {...from("masked")}
          title="Values masked"
          description="Personal data and secrets that agents did not get to see."
          plot={{ shape: "bars", series: { masked: "violet" } }}
          empty="No result held anything to mask."
        />
        <Figure
          {...from("stopped")}
          title="Flows stopped"
          description="Calls refused or held for what they carried, or for what their run had read."
          plot={{ shape: "bars", series: { stopped: "red" } }}
          empty="Flow control had nothing to stop."
        />
        <Figure
          {...from("latency")}
          wide={sources.length === 0}
          title="Latency added"
          description="The gate’s own time, without the source’s or the wait for a person."
          plot={{ shape: "lines", series: { p50: "blue", p95: "amber" } }}
          empty="No call ran in this range."
        />
        {sources.length > 0 && <SourceHealthPanel sources={sources} />}
      </Panels>
    </>
  );
});
