import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { Card } from "./approval-card";
import { isHeldFor } from "./request";

/** What a person must know before they read the effect. */
export function Alarms({ card, isStale }: { card: Card; isStale: boolean }) {
  const isPending = card.status === "pending";
  const [earlierCallId] = card.unknownCallIds;
  const clearedVotes = card.votes.some(({ revision }) => revision < card.revision);
  return (
    <div className="flex flex-col gap-2 empty:hidden">
      {isStale && <Notice tone="warning">What follows is an earlier version, which will not run.</Notice>}
      {isHeldFor(card, "follows_unknown") && (
        <Notice tone="danger" title="Approving could do it a second time">
          An identical call was sent before. It may already have happened, so check at the source first.{" "}
          {earlierCallId && isPending && (
            <Link href={`/traces/${earlierCallId}`} className="underline">
              See the earlier call
            </Link>
          )}
        </Notice>
      )}
      {isPending && isHeldFor(card, "effect_changed") && (
        <Notice tone="warning" title="This was approved once, and its effect has changed since" />
      )}
      {isPending && isHeldFor(card, "after_planted") && (
        <Notice tone="warning" title="Someone else may be steering this agent">
          Check that its user would want this.
        </Notice>
      )}
      {isPending && !card.pinnedTool && (
        <Notice tone="warning" title="The tool has changed or gone since this call was held">
          Unless its pinned definition is back by then, the call is denied even if it is approved.
        </Notice>
      )}
      {card.editedBy && !isStale && (
        <Notice tone="accent" title={`${card.names[card.editedBy]} edited the arguments`}>
          The call was judged and previewed again.{clearedVotes && " Earlier votes no longer count."}
        </Notice>
      )}
    </div>
  );
}
