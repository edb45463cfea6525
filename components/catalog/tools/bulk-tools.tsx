"use client";

import { ChevronDown } from "lucide-react";
import { useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";
import { useAction } from "@/components/ui/use-action";
import type { ToolView } from "@/lib/catalog/tool-views";
import type { Page } from "@/lib/core/page";
import { countOf, effectLabels } from "../labels";
import { ReviewNewTools } from "./review-new-tools";
import { ToolTable } from "./tool-table";

interface BulkToolsProps {
  sourceId: string;
  tools: ToolView[];
  /** How many match `filter`, on all pages. */
  total: number;
  filter: object;
  actions: { list: Action<Page<ToolView>>; classify: Action; review: Action };
}

/** A selection holds its tools as they were when selected, so nothing that changed since is decided unseen. */
export function BulkTools({ sourceId, tools, total, filter, actions }: BulkToolsProps) {
  const [selected, setSelected] = useState<ReadonlyMap<string, ToolView>>(new Map());
  const clear = () => setSelected(new Map());
  const listing = useAction(actions.list, { onSuccess: ({ items }) => select(items, true) });
  const classifying = useAction(actions.classify, { success: "Effects saved", onSuccess: clear });

  function select(some: ToolView[], isSelected: boolean) {
    const next = new Map(selected);
    for (const tool of some) {
      if (isSelected) next.set(tool.id, tool);
      else next.delete(tool.id);
    }
    setSelected(next);
  }

  const chosen = [...selected.values()];
  const settable = chosen.filter(
    (tool) => tool.kind === "tool" && tool.status === "active" && tool.effectFrom !== "file",
  );
  const suggested = settable.filter((tool) => tool.suggestion);
  const fresh = chosen.filter(
    (tool) => !tool.pin && (tool.status === "quarantined" || tool.status === "refused"),
  );
  const setEffects = (some: ToolView[], effectOf: (tool: ToolView) => string | undefined) =>
    classifying.run({
      sourceId,
      tools: some.map((tool) => ({ name: tool.ownName, effect: effectOf(tool) })),
    });

  return (
    <>
      <ToolTable tools={tools} selection={{ has: ({ id }) => selected.has(id), set: select }} />
      {chosen.length > 0 && (
        <section
          aria-label="Selection"
          className="overlay sticky bottom-4 z-30 mx-auto flex flex-wrap items-center justify-center gap-2 px-3 py-2"
        >
          <span className="font-medium tabular-nums">{chosen.length.toLocaleString("en")} selected</span>
          {chosen.length < total && (
            <Button
              variant="ghost"
              pending={listing.pending}
              onClick={() => listing.run({ ...filter, limit: 5000 })}
            >
              Select all {total.toLocaleString("en")} matching
            </Button>
          )}
          {suggested.length > 0 && (
            <Button
              pending={classifying.pending}
              onClick={() => setEffects(suggested, (tool) => tool.suggestion?.effect)}
            >
              Accept {countOf(suggested.length, "suggestion")}
            </Button>
          )}
          {settable.length > 0 && (
            <Menu
              trigger={
                <Button>
                  Set effect{settable.length < chosen.length && ` of ${settable.length}`}
                  <ChevronDown aria-hidden />
                </Button>
              }
            >
              {Object.entries(effectLabels).map(([effect, { label }]) => (
                <MenuItem key={effect} onSelect={() => setEffects(settable, () => effect)}>
                  {label}
                </MenuItem>
              ))}
            </Menu>
          )}
          {fresh.length > 0 && <ReviewNewTools tools={fresh} review={actions.review} onDone={clear} />}
          {chosen.some((tool) => tool.pin && tool.status === "quarantined") && (
            <span className="text-muted">Open a changed tool to review it.</span>
          )}
          <Button variant="ghost" onClick={clear}>
            Deselect
          </Button>
        </section>
      )}
    </>
  );
}
