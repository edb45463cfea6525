import type { Context } from "@/lib/context";
import { Effect, type GrantRoute } from "@/lib/db/generated/enums";
import { byPeriod, type Period } from "../calendar";
import type { Scope } from "../scope";
import { type Column, listOf, periodRow, type Row, type Sheet } from "../sheet";
import { groupBy, share, slope, sum } from "../statistics";
import { type Move, readMoves } from "./events";
import { readUsage, type Usage } from "./usage";

/** More lines than this cannot be told apart. */
const MOST_AGENTS_DRAWN = 6;
const LEAST_WEEKS_FOR_TREND = 3;

export const routeLabels: Record<GrantRoute, string> = {
  console: "Console",
  api: "Admin API",
  file: "Configuration file",
  team: "Team",
  wildcard: "Wildcard",
  catalog: "Catalog",
  request: "Tool request",
  expiry: "Expiry",
  removal: "Removal",
  reclassified: "Effect changed",
  existing: "Already held",
};

const effectColumns: Column[] = [
  { key: "read", label: "Read", unit: "count", filter: { effect: "read" } },
  { key: "write", label: "Write", unit: "count", filter: { effect: "write" } },
  { key: "destructive", label: "Destructive", unit: "count", filter: { effect: "destructive" } },
];

const added: Column = { key: "added", label: "Added", unit: "count", filter: { action: "added" } };
const net: Column = { key: "net", label: "Net additions", unit: "change" };

const weekColumns: Column[] = [
  added,
  { key: "removed", label: "Removed", unit: "change", filter: { action: "removed" } },
  net,
  { key: "setUp", label: "Set-up of new agents", unit: "change" },
];

const total = (moves: Move[]) => sum(moves.map(({ tools }) => tools));
const isGrowth = ({ isSetUp, route }: Move) => !isSetUp && route !== "reclassified";

export async function readGrowth(context: Context, scope: Scope) {
  const { calendar, periods, since, now } = scope;
  const weeks = calendar.between("week", since, now);
  const [moves, usage] = await Promise.all([
    readMoves(context, calendar.between("day", weeks[0]?.since ?? since, now), scope.agentIds),
    readUsage(context.db, scope),
  ]);
  const inRange = moves.filter(({ day }) => day >= since);
  const agents = rankAgents(context, moves, since);
  const drawn = agents.slice(0, MOST_AGENTS_DRAWN);
  const weekly = byPeriod(weeks, moves, ({ day }) => day).map(measureWeek);

  const list = listOf("/growth/events", scope);
  const sheet = (heading: string, columns: Column[], rows: Row[]): Sheet => ({
    heading,
    list,
    columns,
    rows,
  });
  const byEffect = Object.values(Effect).map((id) => ({
    id,
    moves: moves.filter(({ effect }) => effect === id),
  }));
  return {
    totals: {
      size: total(moves),
      destructive: total(moves.filter(({ effect }) => effect === "destructive")),
      net: total(inRange.filter(isGrowth)),
      trend: trendOf(weeks, weekly, moves[0]?.day),
      used: sum(usage.map(({ used }) => used)),
      unused: sum(usage.map(({ unused }) => unused)),
    },
    sheets: {
      effects: sheet("Day", effectColumns, sizeRows(periods, byEffect)),
      agents: sheet(
        "Day",
        drawn.map(({ id, name }) => ({ key: id, label: name, unit: "count", filter: { agent: id } })),
        sizeRows(periods, drawn),
      ),
      weeks: sheet(
        "Week of",
        weekColumns,
        weeks.map((week, position) => periodRow(week, { ...weekly[position] })),
      ),
      routes: sheet(
        "Route",
        [added, { ...added, key: "share", label: "Share", unit: "share" }],
        routeRows(inRange),
      ),
      usage: usageSheet(scope, agents, usage),
    },
  };
}

/** The fastest growing first. A removed agent keeps its last name, and is left out once its history is out of range. */
function rankAgents({ snapshots }: Context, allMoves: Move[], since: number) {
  return [...groupBy(allMoves, ({ agentId }) => agentId)]
    .map(([id, moves]) => ({
      id,
      name: snapshots.latest.agents.get(id)?.name ?? `${moves.at(-1)?.agentName} (removed)`,
      moves,
      size: total(moves),
      net: total(moves.filter((move) => move.day >= since && isGrowth(move))),
    }))
    .filter(({ size, moves }) => size > 0 || moves.some(({ day }) => day >= since))
    .sort((a, b) => b.net - a.net || b.size - a.size || a.name.localeCompare(b.name));
}

/** Each group's size at the end of each day. The events behind it are all those up to then. */
function sizeRows(days: Period[], groups: { id: string; moves: Move[] }[]): Row[] {
  return days.map((day) => {
    const sizes = groups.map(({ id, moves }) => [id, total(moves.filter((move) => move.day < day.until))]);
    const row = periodRow(day, Object.fromEntries(sizes));
    return { ...row, filter: { ...row.filter, since: "" } };
  });
}

function measureWeek(moves: Move[]) {
  const growth = moves.filter(isGrowth);
  return {
    added: total(growth.filter(({ tools }) => tools > 0)),
    removed: total(growth.filter(({ tools }) => tools < 0)),
    net: total(growth),
    setUp: total(moves.filter(({ isSetUp }) => isSetUp)),
  };
}

/** Over the whole weeks since there was any history. The one going on counts once it has outgrown the last. */
function trendOf(weeks: Period[], weekly: { net: number }[], firstDay = Infinity): number | null {
  const whole = weekly.slice(0, -1).filter((_, position) => (weeks[position]?.since ?? 0) >= firstDay);
  if (whole.length < LEAST_WEEKS_FOR_TREND) return null;
  const [last = 0, current = 0] = weekly.slice(-2).map(({ net }) => net);
  return slope([...whole.map(({ net }) => net), ...(current > Math.max(last, 0) ? [current] : [])]);
}

function routeRows(moves: Move[]): Row[] {
  const additions = moves.filter(({ tools, route }) => tools > 0 && route !== "reclassified");
  return [...groupBy(additions, ({ route }) => route)]
    .map(([route, own]) => ({
      label: routeLabels[route],
      filter: { route },
      values: { added: total(own), share: share(total(own), total(additions)) },
    }))
    .sort((a, b) => b.values.added - a.values.added || a.label.localeCompare(b.label));
}

function usageSheet(scope: Scope, agents: ReturnType<typeof rankAgents>, usage: Usage[]): Sheet {
  const byAgent = new Map(usage.map(({ agentId, ...counts }) => [agentId, counts]));
  const state = (key: string, label: string): Column => ({
    key,
    label,
    unit: "count",
    filter: { state: key },
  });
  return {
    heading: "Agent",
    list: { path: "/growth/grants", filter: scope.filters },
    columns: [
      { key: "granted", label: "Granted", unit: "count" },
      state("used", "Used"),
      state("unused", "Unused"),
      state("recent", "Too new to tell"),
      net,
    ],
    rows: agents.flatMap(({ id, name, net }) => {
      const counts = byAgent.get(id);
      return counts ? [{ label: name, filter: { agent: id }, values: { ...counts, net } }] : [];
    }),
  };
}
