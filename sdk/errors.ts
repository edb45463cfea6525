import type { CallOutcome } from "@/lib/wire/calls";

/** Whether the tool ran. Only a call that the gate runs can be `"unknown"`. */
export type Ran = boolean | "unknown";

export interface ErrorDetails {
  ran: Ran;
  callId?: string;
  approvalId?: string;
  approvalUrl?: string;
  cause?: unknown;
}

/** Its message starts with its code and is fit for a model to read: it holds nothing uninspected. */
export class GateError extends Error {
  readonly code: string;
  readonly ran: Ran;
  /** Also the id of its trace. */
  readonly callId?: string;
  readonly approvalId?: string;
  readonly approvalUrl?: string;

  constructor(code: string, message: string, { ran, callId, approvalId, approvalUrl, cause }: ErrorDetails) {
    super(`${code}: ${message}`, cause === undefined ? undefined : { cause });
    this.name = new.target.name;
    this.code = code;
    this.ran = ran;
    this.callId = callId;
    this.approvalId = approvalId;
    this.approvalUrl = approvalUrl;
  }
}

/** The call was denied, rejected, expired or cancelled, and did not run. */
export class RefusedError extends GateError {}

/** The time limit passed first. The request stays open, and an identical call joins it. */
export class PendingError extends GateError {}

/** The tool reported an error, or its source failed. */
export class ToolFailedError extends GateError {}

/** The tool ran, but its result is blocked or could not be inspected. */
export class ResultWithheldError extends GateError {}

/** The gate could not be reached, or did not take the request. */
export class RequestError extends GateError {}

const WITHHELD = ["RESULT_BLOCKED", "RESULT_UNINSPECTED"];

/** For an outcome that brings no result. `known` says whether it ran, where the caller knows best. */
export function errorFor(outcome: CallOutcome, known?: Ran): GateError {
  const {
    id: callId,
    status,
    code,
    message = "The call did not succeed.",
    approvalId,
    approvalUrl,
  } = outcome;
  const details = (ran: Ran) => ({ ran: known ?? ran, callId, approvalId, approvalUrl });

  if (status === "done" || WITHHELD.includes(code ?? "")) {
    return new ResultWithheldError(code ?? "RESULT_GONE", message, details(true));
  }
  if (status === "pending") {
    const isHeld = code === "APPROVAL_PENDING";
    return new PendingError(code ?? "CALL_RUNNING", message, details(isHeld ? false : "unknown"));
  }
  if (status === "failed" || status === "unknown") {
    return new ToolFailedError(code ?? "OUTCOME_UNKNOWN", message, details("unknown"));
  }
  return new RefusedError(code ?? "POLICY_DENIED", message, details(false));
}

export function cancelled({ reason: cause }: AbortSignal, details: ErrorDetails): GateError {
  if (details.ran) {
    const message = "The call was cancelled too late: it may run or have run. Check before repeating it.";
    return new ToolFailedError("OUTCOME_UNKNOWN", message, { ...details, cause });
  }
  const message = "The call was cancelled by its caller, and did not run.";
  return new RefusedError("CALL_CANCELLED", message, { ...details, cause });
}
