import type { JsonObject } from "@/lib/json/value";
import { type CallOutcome, outcomeSchema } from "@/lib/wire/calls";
import { type RequestOutcome, requestOutcomeSchema } from "@/lib/wire/tool-requests";
import type { Connection } from "./connection";
import { errorFor, ToolFailedError } from "./errors";
import type { UseOptions } from "./gated-tool";
import { textOf } from "./results";
import { type WaitOptions, waitOut } from "./waiting";

export interface CallOptions extends UseOptions {
  /** A run's calls that share it are one call. With it, a lost request is sent again. */
  idempotencyKey?: string;
}

export interface CallResult {
  callId: string;
  /** An MCP tool result. */
  result: JsonObject;
  /** Its content as one text, the gate's notices included. */
  text: string;
  approvalId?: string;
}

export async function callAtGate(
  connection: Connection,
  call: { tool: string; arguments: object },
  options: CallOptions,
): Promise<CallResult> {
  const { idempotencyKey, signal } = options;
  const outcome = await connection.send("/calls", {
    body: { ...call, waitSeconds: 0 },
    headers: idempotencyKey === undefined ? undefined : { "idempotency-key": idempotencyKey },
    answer: outcomeSchema,
    signal,
    slow: true,
    mayRun: true,
    retried: idempotencyKey !== undefined,
  });
  return resultOf(outcome.status === "pending" ? await follow(connection, outcome.id, options) : outcome);
}

/** Waits for a call of this run, by its own id or its approval's. */
export async function follow(connection: Connection, id: string, options: WaitOptions): Promise<CallOutcome> {
  const ask = (waitSeconds: number, signal?: AbortSignal) =>
    connection.send(`/calls/${encodeURIComponent(id)}?waitSeconds=${waitSeconds}`, {
      answer: outcomeSchema,
      signal,
      slow: true,
      mayRun: true,
      retried: true,
    });
  const poll = (waitSeconds: number) => ask(waitSeconds, options.signal);
  return waitOut(connection, { first: await ask(0), poll, runsAtGate: true }, options);
}

export function resultOf(outcome: CallOutcome): CallResult {
  const { id: callId, status, code = "TOOL_ERROR", approvalId, result, error } = outcome;
  if (status === "done" && result) return { callId, result, text: textOf(result), approvalId };

  const said = result ? textOf(result) : error?.message;
  if (said === undefined) throw errorFor(outcome);
  throw new ToolFailedError(code, String(said), { callId, approvalId, ran: true });
}

export async function requestTool(
  connection: Connection,
  need: string,
  options: WaitOptions,
): Promise<RequestOutcome> {
  const { signal } = options;
  const asked = await connection.send("/tool-requests", {
    body: { need },
    answer: requestOutcomeSchema,
    signal,
  });
  if (asked.status !== "pending" || !asked.approvalId) return asked;

  const {
    status,
    result,
    code,
    message = "",
    approvalId,
  } = await follow(connection, asked.approvalId, options);
  if (status === "pending") return asked;
  const granted = requestOutcomeSchema.safeParse(result?.structuredContent).data;
  return granted ?? { status: "no_match", tools: [], message, approvalId, code };
}
