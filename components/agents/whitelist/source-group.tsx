import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { countOf } from "@/components/catalog/labels";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { Checkbox } from "@/components/ui/field";
import { useHydrated } from "@/components/ui/use-hydrated";
import type { GrantableTool } from "@/lib/agents/whitelist-views";
import { type Editing, originHints } from "./editing";
import { ToolRow } from "./tool-row";

export const ROWS_AT_A_TIME = 50;

interface SourceGroupProps extends Editing {
  source: string;
  all: GrantableTool[];
  /** Those that pass the filter. */
  shown: GrantableTool[];
  startsOpen: boolean;
  /** When it changes, the group forgets how far it was unfolded. */
  filter: string;
}

export function SourceGroup({ source, all, shown, startsOpen, filter, draft, setGranted }: SourceGroupProps) {
  const [chosen, choose] = useState<{ filter: string; rows: number }>();
  const rows = chosen?.filter === filter ? chosen.rows : startsOpen ? ROWS_AT_A_TIME : 0;
  const open = rows > 0;
  const granted = all.filter(({ name }) => draft.covers(name)).length;

  return (
    <section aria-label={source} className="overflow-hidden rounded-lg border">
      <div className="flex min-h-10 flex-wrap items-center gap-x-3 gap-y-1 bg-subtle px-1.5 py-1">
        <Button
          variant="ghost"
          aria-expanded={open}
          onClick={() => choose({ filter, rows: open ? 0 : ROWS_AT_A_TIME })}
          className="mr-auto h-7 max-w-full gap-2.5 px-1.5"
        >
          <ChevronRight aria-hidden className={cn(open && "rotate-90")} />
          <span className="truncate font-semibold text-ink">{source}</span>
          <span className="font-normal tabular-nums">
            {setGranted ? `${granted} of ${all.length} granted` : countOf(granted, "tool")}
          </span>
        </Button>
        {setGranted && (
          <SourceShortcuts source={source} all={all} shown={shown} draft={draft} setGranted={setGranted} />
        )}
      </div>
      {open && (
        <ul>
          {shown.slice(0, rows).map((tool) => (
            <ToolRow key={`${tool.kind} ${tool.name}`} tool={tool} draft={draft} setGranted={setGranted} />
          ))}
        </ul>
      )}
      {open && shown.length > rows && (
        <Button
          variant="ghost"
          onClick={() => choose({ filter, rows: rows + 4 * ROWS_AT_A_TIME })}
          className="flex w-full rounded-none border-t-line -outline-offset-2"
        >
          Show more ({(shown.length - rows).toLocaleString("en")} left)
        </Button>
      )}
    </section>
  );
}

type ShortcutProps = Pick<SourceGroupProps, "source" | "all" | "shown"> & Required<Editing>;

function SourceShortcuts({ source, all, shown, draft, setGranted }: ShortcutProps) {
  const hydrated = useHydrated();
  const wildcard = `${source}__*`;
  const wider = draft.alsoGrantedBy(wildcard);

  // A prompt counts as a read, but its grant would also cover a tool of the same name.
  const changesThings = new Set(all.filter(({ effect }) => effect !== "read").map(({ name }) => name));
  const reads = shown
    .filter(({ name, state }) => state === "active" && !changesThings.has(name) && !draft.covers(name))
    .map(({ name }) => name);
  const ticked = shown.map(({ name }) => name).filter((name) => draft.holds(name));

  return (
    <div className="flex items-center gap-1 pr-1.5 max-sm:w-full">
      <Button variant="ghost" size="sm" disabled={reads.length === 0} onClick={() => setGranted(reads, true)}>
        Select reads
      </Button>
      <Button
        variant="ghost"
        size="sm"
        disabled={ticked.length === 0}
        onClick={() => setGranted(ticked, false)}
      >
        Clear
      </Button>
      <Checkbox
        label="Whole source"
        title={wider ? originHints[wider.from] : `${wildcard} also covers tools that are accepted later.`}
        checked={draft.covers(wildcard)}
        disabled={!hydrated || (wider !== undefined && !draft.holds(wildcard))}
        onChange={(event) => setGranted([wildcard], event.target.checked)}
        className="ml-auto items-center pl-2 font-medium text-muted text-xs"
      />
    </div>
  );
}
