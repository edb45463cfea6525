import { ArrowRight } from "lucide-react";
import type { Action } from "@/components/ui/action-result";
import { ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Card } from "@/components/ui/section";
import { RelativeTime, TimeLeft } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import { type Actor, may } from "@/lib/core/actor";
import type { ApprovalCard } from "@/lib/insights/approval-card";
import { DecisionForm } from "./decision-form";
import type { Outcome } from "./outcome";

interface DecisionPanelProps {
  card: ApprovalCard;
  outcome: Outcome;
  actor: Actor;
  decide: Action;
}

export function DecisionPanel({ card, outcome, actor, decide }: DecisionPanelProps) {
  const isPending = card.status === "pending";
  const canExpire = isPending || (card.callStatus === "approved" && !card.supersededBy);
  const mayDecide = may(actor, "decide approvals");
  return (
    <Card className="flex flex-col gap-3">
      <div className="flex items-center justify-between gap-2">
        <h2 className="font-semibold">{isPending ? "Decision" : "Outcome"}</h2>
        {canExpire && (
          <span className="text-muted">
            <TimeLeft until={card.expiresAt} /> left
          </span>
        )}
      </div>
      <div aria-live="polite" className="flex flex-col gap-3 empty:hidden">
        {!isPending && (
          <Notice tone={outcome.tone} title={outcome.title}>
            {outcome.detail}
          </Notice>
        )}
        <WhoDecided card={card} />
      </div>
      {mayDecide && (
        <DecisionForm approvalId={card.id} revision={card.revision} isPending={isPending} decide={decide} />
      )}
      {isPending && !mayDecide && (
        <Notice>The {actor.role} role may not decide approvals. An admin or an approver can.</Notice>
      )}
      {!isPending && <Onwards card={card} />}
    </Card>
  );
}

function WhoDecided({ card: { status, decidedByName, decidedAt, reason } }: { card: ApprovalCard }) {
  if (!decidedAt) return null;
  return (
    <div className="wrap-anywhere">
      <p className="text-muted">
        <span className="font-medium text-ink">{decidedByName}</span> {status} it{" "}
        <RelativeTime at={decidedAt} />.
      </p>
      {reason && (
        <blockquote className="mt-1.5 border-line-strong border-l-2 pl-2.5">
          <VisibleText text={reason} multiline />
        </blockquote>
      )}
    </div>
  );
}

function Onwards({ card: { supersededBy, nextId, callId } }: { card: ApprovalCard }) {
  const next = supersededBy ?? nextId;
  return (
    <div className="flex flex-wrap items-center justify-between gap-2 border-t pt-3">
      <Link href={`/traces/${callId}`} className="link">
        See the trace
      </Link>
      <ButtonLink href={next ? `/approvals/${next}` : "/approvals"} variant={next ? "primary" : "secondary"}>
        {supersededBy ? "The new request" : next ? "Next request" : "Back to the inbox"}
        <ArrowRight aria-hidden />
      </ButtonLink>
    </div>
  );
}
