import { FindingCard } from "@/components/findings/finding-card";
import type { Action } from "@/components/ui/action-result";
import { Link } from "@/components/ui/link";
import { Section } from "@/components/ui/section";
import { type Actor, may } from "@/lib/core/actor";
import type { Card } from "./approval-card";
import { isHeldFor } from "./request";

/** The reads that the call's data came from, and the instructions that were planted in what its run read. */
export function Origins({ card, actor, dismiss }: { card: Card; actor: Actor; dismiss: Action }) {
  const { origins, findings } = card;
  const followsPlanted = isHeldFor(card, "after_planted");
  if (origins.length === 0 && !followsPlanted) return null;
  return (
    <Section title="Where its data came from" className="gap-2">
      {origins.map(({ traceId, tool, source }) => (
        <p key={traceId} className="wrap-anywhere">
          A read of <span className="font-medium">{source}</span> with{" "}
          <Link href={`/traces/${traceId}`} className="link font-mono text-xs">
            {tool}
          </Link>{" "}
          <span className="font-mono text-muted text-xs">{traceId}</span>
        </p>
      ))}
      {findings.map((finding) => (
        <FindingCard
          key={finding.id}
          finding={finding}
          dismiss={may(actor, "dismiss findings") ? dismiss : undefined}
        />
      ))}
      {followsPlanted && (
        <p className="text-muted">
          {findings.length > 0
            ? "Dismissing a quote does not decide this request."
            : "The instructions may be in a tool's definition."}{" "}
          <Link href="/findings" className="link">
            See all findings
          </Link>
        </p>
      )}
    </Section>
  );
}
