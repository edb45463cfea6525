import { Bot, LoaderCircle, Wrench } from "lucide-react";
import { Fragment } from "react";
import { TraceStatusBadge } from "@/components/traces/labels";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { VisibleText } from "@/components/ui/visible-text";
import { MOST_STEPS } from "@/lib/playground/defaults";
import type { Step } from "@/lib/playground/events";
import type { Turn } from "./use-chat";
import { useFollow } from "./use-follow";

export function Conversation({ turns, agent }: { turns: Turn[]; agent: string }) {
  return (
    <div
      ref={useFollow<HTMLDivElement>(turns)}
      role="log"
      aria-label="Conversation"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
      tabIndex={0}
      className="relative flex min-h-48 flex-1 flex-col gap-4 overflow-y-auto p-4 -outline-offset-2 max-lg:max-h-[60dvh]"
    >
      {turns.map((turn) => (
        <Fragment key={turn.number}>
          <p className="max-w-[85%] self-end rounded-2xl rounded-br-md bg-hover px-3.5 py-2">
            <span className="sr-only">You: </span>
            <VisibleText text={turn.question} multiline />
          </p>
          <div className="flex gap-3">
            <span className="flex size-7 shrink-0 items-center justify-center rounded-full bg-accent-soft text-accent">
              <Bot aria-hidden className="size-4" strokeWidth={1.75} />
              <span className="sr-only">{agent}: </span>
            </span>
            <Answer turn={turn} />
          </div>
        </Fragment>
      ))}
    </div>
  );
}

function Answer({ turn }: { turn: Turn }) {
  const { steps, replies, state, error } = turn;
  return (
    <div className="flex min-w-0 flex-1 flex-col items-start gap-2 [&>p]:py-1">
      {steps.map((step) => (
        <Fragment key={step.number}>
          {step.kind === "tool" && <Call step={step} />}
          {replies
            .filter(({ after }) => after === step.number)
            .map(({ after, text }) => (
              <p key={after}>
                <VisibleText text={text} multiline />
              </p>
            ))}
        </Fragment>
      ))}
      {state === "running" && steps.at(-1)?.status !== "pending" && (
        <p className="flex items-center gap-2 text-muted">
          <LoaderCircle aria-hidden className="size-3.5 motion-safe:animate-spin" />
          Working
        </p>
      )}
      {state === "answered" && replies.length === 0 && (
        <p className="text-muted">The model gave no answer.</p>
      )}
      {state === "stopped" && <p className="text-muted">You stopped it.</p>}
      {state === "out of steps" && (
        <Notice tone="warning">
          It had no answer after {MOST_STEPS} turns. Send a message to let it go on.
        </Notice>
      )}
      {error && <Notice tone="danger">{error}</Notice>}
    </div>
  );
}

function Call({ step: { name, status, approvalId } }: { step: Step }) {
  return (
    <>
      <div className="flex max-w-full items-center gap-2 rounded-lg border py-1 pr-1 pl-2.5">
        <Wrench aria-hidden className="size-3 shrink-0 text-muted" />
        <VisibleText text={name} className="truncate font-mono text-xs" />
        <TraceStatusBadge status={status} />
      </div>
      {status === "pending" && approvalId && (
        <div className="flex w-full flex-wrap items-center justify-between gap-x-4 gap-y-2 rounded-lg bg-warning-soft px-3 py-2.5 text-warning">
          <p className="min-w-0 flex-1 basis-48">
            <span className="font-medium">This call waits for a person.</span> The chat goes on once it is
            decided.
          </p>
          <ButtonLink size="sm" variant="primary" href={`/approvals/${approvalId}`} target="_blank">
            Review in a new tab
          </ButtonLink>
        </div>
      )}
    </>
  );
}
