import type { CallerChannel } from "@/lib/connectors/connector";
import type { Context } from "@/lib/context";
import { SECOND } from "@/lib/core/clock";
import type { HeldCall } from "@/lib/db/generated/client";
import type { Attendance } from "./call";
import { hasLeft } from "./watch";

/** After this, any process starts an approved call, since the one with the waiter may have died. */
const HEAD_START = 5 * SECOND;

/** Counts a caller among a held call's waiters for as long as `wait` takes. */
export async function attend<Result>(
  context: Context,
  callId: string,
  attendance: Attendance,
  wait: () => Promise<Result>,
): Promise<Result> {
  const { db, inFlight, processId } = context;
  const waiters = inFlight.waiters.get(callId) ?? new Set();
  inFlight.waiters.set(callId, waiters.add(attendance));
  try {
    if (attendance.channel) {
      await db.heldCall.updateMany({ where: { id: callId, endedAt: null }, data: { attendedBy: processId } });
    }
    return await wait();
  } finally {
    waiters.delete(attendance);
    if (waiters.size === 0) inFlight.waiters.delete(callId);
    if (attendance.channel && !listeningChannel(context, callId)) {
      const where = { id: callId, attendedBy: processId, endedAt: null };
      // A mark that stays behind costs only the head start, and must not cost the caller its answer.
      await db.heldCall.updateMany({ where, data: { attendedBy: null } }).catch(() => {});
    }
  }
}

/** A caller that left before it heard "pending" believes that the call is over. */
export function isWanted(context: Context, held: HeldCall): boolean {
  return held.heardPending || presentWaiters(context, held.id).length > 0;
}

/** A source's progress and questions reach only the waiters of the process that runs the call. */
export function belongsElsewhere(context: Context, held: HeldCall, approvedAt: number): boolean {
  if (!held.attendedBy || held.attendedBy === context.processId) return false;
  return !listeningChannel(context, held.id) && context.clock.now() < approvedAt + HEAD_START;
}

/** A waiter hears the call's progress and questions, but cannot cancel what others may be waiting for. */
export function channelOfWaiter(context: Context, callId: string): CallerChannel {
  const { onProgress, onLog, capabilities, ask } = listeningChannel(context, callId) ?? {};
  return { onProgress, onLog, capabilities, ask };
}

function listeningChannel(context: Context, callId: string): CallerChannel | undefined {
  return presentWaiters(context, callId).find(({ channel }) => channel)?.channel;
}

function presentWaiters({ inFlight }: Context, callId: string): Attendance[] {
  return [...(inFlight.waiters.get(callId) ?? [])].filter((waiter) => !hasLeft(waiter));
}
