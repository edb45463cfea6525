import type { Transaction } from "@/lib/db/client";
import { Prisma } from "@/lib/db/generated/client";
import { signal } from "@/lib/db/signals";
import { APPROVAL_EVENTS, type NotificationEvent, type QueuedEvent } from "./events";

/** Queues the event for every channel that wants it. Nothing is sent unless the transaction commits. */
export function notify(db: Transaction, event: NotificationEvent, now: Date | number): Promise<void> {
  // A Slack channel hears all that follows a message about an approval, to keep that message true.
  const follows = "approvalId" in event ? APPROVAL_EVENTS : [];
  const wanted = Prisma.sql`${event.type}::text = ANY (events) OR (kind = 'slack' AND events && ${follows}::text[])`;
  // A program might act on what it hears, so a drill goes only to people.
  const isDrill = Prisma.sql`EXISTS (
    SELECT FROM approvals JOIN held_calls ON held_calls.id = call_id
    WHERE approvals.id = ${"approvalId" in event ? event.approvalId : null}::text AND drill IS NOT NULL)`;
  const channels = Prisma.sql`(${wanted}) AND (kind IN ('slack', 'email') OR NOT ${isDrill})`;
  return enqueue(db, channels, event, new Date(now));
}

/** Brings Slack's messages about an approval up to date when its call has moved on, which is no event of its own. */
export function followUp(db: Transaction, approvalId: string, now: Date): Promise<void> {
  const told = Prisma.sql`kind = 'slack' AND id IN (SELECT channel_id FROM deliveries WHERE approval_id = ${approvalId})`;
  return enqueue(db, told, { type: "approval.ended", approvalId }, now);
}

export function queueTest(db: Transaction, channelId: string, userId: string, now: Date): Promise<void> {
  return enqueue(db, Prisma.sql`id = ${channelId}`, { type: "test", userId }, now);
}

async function enqueue(db: Transaction, channels: Prisma.Sql, event: QueuedEvent, now: Date): Promise<void> {
  const approvalId = "approvalId" in event ? event.approvalId : null;
  // The lock passes over a channel that is being removed, which would otherwise fail the caller.
  const queued = await db.$executeRaw(Prisma.sql`
    INSERT INTO deliveries (id, channel_id, type, event, approval_id, due_at, created_at)
    SELECT 'msg_' || replace(gen_random_uuid()::text, '-', ''), id, ${event.type}::text,
      ${JSON.stringify(event)}::jsonb, ${approvalId}::text, ${now}::timestamptz, ${now}::timestamptz
    FROM channels WHERE ${channels} FOR KEY SHARE`);
  if (queued > 0) await signal(db, "delivery");
}
