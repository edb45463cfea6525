import { setTimeout as sleep } from "node:timers/promises";
import { type CallOutcome, outcomeSchema } from "@/lib/wire/calls";
import type { Connection } from "./connection";
import { cancelled } from "./errors";

export interface Pending {
  callId: string;
  approvalId: string;
  /** The page on which a person decides. */
  approvalUrl: string;
}

export interface WaitOptions {
  /** How long to wait for a person. By default until they decide, or the request expires. */
  waitSeconds?: number;
  /** Aborting it withdraws a held call. */
  signal?: AbortSignal;
  /** Called once for each approval that the call needs. If it throws, the call is withdrawn. */
  onPending?(pending: Pending): unknown;
}

type Standing = Pick<CallOutcome, "id" | "code" | "approvalId" | "approvalUrl"> & { status: string };

interface HeldCall<Answer> {
  first: Answer;
  poll(waitSeconds: number): Promise<Answer>;
  /** Whether approval runs it even if nobody waits. */
  runsAtGate: boolean;
}

const LONGEST_POLL_SECONDS = 60;
/** A gate that is stopping answers "pending" at once. */
const SHORTEST_POLL_MS = 250;

/** Asks again for as long as a call is pending and the caller will wait. Resolves with the last answer. */
export async function waitOut<Answer extends Standing>(
  connection: Connection,
  { first, poll, runsAtGate }: HeldCall<Answer>,
  { waitSeconds = Number.POSITIVE_INFINITY, signal, onPending }: WaitOptions,
): Promise<Answer> {
  const deadline = Date.now() + waitSeconds * 1000;
  let answer = first;
  let announced: string | undefined;

  while (answer.status === "pending") {
    const { id: callId, code, approvalId, approvalUrl } = answer;
    const isHeld = code === "APPROVAL_PENDING";
    if (isHeld && approvalId && approvalUrl && approvalId !== announced) {
      announced = approvalId;
      try {
        await onPending?.({ callId, approvalId, approvalUrl });
      } catch (error) {
        await tryToWithdraw(connection, callId);
        throw error;
      }
    }

    const startedAt = Date.now();
    const secondsLeft = Math.ceil((deadline - startedAt) / 1000);
    if (!(secondsLeft > 0) && !signal?.aborted) break;
    try {
      answer = await poll(Math.min(secondsLeft, LONGEST_POLL_SECONDS));
    } catch (error) {
      if (!signal?.aborted) throw error;
      const isWithdrawn = await tryToWithdraw(connection, callId);
      throw cancelled(signal, { callId, approvalId, ran: runsAtGate && !isWithdrawn ? "unknown" : false });
    }
    if (answer.status === "pending") await sleep(Math.max(0, startedAt + SHORTEST_POLL_MS - Date.now()));
  }
  return answer;
}

export function withdraw(connection: Connection, id: string): Promise<CallOutcome> {
  const path = `/calls/${encodeURIComponent(id)}`;
  return connection.send(path, { method: "DELETE", answer: outcomeSchema, mayRun: true });
}

function tryToWithdraw(connection: Connection, id: string): Promise<boolean> {
  return withdraw(connection, id).then(
    ({ status }) => status === "cancelled",
    () => false,
  );
}
