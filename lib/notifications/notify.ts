import type { Transaction } from "@/lib/db/client";
import { Prisma } from "@/lib/db/generated/client";
import { signal } from "@/lib/db/signals";
import type { EventType, NotificationEvent } from "./events";

/** A Slack channel that was shown a request hears all that follows, to keep its message true. */
const SHOWS_A_REQUEST: EventType[] = ["approval.requested", "approval.escalated"];

/** Queues the event for every channel that wants it. Nothing is sent unless the transaction commits. */
export async function notify(db: Transaction, event: NotificationEvent, now: Date | number): Promise<void> {
  const at = new Date(now);
  const approvalId = "approvalId" in event ? event.approvalId : null;

  // The lock passes over a channel that is being removed, which would otherwise fail the caller.
  const queued = await db.$executeRaw(Prisma.sql`
    INSERT INTO deliveries (id, channel_id, type, event, approval_id, due_at, created_at)
    SELECT 'msg_' || replace(gen_random_uuid()::text, '-', ''), id, ${event.type}::text,
      ${JSON.stringify(event)}::jsonb, ${approvalId}::text, ${at}::timestamptz, ${at}::timestamptz
    FROM channels
    WHERE ${event.type}::text = ANY (events)
      OR (kind = 'slack' AND ${approvalId}::text IS NOT NULL AND events && ${SHOWS_A_REQUEST}::text[])
    FOR KEY SHARE`);
  if (queued > 0) await signal(db, "delivery");
}
