import { type Filter, FilterBar } from "@/components/ui/filter-bar";
import { FIGURES, figureLabels, VERDICTS } from "@/lib/insights/dashboards/tally/figures";
import { ExactTimes } from "./exact-times";
import { statusLabels } from "./labels";
import { timeRanges } from "./time-ranges";

/** A longer list is no way to find a tool, and the search box is. */
const MOST_TOOLS_LISTED = 300;

interface TraceFiltersProps {
  agents: { id: string; name: string }[];
  tools: string[];
  query: Record<string, string | undefined>;
}

export function TraceFilters({ agents, tools, query }: TraceFiltersProps) {
  const statuses = Object.entries(statusLabels).map(([value, { label }]) => ({ value, label }));
  const agentOptions = agents.map(({ id, name }) => ({
    value: name === query.agent ? name : id,
    label: name,
  }));
  const toolOptions =
    tools.length > MOST_TOOLS_LISTED ? [] : tools.map((name) => ({ value: name, label: name }));
  // The other figures are reached from the Overview.
  const verdicts = FIGURES.filter(
    (figure) => figure === query.counted || VERDICTS.some((each) => each === figure),
  ).map((value) => ({ value, label: figureLabels[value] }));
  const filters: Filter[] = [
    { name: "status", label: "Status", options: statuses },
    { name: "agent", label: "Agent", options: including(query.agent, agentOptions) },
    { name: "team", label: "Team", options: query.team ? [{ value: query.team, label: "One team" }] : [] },
    { name: "counted", label: "Verdict", options: verdicts },
    { name: "tool", label: "Tool", options: including(query.tool, toolOptions) },
    { name: "flow", label: "Flow", options: [{ value: "stopped", label: "Stopped by flow" }] },
    {
      name: "cause",
      label: "Cause",
      options: query.cause ? [{ value: query.cause, label: "Caused by one read" }] : [],
    },
    {
      name: "difference",
      label: "Roll-out",
      any: "Any roll-out",
      options: [
        { value: "shadow", label: "Shadow differs" },
        { value: "observe", label: "Hold observed" },
      ],
    },
    { name: "range", label: "Time", options: (query.since || query.until) && !query.range ? [] : timeRanges },
  ];
  return (
    <div className="flex flex-wrap items-center gap-2 [&>search>form]:contents [&>search]:contents">
      <FilterBar
        search={{ name: "q", label: "Search tool, agent or id" }}
        filters={filters.filter(({ options }) => options.length > 0)}
      />
      <ExactTimes />
    </div>
  );
}

/** A link may name what is not on offer, such as a removed agent, and the filter must still show it. */
function including(chosen: string | undefined, options: Filter["options"]): Filter["options"] {
  const isListed = !chosen || options.some(({ value }) => value === chosen);
  return isListed ? options : [{ value: chosen, label: chosen }, ...options];
}
