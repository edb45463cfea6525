import { ShieldCheck } from "lucide-react";
import { countOf } from "@/components/catalog/labels";
import { ActionButton } from "@/components/ui/action-button";
import type { Action } from "@/components/ui/action-result";
import { CodeBlock } from "@/components/ui/code";
import { Notice } from "@/components/ui/notice";
import { Card } from "@/components/ui/section";
import { VisibleText } from "@/components/ui/visible-text";
import { explainHold, type HoldReason } from "@/lib/approvals/reasons";
import type { Suggestion } from "@/lib/replay/suggestions/schemas";
import { figure, TraceLinks } from "./parts";

interface SuggestionCardProps {
  suggestion: Suggestion;
  version: number;
  /** All of the range's. */
  prompts: number;
  adopt?: Action;
}

export function SuggestionCard({ suggestion, version, prompts, adopt }: SuggestionCardProps) {
  const { agent, tool, reasons, conditions, changes, saved, approvals, rubberStamps } = suggestion;
  const managed = changes.filter((change) => change.managed).map(({ name }) => name);
  return (
    <Card role="article" aria-label={`${agent}, ${tool}`} className="flex flex-col gap-3">
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-2">
        <div className="wrap-anywhere min-w-0 flex-1 basis-64">
          <h3 className="font-semibold">
            Let {agent} call <span className="font-mono text-[0.92em]">{tool}</span>
            {conditions.length > 0 ? " when" : " with any arguments"}
          </h3>
          <ul className="list-disc pl-5">
            {conditions.map((condition) => (
              <li key={condition}>
                <VisibleText text={condition} />
              </li>
            ))}
          </ul>
          <p className="mt-1 text-muted">
            {reasons.map((reason) => explainHold(reason as HoldReason)).join(" ")}
          </p>
        </div>
        <p className="text-muted text-xs sm:text-right">
          <span className="block font-semibold text-ink text-lg tabular-nums">
            {countOf(saved.calls, "prompt")} saved
          </span>
          of {figure(prompts)} in this range
        </p>
      </div>
      <Proof {...suggestion} />
      {rubberStamps > 0 && (
        <Notice tone={rubberStamps * 2 >= approvals ? "warning" : "neutral"}>
          Of the {countOf(approvals, "approval")} behind it, {figure(rubberStamps)} came within three seconds
          of opening the request. A rubber stamp does not show that a call was safe.
        </Notice>
      )}
      <details>
        <summary className="w-fit cursor-pointer text-muted">
          The change, and the calls that it releases
        </summary>
        <div className="mt-2 flex flex-col gap-2">
          {changes.map(({ name, isNew, text }) => (
            <div key={name} className="flex flex-col gap-1">
              <p>{isNew ? "A new rule:" : `${name}, narrowed, since no other rule can lift its hold:`}</p>
              <CodeBlock label={`rule ${name}`} text={text} />
            </div>
          ))}
          <TraceLinks {...saved} />
        </div>
      </details>
      {adopt && (
        <div className="flex flex-wrap items-center justify-end gap-2 border-t pt-3">
          <p className="mr-auto text-muted">
            {managed.length > 0 &&
              `The configuration file declares ${managed.join(", ")}. Make this change there.`}
          </p>
          <ActionButton
            action={adopt}
            values={{ version, rules: `[${suggestion.shadowRule}]` }}
            success="Saved in shadow: traces mark these calls, and they are still held"
            disabled={suggestion.isInShadow}
          >
            {suggestion.isInShadow ? "In shadow" : "Try in shadow"}
          </ActionButton>
          <ActionButton
            variant="primary"
            action={adopt}
            values={{ version, rules: suggestion.rules }}
            success="Suggestion adopted"
            disabled={managed.length > 0}
          >
            Adopt
          </ActionButton>
        </div>
      )}
    </Card>
  );
}

function Proof({ approvals, refusedKept, cannotTell }: Suggestion) {
  return (
    <p className="flex gap-2">
      <ShieldCheck aria-hidden className="mt-0.5 size-4 shrink-0 text-success" />
      <span>
        People approved {figure(approvals)} of these calls.{" "}
        {refusedKept > 0
          ? `It still stops the ${countOf(refusedKept, "call")} that they rejected or edited, or that were grave.`
          : "They rejected no call of this agent to this tool."}
        {cannotTell > 0 && ` For ${countOf(cannotTell, "other call")}, replay cannot tell.`}
      </span>
    </p>
  );
}
