import { useDeferredValue, useMemo, useState } from "react";
import { countOf } from "@/components/catalog/labels";
import { Input, Select } from "@/components/ui/field";
import { Card } from "@/components/ui/section";
import { useHydrated } from "@/components/ui/use-hydrated";
import type { GrantableTool } from "@/lib/agents/whitelist-views";
import type { Editing } from "./editing";
import { ROWS_AT_A_TIME, SourceGroup } from "./source-group";

/** Sources start open until they have drawn this many rows, which keeps a large catalog quick. */
const OPEN_ROWS = 100;

const VIEWS = {
  all: "All tools",
  granted: "Granted",
  read: "Reads",
  write: "Writes",
  destructive: "Destructive",
};

export function ToolBrowser({ tools, ...editing }: Editing & { tools: GrantableTool[] }) {
  const [search, setSearch] = useState("");
  const [view, setView] = useState("all");
  const hydrated = useHydrated();
  const words = useDeferredValue(search).toLowerCase().split(/\s+/).filter(Boolean);
  const sources = useMemo(() => groupBySource(tools), [tools]);
  const { draft } = editing;

  function isShown({ name, effect, state, description }: GrantableTool): boolean {
    // A row that was just unticked stays until the change is saved.
    const granted = draft.covers(name) || draft.wasCovered(name);
    if (!granted && (state === "missing" || view === "granted")) return false;
    if (view !== "all" && view !== "granted" && view !== effect) return false;
    const text = `${name} ${description}`.toLowerCase();
    return words.every((word) => text.includes(word));
  }

  let rows = 0;
  const groups = sources.flatMap(([source, all]) => {
    const shown = all.filter(isShown);
    const startsOpen = rows < OPEN_ROWS;
    rows += Math.min(shown.length, ROWS_AT_A_TIME);
    return shown.length > 0 ? [{ source, all, shown, startsOpen }] : [];
  });
  const shownCount = groups.reduce((sum, { shown }) => sum + shown.length, 0);

  return (
    <div className="flex flex-col gap-2.5">
      <search className="flex items-center gap-2">
        <Input
          type="search"
          aria-label="Search tools"
          placeholder="Search tools"
          value={search}
          readOnly={!hydrated}
          onChange={(event) => setSearch(event.target.value)}
          className="sm:w-64"
        />
        <Select
          aria-label="Show"
          value={view}
          disabled={!hydrated}
          onChange={(event) => setView(event.target.value)}
          className="w-32 shrink-0"
        >
          {Object.entries(VIEWS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
        <p role="status" className="ml-auto text-muted max-sm:sr-only">
          {countOf(shownCount, "tool")} in {countOf(groups.length, "source")}
        </p>
      </search>
      {groups.length === 0 && <Card className="text-muted">No tool matches.</Card>}
      {groups.map((group) => (
        <SourceGroup key={group.source} {...group} filter={`${view} ${words}`} {...editing} />
      ))}
    </div>
  );
}

function groupBySource(tools: GrantableTool[]): [string, GrantableTool[]][] {
  const groups = new Map<string, GrantableTool[]>();
  for (const tool of tools) {
    if (!groups.has(tool.source)) groups.set(tool.source, []);
    groups.get(tool.source)?.push(tool);
  }
  return [...groups];
}
