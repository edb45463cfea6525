"use client";

import { useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { Segments } from "@/components/ui/segments";
import { useAction } from "@/components/ui/use-action";
import { useLeaveWarning } from "@/components/ui/use-leave-warning";
import type { OverlayPreview, OverlayView } from "@/lib/catalog/overlay/views";
import { stringifyJson } from "@/lib/json/stringify";
import { countOf, ManagedBadge } from "../labels";
import { draftOf } from "./draft";
import { Faults } from "./faults";
import { Findings } from "./findings";
import { OverlayForm } from "./overlay-form";
import { OverlayJson } from "./overlay-json";
import { usePreview } from "./use-preview";

const TABS = ["Form", "JSON", "What agents see"] as const;

interface SchemaPanelProps {
  view: OverlayView;
  /** Without them, it is only shown. */
  actions?: { preview: Action<OverlayPreview>; save: Action; fix: Action };
}

/** The draft is one JSON text, which the form and the editor both change. */
export function SchemaPanel({ view, actions }: SchemaPanelProps) {
  const [text, setText] = useState(view.text);
  const [tab, setTab] = useState<(typeof TABS)[number]>("Form");
  const [discards, setDiscards] = useState(0);
  const { preview, isCurrent } = usePreview(view, text, actions?.preview);
  const hasDraft = text !== view.text;
  const overlay = draftOf(text);
  useLeaveWarning(hasDraft, "overlay");

  function discard() {
    setText(view.text);
    setDiscards(discards + 1);
  }

  return (
    <>
      <Findings view={view} fix={actions?.fix} hasDraft={hasDraft} />
      <Section
        title={<>Overlay {view.managed && <ManagedBadge />}</>}
        description={
          view.managed
            ? "It is managed in the configuration file."
            : "Narrows what agents are shown and may send."
        }
        actions={<Segments label="View of the overlay" options={TABS} value={tab} onChange={setTab} />}
      >
        {tab === "Form" &&
          (overlay ? (
            <OverlayForm
              key={discards}
              view={view}
              overlay={overlay}
              faults={preview.faults}
              onChange={actions && ((next) => setText(stringifyJson(next, 2)))}
            />
          ) : (
            <Notice tone="warning">The form cannot show this draft. Correct it under JSON.</Notice>
          ))}
        {tab === "JSON" && actions && <OverlayJson text={text} faults={preview.faults} onChange={setText} />}
        {tab === "JSON" && !actions && <CodeBlock label="overlay" text={text} />}
        {tab === "What agents see" &&
          (preview.shown ? (
            <CodeBlock label="what agents see" text={preview.shown} className="max-h-160" />
          ) : (
            <Faults faults={preview.faults} />
          ))}
        {actions && hasDraft && (
          <SaveBar
            view={view}
            text={text}
            save={actions.save}
            preview={isCurrent ? preview : undefined}
            onDiscard={discard}
          />
        )}
      </Section>
    </>
  );
}

interface SaveBarProps {
  view: OverlayView;
  text: string;
  save: Action;
  /** Undefined while the draft is being checked. */
  preview: OverlayPreview | undefined;
  onDiscard(): void;
}

function SaveBar({ view: { toolId, revision }, text, save, preview, onDiscard }: SaveBarProps) {
  // A draft that differs only in layout is saved as no change, and the page then stays as it is.
  const { run, pending } = useAction(save, { success: "Overlay saved", onSuccess: onDiscard });
  const mistakes = preview?.faults.length ?? 0;
  return (
    <div className="sticky bottom-2 z-20 flex flex-wrap items-center gap-2 rounded-lg border bg-surface px-3 py-2">
      <p role="status" className={`min-w-0 flex-1 ${mistakes > 0 ? "text-danger" : "text-muted"}`}>
        {!preview && "Checking…"}
        {mistakes > 0 && `${countOf(mistakes, "mistake")} to correct`}
        {mistakes === 0 && preview?.score !== undefined && `Not saved. It would score ${preview.score}.`}
      </p>
      <Button variant="ghost" onClick={onDiscard}>
        Discard
      </Button>
      <Button
        variant="primary"
        pending={pending}
        disabled={mistakes > 0}
        onClick={() => run({ toolId, revision, text })}
      >
        Save overlay
      </Button>
    </div>
  );
}
