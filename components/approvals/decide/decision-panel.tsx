import { ArrowRight } from "lucide-react";
import { Button, ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Card as Panel } from "@/components/ui/section";
import { TimeLeft } from "@/components/ui/time";
import type { Card } from "../approval-card";
import type { Outcome } from "../outcome";
import { approvalPath } from "../request";
import { DecisionForm, type DecisionFormProps } from "./decision-form";
import { StillNeeded, Votes } from "./votes";

/** What arrives while a request is open is added below the buttons, so they never move under a click. */
export function DecisionPanel({ outcome, ...props }: DecisionFormProps & { outcome: Outcome }) {
  const { card, showLatest } = props;
  const isPending = card.status === "pending";
  const canExpire = isPending || (card.callStatus === "approved" && !card.supersededBy);
  return (
    <Panel role="region" aria-label="Decision" className="flex flex-col gap-3">
      <div className="flex items-center justify-between gap-2">
        <h2 className="font-semibold">{isPending ? "Decision" : "Outcome"}</h2>
        {canExpire && (
          <span className="text-muted">
            <TimeLeft until={card.expiresAt} /> left
          </span>
        )}
      </div>
      <div aria-live="polite" className="empty:hidden">
        {!isPending && (
          <Notice tone={outcome.tone} title={outcome.title}>
            {outcome.detail}
          </Notice>
        )}
      </div>
      {isPending && !card.viewer?.mayDecide && (
        <Notice>{card.viewer?.whyNot ?? "Its time is up, so it can no longer be decided."}</Notice>
      )}
      <DecisionForm {...props} />
      {showLatest && (
        <Notice tone="warning" title="This request has changed since you opened it">
          {card.editedBy && `${card.names[card.editedBy]} edited it.`}
          <Button size="sm" onClick={showLatest} className="mt-1.5 mb-1 flex text-ink">
            Show the new version
          </Button>
        </Notice>
      )}
      <Votes card={card} isStale={showLatest !== undefined} />
      {isPending ? <StillNeeded card={card} /> : <Onwards card={card} />}
    </Panel>
  );
}

function Onwards({ card: { supersededBy, nextId, callId, drill } }: { card: Card }) {
  const next = supersededBy ?? nextId;
  return (
    <div className="flex flex-wrap items-center justify-between gap-2 border-t pt-3">
      <Link href={drill ? "/fatigue#drills" : `/traces/${callId}`} className="link">
        {drill ? "See the catch rate" : "See the trace"}
      </Link>
      <ButtonLink
        href={next ? approvalPath(next) : "/approvals"}
        variant={next ? "primary" : "secondary"}
        aria-keyshortcuts="n"
      >
        {supersededBy ? "The new request" : next ? "Next request" : "Back to the inbox"}
        <ArrowRight aria-hidden />
      </ButtonLink>
    </div>
  );
}
