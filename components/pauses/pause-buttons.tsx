"use client";

import { OctagonPause, Play } from "lucide-react";
import { ActionButton } from "@/components/ui/action-button";
import type { Action } from "@/components/ui/action-result";
import { Button, type ButtonProps } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/form-dialog";

interface PauseProps extends Pick<ButtonProps, "variant" | "size" | "className"> {
  /** Without it, everything. */
  source?: { id: string; name: string };
  setPaused: Action;
}

const scopeOf = (source: PauseProps["source"]) =>
  source ? { scope: "source", source: source.id } : { scope: "everything" };

export function PauseButton({ source, setPaused, onPaused, ...look }: PauseProps & { onPaused?(): void }) {
  const what = source?.name ?? "everything";
  return (
    <ConfirmDialog
      title={`Pause ${what}?`}
      description={`${source ? "Every call to it" : "Every call of every agent"} is denied until an admin resumes it. Held calls that have not started are cancelled, and resuming does not bring them back.`}
      trigger={
        <Button {...look}>
          <OctagonPause aria-hidden />
          {source ? "Pause" : "Pause everything"}
        </Button>
      }
      action={setPaused}
      values={{ ...scopeOf(source), paused: true }}
      onSuccess={onPaused}
      submit={`Pause ${what}`}
    />
  );
}

export function ResumeButton({ source, setPaused, ...look }: PauseProps) {
  return (
    <ActionButton
      {...look}
      action={setPaused}
      values={{ ...scopeOf(source), paused: false }}
      success="Resumed"
    >
      <Play aria-hidden />
      Resume <span className="sr-only">{source?.name ?? "everything"}</span>
    </ActionButton>
  );
}
