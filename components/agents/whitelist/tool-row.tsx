import { cn } from "@/components/ui/cn";
import { useHydrated } from "@/components/ui/use-hydrated";
import { VisibleText } from "@/components/ui/visible-text";
import type { GrantableTool } from "@/lib/agents/whitelist-views";
import { describeOrigin, type Editing, originHints } from "./editing";
import { ToolBadges } from "./tool-badges";

export function ToolRow({ tool, draft, setGranted }: Editing & { tool: GrantableTool }) {
  const hydrated = useHydrated();
  const { name } = tool;
  const granted = draft.covers(name);
  const origin = draft.alsoGrantedBy(name);
  const locked = origin !== undefined && !draft.holds(name);

  return (
    <li
      className={cn(
        "border-t",
        granted !== draft.wasCovered(name) && "shadow-[inset_2px_0_var(--color-accent)]",
      )}
    >
      {/* biome-ignore lint/a11y/noLabelWithoutControl: someone who may only look gets the row without its box */}
      <label
        title={origin && setGranted && originHints[origin.from]}
        className={cn(
          "flex min-h-9 flex-wrap items-center gap-x-2.5 gap-y-0.5 px-3 py-1.5 sm:flex-nowrap",
          setGranted && !locked && "cursor-pointer hover:bg-subtle",
        )}
      >
        {setGranted && (
          <input
            type="checkbox"
            aria-label={tool.kind === "prompt" ? `${name} (prompt)` : name}
            checked={granted}
            disabled={locked || !hydrated}
            onChange={(event) => setGranted([name], event.target.checked)}
            className="size-4 shrink-0 scroll-mb-24 accent-accent"
          />
        )}
        <span className="wrap-anywhere min-w-0 font-mono text-xs max-sm:flex-1 max-sm:basis-28 sm:min-w-52">
          {name}
        </span>
        <VisibleText text={tool.description} className="min-w-0 flex-1 truncate text-muted max-sm:hidden" />
        <span className="ml-auto flex shrink-0 flex-wrap items-center gap-2">
          {origin && (
            <span className={cn("text-muted text-xs", origin.from === "console" && "max-sm:hidden")}>
              {describeOrigin(origin)}
            </span>
          )}
          <ToolBadges tool={tool} />
        </span>
      </label>
    </li>
  );
}
