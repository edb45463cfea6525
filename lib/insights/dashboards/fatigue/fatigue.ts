import { nameActors } from "@/lib/auth/users";
import type { Context } from "@/lib/context";
import { byPeriod } from "../calendar";
import type { Scope } from "../scope";
import { type Column, listOf, periodHeading, periodRow, type Row, type Sheet } from "../sheet";
import { groupBy, percentile, sum } from "../statistics";
import { type Cut, lookingTimes, stages } from "./cuts";
import { type Decision, decisionsIn, type Way } from "./decisions";
import { measure, pace } from "./measure";
import { countPrompts, OUTCOMES, type PromptCounts, readBacklog } from "./prompts";

const HOURS = Array.from({ length: 24 }, (_, hour) => String(hour));

const habitColumns: Column[] = [
  { key: "decisions", label: "Decisions", unit: "count" },
  {
    key: "approvalRate",
    label: "Approval rate",
    unit: "share",
    filter: { kind: "approved" },
    sample: "decisions",
  },
  {
    key: "stampRate",
    label: "Rubber stamps",
    unit: "share",
    filter: { kind: "stamped" },
    sample: "timedApprovals",
  },
  { key: "looked", label: "Median look", unit: "ms", filter: { kind: "timed" }, sample: "timed" },
  { key: "waited", label: "Median wait", unit: "ms", sample: "decisions" },
  { key: "timed", label: "Timed decisions", unit: "count", filter: { kind: "timed" } },
  { key: "timedApprovals", label: "Timed approvals", unit: "count", filter: { kind: "timedApproved" } },
];

const paceColumns: Column[] = [
  { key: "perHour", label: "Per active hour", unit: "decimal" },
  { key: "busiestHour", label: "Busiest hour", unit: "count" },
  { key: "streak", label: "Longest streak", unit: "count" },
];

const verdictColumns: Column[] = [
  { key: "approved", label: "Approved", unit: "count", filter: { kind: "approved" } },
  { key: "rejected", label: "Rejected", unit: "count", filter: { kind: "rejected" } },
];

export const outcomeLabels = {
  approved: "Approved",
  rejected: "Rejected",
  expired: "Expired",
  cancelled: "Cancelled",
  pending: "Waiting",
};

export async function readFatigue(context: Context, scope: Scope) {
  const [decisions, prompts, backlog] = await Promise.all([
    decisionsIn(context, scope),
    countPrompts(context, scope),
    readBacklog(context, scope),
  ]);
  const byPerson = [...groupBy(decisions, ({ personId }) => personId)].sort(
    (a, b) => b[1].length - a[1].length,
  );
  const nameOf = await nameActors(
    context,
    byPerson.map(([id]) => id),
  );

  const list = { path: "/fatigue/decisions", filter: scope.filters };
  const sheet = (heading: string, columns: Column[], rows: Row[]): Sheet => ({
    heading,
    list,
    columns,
    rows,
  });
  const personRows = (valuesOf: (own: Decision[]) => Row["values"]) =>
    byPerson.map(([person, own]) => ({ label: nameOf(person), filter: { person }, values: valuesOf(own) }));
  const cutRows = (name: string, cuts: Record<string, Cut>) =>
    Object.entries(cuts).map(([key, { label, holds }]) => ({
      label,
      filter: { [name]: key },
      values: measure(decisions.filter(holds)),
    }));
  // Over so long a time, daily rates are mostly noise.
  const isWeekly = scope.range === "90d";
  const periods = isWeekly ? scope.calendar.between("week", scope.since, scope.now) : scope.periods;
  const inPeriods = byPeriod(periods, decisions, ({ at }) => at);
  const outcomeCount = (outcome: keyof PromptCounts) => sum(prompts.map((counts) => counts[outcome]));

  return {
    totals: {
      ...measure(decisions),
      waitedP95: percentile(
        decisions.map(({ waitedMs }) => waitedMs),
        0.95,
      ),
      prompts: sum(OUTCOMES.map(outcomeCount)),
      expired: outcomeCount("expired"),
    },
    untimed: countUntimed(decisions),
    backlog,
    sheets: {
      people: sheet(
        "Person",
        [...habitColumns, ...paceColumns],
        personRows((own) => ({ ...measure(own), ...pace(own, scope.calendar) })),
      ),
      hours: sheet(
        "Person",
        HOURS.map((hour) => ({
          key: hour,
          label: `${hour.padStart(2, "0")}:00`,
          unit: "count",
          filter: { hour },
        })),
        personRows((own) => countByHour(own, scope)),
      ),
      sittings: sheet("Place in the sitting", habitColumns, cutRows("stage", stages)),
      looking: sheet("Looking time", verdictColumns, cutRows("looked", lookingTimes)),
      habits: sheet(
        isWeekly ? "Week of" : periodHeading(scope),
        habitColumns,
        periods.map((period, position) => periodRow(period, measure(inPeriods[position] ?? []))),
      ),
      prompts: promptSheet(scope, prompts),
    },
  };
}

function promptSheet(scope: Scope, prompts: PromptCounts[]): Sheet {
  return {
    heading: periodHeading(scope),
    list: listOf("/fatigue/prompts", scope),
    columns: [
      ...OUTCOMES.map(
        (status): Column => ({
          key: status,
          label: outcomeLabels[status],
          unit: "count",
          filter: { status },
        }),
      ),
      { key: "backlog", label: "Backlog", unit: "count", filter: { status: "backlog" } },
    ],
    rows: scope.periods.map((period, position) => periodRow(period, { ...prompts[position] })),
  };
}

function countByHour(decisions: Decision[], { calendar }: Scope): Row["values"] {
  const byHour = groupBy(decisions, ({ at }) => calendar.hourOfDay(at));
  return Object.fromEntries(HOURS.map((hour) => [hour, byHour.get(Number(hour))?.length ?? 0]));
}

function countUntimed(decisions: Decision[]): Record<Way, number> {
  const counts = { card: 0, bulk: 0, chat: 0, api: 0 };
  for (const { way, lookedMs } of decisions) if (lookedMs === null) counts[way]++;
  return counts;
}
