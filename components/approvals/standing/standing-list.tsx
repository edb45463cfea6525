import { REMOVED_AGENT } from "@/components/traces/labels";
import { ActionButton } from "@/components/ui/action-button";
import type { Action } from "@/components/ui/action-result";
import { StatusBadge, type Tone } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/section";
import { RelativeTime, TimeLeft } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import type { StandingView } from "@/lib/approvals/standing/manage";
import { type Actor, may } from "@/lib/core/actor";
import { LongText } from "../long-text";
import { approvalPath } from "../request";

const statuses: Record<StandingView["status"], { label: string; tone: Tone }> = {
  active: { label: "Active", tone: "success" },
  used_up: { label: "Used up", tone: "neutral" },
  expired: { label: "Expired", tone: "neutral" },
  revoked: { label: "Revoked", tone: "neutral" },
};

interface StandingProps {
  actor: Actor;
  nameOf(actorId: string): string;
  revoke: Action;
}

export function StandingList({ items, ...props }: StandingProps & { items: StandingView[] }) {
  return (
    <div className="flex flex-col gap-3">
      {items.map((standing) => (
        <Standing key={standing.id} standing={standing} {...props} />
      ))}
    </div>
  );
}

function Standing({ standing, actor, nameOf, revoke }: StandingProps & { standing: StandingView }) {
  const { id, status, agent, tool, flowSource, constraints, uses, usesLeft, grantedBy, revokedBy } = standing;
  const isActive = status === "active";
  return (
    <Card role="article" className="wrap-anywhere flex flex-col gap-2.5">
      <div className="flex items-start justify-between gap-4">
        <div className="min-w-0">
          <p className="font-medium">
            {agent ?? REMOVED_AGENT}{" "}
            <span className="font-normal text-muted">{isActive ? "may" : "could"} call</span>{" "}
            <span className="mr-1.5 font-mono text-xs">{tool}</span>{" "}
            <StatusBadge tone={statuses[status].tone}>{statuses[status].label}</StatusBadge>
          </p>
          <p className="text-muted">
            Used {(uses - usesLeft).toLocaleString("en")} of {uses.toLocaleString("en")} times
            {isActive && (
              <>
                , <TimeLeft until={standing.expiresAt} /> left
              </>
            )}
            . {nameOf(grantedBy)} granted it on{" "}
            <Link href={approvalPath(standing.approvalId)} className="link">
              a request
            </Link>{" "}
            <RelativeTime at={standing.createdAt} />.{revokedBy && ` ${nameOf(revokedBy)} revoked it.`}
          </p>
        </div>
        {isActive && (may(actor, "decide approvals") || actor.id === grantedBy) && (
          <ActionButton
            variant="danger"
            action={revoke}
            values={{ id }}
            success="Revoked. Like calls ask again"
          >
            Revoke
          </ActionButton>
        )}
      </div>
      <ul aria-label="Constraints" className="rounded-md bg-subtle px-3 py-2 text-xs leading-5 empty:hidden">
        {flowSource && <li>Only with data from {flowSource}</li>}
        {constraints?.map(({ argument, text }) => (
          <li key={argument} className="flex flex-wrap gap-x-2">
            <VisibleText text={argument} className="font-medium font-mono" /> <LongText text={text} />
          </li>
        ))}
      </ul>
    </Card>
  );
}
