import type { Context } from "@/lib/context";
import { DAY, MINUTE, SECOND } from "@/lib/core/clock";
import type { Transaction } from "@/lib/db/client";
import { Prisma } from "@/lib/db/generated/client";
import { processIsGone, signal } from "@/lib/db/signals";
import type { Attempt, DeliveryFailure, Outcome } from "./attempt";

/** An attempt whose process lives on, but has not reported in this time, counts as lost. */
const LEASE = 2 * MINUTE;
const FIRST_RETRY_AFTER = 2 * SECOND;
const LONGEST_BACK_OFF = 15 * MINUTE;
const GIVE_UP_AFTER = DAY;
const KEPT_FOR = 14 * DAY;

type Claimed = Attempt["delivery"];

/** True for a delivery `d` to the channel `c` that may be attempted now. */
function isReady(now: Date): Prisma.Sql {
  return Prisma.sql`
    d.channel_id = c.id AND d.status = 'queued'
    AND (c.quiet_until IS NULL OR c.quiet_until <= ${now})
    AND (d.due_at <= ${now} OR ${Prisma.raw(processIsGone("d.process_id"))})
    AND NOT EXISTS (
      SELECT FROM deliveries earlier
      WHERE earlier.approval_id = d.approval_id AND earlier.channel_id = d.channel_id
        AND earlier.status = 'queued' AND earlier.position < d.position)`;
}

export async function channelsWithWork({ db, clock }: Context): Promise<string[]> {
  const channels = await db.$queryRaw<{ id: string }[]>(Prisma.sql`
    SELECT id FROM channels c WHERE EXISTS (SELECT FROM deliveries d WHERE ${isReady(new Date(clock.now()))})`);
  return channels.map(({ id }) => id);
}

/** Takes the channel's oldest delivery that is ready. No lock or connection is held while it is being sent. */
export async function claimNext(
  { db, clock, processId }: Context,
  channelId: string,
): Promise<Claimed | null> {
  const now = clock.now();
  const [claimed] = await db.$queryRaw<{ id: string }[]>(Prisma.sql`
    UPDATE deliveries SET process_id = ${processId}, attempts = attempts + 1, due_at = ${new Date(now + LEASE)}
    WHERE id = (
      SELECT d.id FROM deliveries d, channels c WHERE c.id = ${channelId} AND ${isReady(new Date(now))}
      ORDER BY d.position LIMIT 1 FOR UPDATE OF d SKIP LOCKED)
    RETURNING id`);
  return claimed ? db.delivery.findUnique({ where: claimed, include: { channel: true } }) : null;
}

export async function noteOutcome(
  { db, clock }: Context,
  delivery: Claimed,
  outcome: Outcome,
): Promise<void> {
  if (outcome.status === "unwanted") await db.delivery.deleteMany({ where: stillClaimed(delivery) });
  else await release(db, delivery, { problem: null, ...outcome, endedAt: new Date(clock.now()) });
}

export async function noteFailure(
  { db, clock }: Context,
  delivery: Claimed,
  failure: DeliveryFailure,
): Promise<void> {
  const { final, quietMs, receipts } = failure.advice;
  const now = clock.now();
  // Whoever asked for a test is waiting for its result.
  const givesUp = final || delivery.type === "test" || now - delivery.createdAt.getTime() >= GIVE_UP_AFTER;
  const backOff = Math.min(FIRST_RETRY_AFTER * 3 ** (delivery.attempts - 1), LONGEST_BACK_OFF);
  const dueAt = new Date(now + (quietMs ?? backOff));

  if (quietMs)
    await db.channel.updateMany({ where: { id: delivery.channelId }, data: { quietUntil: dueAt } });
  const next = givesUp ? ({ status: "failed", endedAt: new Date(now) } as const) : { dueAt };
  await release(db, delivery, { problem: failure.message, receipts, ...next });
}

async function release(db: Transaction, delivery: Claimed, data: Prisma.DeliveryUpdateManyMutationInput) {
  await db.delivery.updateMany({ where: stillClaimed(delivery), data: { ...data, processId: null } });
  await signal(db, "delivery");
}

/** Once another attempt has taken over, this one's report no longer counts. */
function stillClaimed({ id, attempts }: Claimed) {
  return { id, attempts };
}

/** Ends the waiting of a channel's deliveries, or of one. A failed one joins the end of the queue. Returns their number. */
export async function makeDue(
  db: Transaction,
  { channelId, id, failedToo }: { channelId: string; id?: string; failedToo: boolean },
  now: Date,
): Promise<number> {
  const count = await db.$executeRaw(Prisma.sql`
    WITH chosen AS (
      SELECT id, CASE status WHEN 'failed' THEN nextval('deliveries_position_seq') ELSE position END AS place
      FROM deliveries
      WHERE channel_id = ${channelId} AND id = coalesce(${id ?? null}::text, id) AND process_id IS NULL
        AND (status = 'queued' OR (status = 'failed' AND ${failedToo}::boolean))
      ORDER BY position FOR UPDATE)
    UPDATE deliveries SET status = 'queued', due_at = ${now}, ended_at = NULL, position = place
    FROM chosen WHERE deliveries.id = chosen.id`);
  await signal(db, "delivery");
  return count;
}

/** What was sent about an approval stays while there may be more to say, since it tells which message to update. */
export async function eraseOldDeliveries({ db, clock }: Context): Promise<void> {
  await db.$executeRaw(Prisma.sql`
    DELETE FROM deliveries d WHERE ended_at <= ${new Date(clock.now() - KEPT_FOR)}
      AND NOT EXISTS (SELECT FROM approvals WHERE id = d.approval_id AND status = 'pending')
      AND NOT EXISTS (SELECT FROM deliveries WHERE approval_id = d.approval_id AND status = 'queued')`);
}
