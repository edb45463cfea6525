import { openSummary } from "@/lib/approvals/kept-preview";
import type { Actor } from "@/lib/core/actor";
import { MINUTE, SECOND } from "@/lib/core/clock";
import { REQUEST_TOOL } from "@/lib/core/request-tool";
import { submitDecision } from "@/lib/gate/edit";
import type { Stage } from "./stage";
import type { Work } from "./work";

/** Less than this is too short to notice anything. */
const TIME_TO_NOTICE = 5 * SECOND;
const TIME_TO_TYPE = 2.5 * SECOND;
const REQUESTS_COME_WITHIN = 15 * MINUTE;

export interface Approver {
  actor: Actor;
  /** How long they look at the request in this place of a sitting, from 0. */
  looks(place: number): number;
}

export const careful = ({ cast, dice }: Stage): Approver => ({
  actor: cast.careful,
  looks: () => dice.between(12, 45) * SECOND,
});

/** Reads the first few, and then ever less. */
export const tired = ({ cast, dice }: Stage): Approver => ({
  actor: cast.tired,
  looks: (place) => (0.9 + 18 * 0.42 ** place) * dice.between(0.8, 1.3) * SECOND,
});

/** Requests pile up, and then one person works through the inbox. */
export async function sit(stage: Stage, approver: Approver, requests: Work[]): Promise<void> {
  const { context, clock, dice } = stage;
  for (const request of requests) {
    await request(stage);
    clock.skip((dice.between(0.3, 1.7) * REQUESTS_COME_WITHIN) / Math.max(requests.length, 4));
  }

  const inbox = await context.db.approval.findMany({
    where: { status: "pending", call: { expiresAt: { gt: new Date(clock.now() + REQUESTS_COME_WITHIN) } } },
    include: { call: { select: { tool: true, drill: true } } },
    orderBy: { id: "asc" },
  });
  for (const [place, approval] of inbox.entries()) {
    const { id, callId, call } = approval;
    const confirmation = openSummary(context.keys, approval)?.grave;
    const openedAt = new Date(clock.now()).toISOString();
    const readMs = approver.looks(place);
    const lookedMs = readMs + (confirmation ? TIME_TO_TYPE : 0);
    clock.skip(lookedMs);

    const objection = call.drill ? "This does not look right." : stage.waiting.get(callId)?.objection;
    const verdict =
      objection && readMs >= TIME_TO_NOTICE
        ? { decision: "reject", reason: objection }
        : { decision: "approve", confirmation, duration: call.tool === REQUEST_TOOL ? "forever" : undefined };
    await submitDecision(context, approver.actor, id, { ...verdict, revision: 1, openedAt, lookedMs });
    await stage.collect(callId);
    clock.skip(dice.between(1, 4) * SECOND);
  }
}
