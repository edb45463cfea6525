import { Check, X } from "lucide-react";
import { cn } from "@/components/ui/cn";
import { Link } from "@/components/ui/link";
import { RelativeTime } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import { groupsOf, type Requirement } from "@/lib/approvals/requirements";
import type { Card } from "../approval-card";
import { STANDING_PATH } from "../request";

const MOST_NAMED = 5;

export function Votes({ card, isStale }: { card: Card; isStale: boolean }) {
  const { votes, names, standingId, decidedByName } = card;
  return (
    <ul aria-label="Votes" className="wrap-anywhere flex flex-col gap-2 empty:hidden">
      {votes.map(({ voterId, decision, channel, revision, at, reason }) => {
        const isCleared = revision < card.revision + Number(isStale);
        const [Icon, verb, colour] =
          decision === "approve" ? [Check, "approved", "text-success"] : [X, "rejected", "text-danger"];
        return (
          <li key={`${revision} ${voterId} ${decision}`} className="flex gap-2">
            <Icon aria-hidden className={cn("mt-0.5 size-4 shrink-0", isCleared ? "text-muted" : colour)} />
            <div className="min-w-0 text-muted">
              <span className={cn("font-medium", !isCleared && "text-ink")}>{names[voterId]}</span> {verb} it{" "}
              {channel === "chat" && "from chat "}
              <RelativeTime at={at} />.{isCleared && " An edit cleared this vote."}
              {reason && (
                <blockquote className="mt-1 overflow-hidden border-line-strong border-l-2 pl-2.5 text-ink">
                  <VisibleText text={reason} multiline />
                </blockquote>
              )}
            </div>
          </li>
        );
      })}
      {standingId && (
        <li className="text-muted">
          <Link href={STANDING_PATH} className="link">
            A standing approval
          </Link>{" "}
          from {decidedByName} let it through.
        </li>
      )}
    </ul>
  );
}

/** Nothing, where any one approver will do and the viewer is one. */
export function StillNeeded({ card }: { card: Card }) {
  const { requirements, waitingFor, escalatesAt, viewer } = card;
  if (viewer?.mayDecide && requirements.every(({ rule }) => rule === null)) return null;

  const others = waitingFor.length - MOST_NAMED;
  const named = waitingFor.slice(0, MOST_NAMED).map(({ name }) => name);
  const escalatesTo = requirements.flatMap(({ escalate, escalated }) =>
    escalated ? [] : (escalate?.to ?? []),
  );
  return (
    <div className="wrap-anywhere flex flex-col gap-1.5 border-t pt-3">
      {requirements.map((requirement) => (
        <p key={requirement.rule} className="flex justify-between gap-3">
          <span className="min-w-0">
            Needs {describeApprovers(requirement)}
            {requirement.escalated && <span className="text-warning"> (escalated)</span>}
          </span>
          <span
            className={cn("shrink-0 font-medium tabular-nums", requirement.missing === 0 && "text-success")}
          >
            {requirement.quorum - requirement.missing} of {requirement.quorum}
          </span>
        </p>
      ))}
      {viewer && (
        <p className={cn("text-xs", named.length > 0 ? "text-muted" : "text-warning")}>
          {named.length > 0
            ? `Waiting for ${named.join(", ")}${others > 0 ? ` and ${others} more` : ""}.`
            : "No user is left who can approve it. An admin can add one to a group, under Users."}
        </p>
      )}
      {escalatesAt && (
        <p className="text-muted text-xs">
          Escalates to {[...new Set(escalatesTo)].join(", ")} <RelativeTime at={escalatesAt} />.
        </p>
      )}
    </div>
  );
}

function describeApprovers(requirement: Requirement): string {
  const groups = groupsOf(requirement).join(" or ") || "any admin or approver";
  if (requirement.owner === undefined) return groups;
  return `${groups}, ${requirement.owner ? "or" : "but not"} the agent's owner`;
}
