import { type Filter, FilterBar } from "@/components/ui/filter-bar";
import { type Dashboard, ranges, rangesOf } from "@/lib/insights/dashboards/ranges";
import type { Scope, scopeChoices } from "@/lib/insights/dashboards/scope";
import { addressOf } from "@/lib/insights/dashboards/sheet";
import { Zone } from "./zone";

type Choices = Awaited<ReturnType<typeof scopeChoices>>;
type Chosen = { agent?: string; team?: string };

interface ScopeBarProps {
  dashboard: Dashboard;
  choices: Choices;
  filters: Scope["filters"];
  more?: Filter[];
}

export function ScopeBar({ dashboard, choices, filters, more = [] }: ScopeBarProps) {
  const [usual, ...others] = rangesOf[dashboard];
  const range: Filter = {
    name: "range",
    label: "Range",
    any: ranges[usual].label,
    options: others.map((value) => ({ value, label: ranges[value].label })),
  };
  return (
    <div className="flex flex-wrap items-center justify-between gap-2">
      <FilterBar filters={[range, ...agentFilters(choices, filters), ...more]} />
      <Zone zone={filters.zone} />
    </div>
  );
}

export function agentFilters({ agents, teams }: Choices, chosen: Chosen): Filter[] {
  return [
    { name: "agent", label: "Agent", any: "All agents", options: optionsOf(agents, chosen.agent) },
    { name: "team", label: "Team", any: "All teams", options: optionsOf(teams, chosen.team) },
  ].filter(({ options }) => options.length > 0);
}

/** A link may name what is not on offer, such as a removed agent, and the filter must still show it. */
export function optionsOf(
  named: { id: string; name: string }[],
  chosen: string | undefined,
): Filter["options"] {
  const options = named.map(({ id, name }) => ({ value: name === chosen ? name : id, label: name }));
  const isListed = !chosen || options.some(({ value }) => value === chosen);
  return isListed ? options : [{ value: chosen, label: chosen }, ...options];
}

export function labelledOptions(labelled: Record<string, { label: string } | string>): Filter["options"] {
  return Object.entries(labelled).map(([value, each]) => ({
    value,
    label: typeof each === "string" ? each : each.label,
  }));
}

/** Gives the `sheet` and `csv` of a `Figure`, by the sheet's name. */
export function sheetsOf<Sheets>(dashboard: Dashboard, { filters }: Scope, sheets: Sheets) {
  return <Name extends keyof Sheets & string>(name: Name) => ({
    sheet: sheets[name],
    csv: addressOf(`/api/console/export/${dashboard}/${name}`, filters),
  });
}
