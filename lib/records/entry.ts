import type { ModelDetails } from "./model-details";

export const traceStatuses = [
  "done",
  "failed",
  "denied",
  "pending",
  "running",
  "rejected",
  "expired",
  "cancelled",
  "unknown",
] as const;
export type TraceStatus = (typeof traceStatuses)[number];

export type StepName =
  | "authenticate"
  | "grant"
  | "pin"
  | "schema"
  | "facts"
  | "flow"
  | "decide"
  | "preview"
  | "record"
  | "execute"
  | "ingress"
  | "provider"
  | "inspect";

/** In the order in which they ran. */
export type Steps = { [Name in StepName]?: { outcome: string; micros: number } };

/** What a payload looked like, without any of its values. */
export interface PayloadSummary {
  /** Keyed, so equal payloads can be matched and none can be guessed. */
  digest: string;
  /** Characters of its JSON text. */
  size: number;
  /** The type and size of each declared argument, or of each part of a result. */
  shape: Record<string, string>;
}

/** The start of a payload's JSON text, fully masked. */
export interface Excerpt {
  text: string;
  cut: boolean;
  /** Of arguments: the paths of the values that it does not show as they were. An empty one means that arguments are missing. */
  altered?: string[][];
}

export interface Payload {
  arguments?: Excerpt;
  result?: Excerpt;
}

/** A symbol, so that nothing which writes details as JSON can put a payload in a clear column. */
export const PAYLOAD: unique symbol = Symbol.for("gatehouse.payload");

/** The rows of the defaults table that a call matched. */
export interface FlowDetails {
  concerns: string[];
  /** Those that a rule lifted. */
  overridden?: string[];
  /** The reads that gave cause. One without a trace is a tool's own description. */
  from: { concern: string; traceId?: string; tool: string; source: string }[];
}

/** What was found in a result. */
export interface InspectionDetails {
  /** How many values of each type were hidden from the agent. */
  masked?: Record<string, number>;
  /** How many values of each type reached the model, because its host takes no replacement for the result. */
  exposed?: Record<string, number>;
  /** The kinds of content that could not be read, such as `image`. */
  uninspected?: string[];
  /** The kinds of planted instruction. */
  planted?: string[];
  blockedBy?: string;
}

export interface CallDetails {
  /** Stored beside the record, encrypted. */
  [PAYLOAD]?: Payload;
  /** The interface that the call came through. */
  entry?: string;
  /** The person who tried the call from the console. */
  triedBy?: string;
  effect?: string;
  /** Left out when it is `internal`. */
  zone?: string;
  pin?: string;
  verdict?: string;
  policyVersion?: number;
  /** The outcome of each rule whose scope held the call, by its name. */
  rules?: Record<string, string>;
  shadowRules?: Record<string, string>;
  /** What the verdict would have been with the shadow rules in force, if that differs. */
  shadowVerdict?: string;
  /** The default holds that observe mode did not make. */
  observed?: string[];
  /** Its agent was in observe mode. */
  observing?: true;
  /** An identical call was sent before, and nobody knew whether it happened. */
  followsUnknown?: true;
  /** It was held for the person at the terminal, whose host asked them. */
  askedInTerminal?: true;
  /** Why it was held. */
  reasons?: string[];
  code?: string;
  /** The schema keywords that the arguments failed. */
  failedRules?: string[];
  approvalId?: string;
  /** The standing approval that let it through. The record's actor is who granted that. */
  standingId?: string;
  /** Where a person cast their vote. */
  channel?: string;
  /** How the admin change that ended it was made. */
  via?: string;
  steps?: Steps;
  arguments?: PayloadSummary;
  /** As they were sent to the source, if the gate changed them. */
  sentArguments?: PayloadSummary;
  result?: PayloadSummary;
  flow?: FlowDetails;
  inspection?: InspectionDetails;
  /** How many pseudonyms were replaced by their values. */
  restored?: number;
  /** Set in each record of a call to a model, whose `tool` is `provider/model`. */
  model?: ModelDetails;
}

export type CallEvent =
  | "call.denied"
  | "call.held"
  | "call.joined"
  | "call.edited"
  | "call.voted"
  | "call.escalated"
  | "call.approved"
  | "call.rejected"
  | "call.expired"
  | "call.cancelled"
  | "call.dispatched"
  | "call.settled"
  | "call.collected"
  | "model.started"
  | "model.ended";

/** The columns that tie a record to its call. `tool` is null when the agent named one that does not exist. */
export interface CallIdentity {
  traceId: string;
  agentId: string;
  runId: string;
  tool: string | null;
}

/** What a run is to remember of a result. Times are milliseconds since the epoch. */
export interface StoredRead {
  sourceId: string;
  confidential: boolean;
  opensWindow: boolean;
  overflowed: boolean;
  sealed?: Uint8Array;
  at: number;
  expiresAt: number;
}

/** A row of `clearances`, but for what its record says. */
export interface NewClearance {
  reference: string;
  effect: string;
  zone: string;
  content: string;
  wasHeld: boolean;
  /** In base64. */
  sealedRestorations?: string;
  expiresAt: number;
}

export interface CallEntry extends CallIdentity {
  kind: CallEvent;
  /** Left out by events that do not move the call on. */
  status?: TraceStatus;
  actorId?: string;
  data: CallDetails;
  /** Opens the call's dispatch row in the same commit. Holds the digest of its arguments. */
  opensDispatch?: string;
  /** Removes the call's dispatch row in the same commit. */
  closesDispatch?: boolean;
  /** The same two for a call that its caller runs. */
  opensClearance?: NewClearance;
  closesClearance?: boolean;
  /** Stored in the same commit. */
  read?: StoredRead;
}

type ChangeSubject =
  | "agent"
  | "approval"
  | "capture"
  | "channel"
  | "contract"
  | "drill"
  | "gate"
  | "grant"
  | "limits"
  | "masking"
  | "payload"
  | "policy"
  | "provider"
  | "quotable"
  | "run"
  | "session"
  | "sso"
  | "source"
  | "standing"
  | "team"
  | "tool"
  | "user";

/** These records are kept for good, so `data` names people by id only and holds no secret or free text. */
export interface ChangeEntry {
  kind: `${ChangeSubject}.${string}`;
  actorId?: string;
  agentId?: string;
  runId?: string;
  tool?: string;
  data: object;
}

/** What is appended to the log. It must already be free of payloads. */
export type Entry = CallEntry | ChangeEntry;
