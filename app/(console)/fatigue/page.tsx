import { Coffee } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { dashboardScope } from "@/app/_console/dashboard-scope";
import { Alerts } from "@/components/dashboards/attention";
import { describeUntimed, FatigueStats } from "@/components/dashboards/fatigue-stats";
import { Figure } from "@/components/dashboards/figure";
import { Panels } from "@/components/dashboards/panel";
import { ScopeBar, sheetsOf } from "@/components/dashboards/scope-bar";
import { DrillsPanel } from "@/components/drills/drills-panel";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { may } from "@/lib/core/actor";
import { readDrillResults } from "@/lib/drills/catch-rate";
import { getDrillSettings } from "@/lib/drills/schedule";
import { listAlerts } from "@/lib/insights/dashboards/alerts/list";
import { readFatigue } from "@/lib/insights/dashboards/fatigue/fatigue";
import { type Scope, scopeChoices } from "@/lib/insights/dashboards/scope";
import { recordsBehind } from "@/lib/insights/dashboards/sheet";
import { setDrillsAction } from "./actions";

export const metadata = { title: "Fatigue" };

const NO_DECISIONS = "Nobody decided a request in this range.";
const NOT_TIMED = "Looking time comes from decisions made one by one in the console, and there were none.";
const PERSON_COLUMNS = [
  "decisions",
  "approvalRate",
  "stampRate",
  "looked",
  "waited",
  "perHour",
  "busiestHour",
  "streak",
];

export default consolePage("any role", async (request) => {
  const { context, actor } = request;
  const scope = await dashboardScope("fatigue", request);
  const [fatigue, alerts, choices, { oneIn }, drills] = await Promise.all([
    readFatigue(context, scope),
    listAlerts(context, scope),
    scopeChoices(context, actor),
    getDrillSettings(context),
    readDrillResults(context, scope),
  ]);
  const { totals, backlog } = fatigue;
  return (
    <>
      <PageHeader
        title="Fatigue"
        description="Whether the people who approve calls are still reading them."
        actions={
          may(actor, "see the policy") && (
            <ButtonLink href="/policy/suggestions">Rules for fewer prompts</ButtonLink>
          )
        }
      />
      <ScopeBar dashboard="fatigue" choices={choices} filters={scope.filters} />
      <Alerts alerts={alerts.filter(({ kind }) => kind === "rubber_stamping")} />
      {totals.prompts + totals.decisions + backlog.waiting > 0 ? (
        <Figures scope={scope} fatigue={fatigue} />
      ) : (
        <EmptyState icon={Coffee} title="Nobody was asked anything">
          No call waited for a person in this range. Once one does, this page shows how much each approver is
          asked, and how long they look before they answer.
        </EmptyState>
      )}
      <DrillsPanel
        oneIn={oneIn}
        results={drills}
        save={may(actor, "manage drills") ? setDrillsAction : undefined}
      />
    </>
  );
});

function Figures({ scope, fatigue }: { scope: Scope; fatigue: Awaited<ReturnType<typeof readFatigue>> }) {
  const from = sheetsOf("fatigue", scope, fatigue.sheets);
  const untimed = describeUntimed(fatigue);
  return (
    <>
      <FatigueStats {...fatigue} />
      {untimed && (
        <p className="-mt-2 text-muted text-xs">
          {untimed}{" "}
          <Link href={recordsBehind(fatigue.sheets.people, { filter: { kind: "untimed" } })} className="link">
            See them
          </Link>
        </p>
      )}
      <Panels>
        <Figure
          {...from("people")}
          wide
          title="Approvers"
          description="A rubber stamp is an approval after less than 3 seconds with the card in view."
          table={{ only: PERSON_COLUMNS }}
          empty={NO_DECISIONS}
        />
        <Figure
          {...from("sittings")}
          title="Approving as a sitting goes on"
          description="By a decision’s place in its sitting. A pause of 10 minutes ends one."
          plot={{ shape: "pairs", series: { approvalRate: "blue", stampRate: "red" } }}
          empty={NO_DECISIONS}
        />
        <Figure
          {...from("sittings")}
          title="Looking as a sitting goes on"
          description="The median time with the card in view, by the same places."
          plot={{ shape: "bars", series: { looked: "teal" } }}
          empty={NOT_TIMED}
        />
        <Figure
          {...from("habits")}
          title="Approving over time"
          description="Approvals among decisions, and rubber stamps among timed approvals."
          plot={{ shape: "lines", series: { approvalRate: "blue", stampRate: "red" } }}
          empty={NO_DECISIONS}
        />
        <Figure
          {...from("looking")}
          title="Time looking at the card"
          description="Counted only while the page is visible and has the focus."
          plot={{ shape: "bars", series: { approved: "blue", rejected: "amber" } }}
          empty={NOT_TIMED}
        />
        <Figure
          {...from("hours")}
          wide
          title="Prompts per person and hour"
          description="The requests that each person answered, by the hour of the day."
          table={{ shaded: true }}
          empty={NO_DECISIONS}
        />
        <Figure
          {...from("prompts")}
          wide
          title="Prompts, backlog and expiry"
          description="Requests by when they were opened and how they ended. The line is what was left waiting."
          plot={{
            shape: "bars",
            series: {
              approved: "blue",
              rejected: "amber",
              expired: "red",
              cancelled: "grey",
              pending: "teal",
              backlog: "ink",
            },
            line: "backlog",
          }}
          empty="No request was opened in this range."
        />
      </Panels>
    </>
  );
}
