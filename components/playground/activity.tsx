import { DoorOpen, Sparkles, Wrench } from "lucide-react";
import { VerdictBadge } from "@/components/policy/labels";
import { FlowRows } from "@/components/traces/flow-rows";
import { Inspection } from "@/components/traces/inspection";
import { formatDuration, TraceStatusBadge } from "@/components/traces/labels";
import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { VisibleText } from "@/components/ui/visible-text";
import { type Concern, denies } from "@/lib/flow/concerns";
import type { Step } from "@/lib/playground/events";
import type { Verdict } from "@/lib/policy/rule";
import type { FlowDetails } from "@/lib/records/entry";
import type { Turn } from "./use-chat";
import { useFollow } from "./use-follow";

/** Leaving the page would end the chat. */
const NEW_TAB = "_blank";

export function Activity({ turns }: { turns: Turn[] }) {
  const box = useFollow<HTMLDivElement>(turns);
  return (
    <section aria-label="At the gate" className="flex min-w-0 flex-col rounded-lg border bg-subtle">
      <h2 className="border-b px-4 py-2.5 font-semibold">At the gate</h2>
      {turns.length === 0 ? (
        <div className="m-auto flex max-w-64 flex-col items-center gap-3 px-4 py-10 text-center text-muted">
          <DoorOpen aria-hidden className="size-5" strokeWidth={1.5} />
          Each call, verdict, mask and hold appears here as it happens.
        </div>
      ) : (
        <div
          ref={box}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
          tabIndex={0}
          className="min-h-0 flex-1 space-y-5 overflow-y-auto p-3 -outline-offset-2"
        >
          {turns.map(({ number, question, steps }) => (
            <div key={number}>
              <h3 className="mb-2 truncate px-1 text-muted text-xs">{question}</h3>
              <ol className="space-y-2">
                {steps.map((step) => (
                  <StepCard key={step.number} step={step} />
                ))}
              </ol>
            </div>
          ))}
        </div>
      )}
    </section>
  );
}

function StepCard({ step }: { step: Step }) {
  const { kind, name, status, traceId, flow, observed, inspection, notes = [] } = step;
  const isTool = kind === "tool";
  const Icon = isTool ? Wrench : Sparkles;
  const title = <VisibleText text={name} />;
  return (
    <li
      className={`space-y-2 rounded-lg border px-3 motion-safe:animate-appear ${isTool ? "bg-surface py-2.5" : "border-dashed border-line-strong py-1.5"}`}
    >
      <div className="flex items-center gap-2">
        <Icon aria-label={isTool ? "Tool" : "Model"} className="size-3.5 shrink-0 text-muted" />
        <span
          className={`min-w-0 flex-1 truncate font-mono text-xs ${isTool ? "font-medium" : "text-muted"}`}
        >
          {traceId && !isTool ? (
            <Link href={`/traces/${traceId}`} target={NEW_TAB} className="hover:underline">
              {title}
            </Link>
          ) : (
            title
          )}
        </span>
        {step.micros !== undefined && (
          <span className="text-muted text-xs tabular-nums">{formatDuration(step.micros)}</span>
        )}
        {(isTool || status !== "done") && <TraceStatusBadge status={status} />}
      </div>
      {step.arguments && (
        <div className="rounded-md bg-subtle px-2 py-1.5">
          <VisibleText text={step.arguments} className="wrap-anywhere line-clamp-3 font-mono text-xs" />
        </div>
      )}
      {flow && <FlowRows flow={decisive(flow)} observed={observed} target={NEW_TAB} />}
      {inspection && <Inspection {...inspection} />}
      {notes.map((note) => (
        <p key={note} className="text-accent text-xs">
          {note}
        </p>
      ))}
      {(isTool || step.code) && <Judgement step={step} />}
    </li>
  );
}

/** Beside a refusal, the reasons to hold make no difference. The trace has them all. */
function decisive(flow: FlowDetails): FlowDetails {
  const refusals = flow.concerns.filter(
    (concern) => denies(concern as Concern) && !flow.overridden?.includes(concern),
  );
  return refusals.length > 0 ? { ...flow, concerns: refusals } : flow;
}

function Judgement({ step: { verdict, code, rules = [], traceId, approvalId } }: { step: Step }) {
  return (
    <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs empty:hidden">
      {verdict && <VerdictBadge verdict={verdict as Verdict} />}
      {rules.length > 0 && <span className="wrap-anywhere text-muted">by {rules.join(", ")}</span>}
      {code && <Code>{code}</Code>}
      {traceId && (
        <span className="ml-auto flex gap-3">
          {approvalId && (
            <Link href={`/approvals/${approvalId}`} target={NEW_TAB} className="link">
              Approval
            </Link>
          )}
          <Link href={`/traces/${traceId}`} target={NEW_TAB} className="link">
            Trace
          </Link>
        </span>
      )}
    </div>
  );
}
