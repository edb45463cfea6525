import { KEPT_AFTER_DELIVERY } from "@/lib/approvals/end";
import type { Context } from "@/lib/context";
import { DAY, pause, SECOND } from "@/lib/core/clock";
import { GatehouseError } from "@/lib/core/errors";
import type { Transaction } from "@/lib/db/client";
import type { IdempotencyKey } from "@/lib/db/generated/client";
import { canonicalJson } from "@/lib/json/canonical";
import type { Caller } from "./authenticate";
import type { CallRequest, Outcome } from "./call";
import { findOutcome } from "./collect";
import { openAnswer, sealAnswer } from "./kept-answer";
import { answerWith } from "./messages";
import { runPipeline } from "./pipeline";
import { deadlineFor, TIME_TO_RUN } from "./wait";
import { hasLeft } from "./watch";

const KEY_LIFETIME = DAY;
const MAX_KEY_LENGTH = 255;
const LOOK_AGAIN_AFTER = SECOND / 10;

/** Within a run, requests that share an idempotency key are one call: the first runs, and the rest get its outcome. */
export async function callOnce(
  context: Context,
  caller: Caller,
  request: CallRequest,
  { id, idempotencyKey }: { id: string; idempotencyKey: string },
): Promise<Outcome> {
  if (idempotencyKey.length === 0 || idempotencyKey.length > MAX_KEY_LENGTH) {
    throw new GatehouseError(
      "INVALID_REQUEST",
      `Idempotency-Key must have 1 to ${MAX_KEY_LENGTH} characters.`,
    );
  }
  const { db, keys, clock, processId } = context;
  const key = keys.digest("payload", `${caller.run.id} ${idempotencyKey}`);
  const requestDigest = keys.digest("payload", canonicalJson([request.tool, request.arguments]));
  const giveUpAt = deadlineFor(context, caller, request) + TIME_TO_RUN;

  for (;;) {
    const claim = {
      key,
      requestDigest,
      callId: id,
      processId,
      expiresAt: new Date(clock.now() + KEY_LIFETIME),
    };
    const { count } = await db.idempotencyKey.createMany({ data: [claim], skipDuplicates: true });
    if (count === 1) return callFirst(context, caller, request, { key, callId: id });

    const earlier = await db.idempotencyKey.findUnique({ where: { key } });
    if (!earlier) continue;
    if (earlier.requestDigest !== requestDigest) {
      throw new GatehouseError(
        "IDEMPOTENCY_KEY_REUSED",
        "This Idempotency-Key was used for a different call.",
      );
    }

    const { callId } = earlier;
    if (earlier.sealedAnswer) return { id: callId, ...openAnswer(keys, callId, earlier.sealedAnswer) };
    if (earlier.processId === null) {
      const outcome = await findOutcome(context, caller, callId, request);
      if (outcome) return outcome;
      // It broke off before its first record, so it changed nothing.
      await db.idempotencyKey.deleteMany({ where: { key, callId } });
    } else if (clock.now() >= giveUpAt || hasLeft(request) || context.stopping.aborted) {
      return { id: callId, ...answerWith("pending", "CALL_RUNNING") };
    } else {
      await pause(clock, LOOK_AGAIN_AFTER);
    }
  }
}

async function callFirst(
  context: Context,
  caller: Caller,
  request: CallRequest,
  claim: { key: string; callId: string },
): Promise<Outcome> {
  const { db, keys, clock, inFlight } = context;
  const release = (transaction: Transaction, data: Partial<IdempotencyKey>) =>
    transaction.idempotencyKey.updateMany({ where: claim, data: { ...data, processId: null } });

  try {
    return await runPipeline(context, caller, request, claim.callId, {
      onHeld: (callId) => release(db, { callId }),
      keep: (transaction, answer) =>
        release(transaction, {
          sealedAnswer: sealAnswer(keys, claim.callId, answer),
          eraseAt: new Date(clock.now() + KEPT_AFTER_DELIVERY),
        }),
    });
  } catch (error) {
    // A call that rejects has changed nothing, so the key is free for another try.
    await db.idempotencyKey
      .deleteMany({ where: { ...claim, processId: context.processId } })
      .catch(() => inFlight.unrecorded.add(claim.callId));
    throw error;
  }
}

export async function eraseOldKeys({ db, clock }: Context): Promise<void> {
  const now = new Date(clock.now());
  await db.idempotencyKey.updateMany({
    where: { eraseAt: { lte: now } },
    data: { sealedAnswer: null, eraseAt: null },
  });
  await db.idempotencyKey.deleteMany({ where: { expiresAt: { lte: now } } });
}
