import type { Clock } from "@/lib/core/clock";
import type { Limits } from "@/lib/core/limits";
import type { Content, Effect } from "@/lib/db/generated/enums";
import type { Json, JsonObject } from "@/lib/json/value";
import type { Passage } from "@/lib/masking/passages";
import type { Receipts } from "@/lib/receipts/sign";
import type { Preview } from "./preview";

/**
 * Everything that an agent can ask of a source is an offer, so that one pipeline serves them all.
 * - `tool`: `definition` is an MCP tool definition.
 * - `prompt`: `definition` is an MCP prompt definition, and a call's arguments are the prompt's.
 * - `resources`: one offer stands for all of a source's resources. A call's arguments are
 *   `{ action: "list" | "templates" | "read", uri?, cursor? }`.
 */
export interface Offer {
  kind: OfferKind;
  name: string;
  definition: JsonObject;
  /** Why it cannot be served, for an admin to read, where the connector already knows. */
  withheld?: string;
}

export type OfferKind = "tool" | "prompt" | "resources";

/** Why a source could not be reached or understood. `message` is Gatehouse's own words, safe to store and show. */
export interface SourceFault {
  code:
    | "SOURCE_UNAVAILABLE"
    | "SOURCE_TIMEOUT"
    | "SOURCE_MISBEHAVED"
    | "RESULT_TOO_LARGE"
    | "CALL_CANCELLED"
    | "ACCOUNT_NOT_CONNECTED"
    | "TOKEN_REFUSED";
  message: string;
}

/** How `connect` and `list` fail. Recognise it with `faultOf`. */
export class SourceError extends Error {
  override readonly name = "SourceError";
  readonly fault: SourceFault;

  constructor(code: SourceFault["code"], message: string) {
    super(message);
    this.fault = { code, message };
  }
}

export function isSourceError(error: unknown): error is SourceError {
  return error instanceof Error && error.name === "SourceError";
}

/** Any other error may quote a credential or a payload, so its message is dropped. */
export function faultOf(error: unknown): SourceFault {
  return isSourceError(error)
    ? error.fault
    : { code: "SOURCE_UNAVAILABLE", message: "The source failed in an unexpected way." };
}

/** A source's own JSON-RPC error, which reaches the agent unchanged. */
export interface SourceRefusal {
  code: number;
  message: string;
  data?: Json;
}

/** For a result made of rows: the table and column that each of its fields was read from, where the source knows. */
export type ColumnOrigins = Record<string, { schema: string; table: string; column: string }>;

/** For a result that quotes parts of files, which cannot be masked without what surrounds them. */
export interface Quotes {
  passages: Passage[];
  /** The result, with these texts in place of the parts of all the passages. */
  resultWith(parts: string[]): JsonObject;
}

export type Delivery =
  /** `result` is the MCP result for the offer's kind, without what belongs to one protocol revision. */
  | { kind: "answered"; result: JsonObject; origins?: ColumnOrigins; quotes?: Quotes }
  | { kind: "refused"; error: SourceRefusal }
  /** The source certainly did not act on it. */
  | { kind: "not_sent"; fault: SourceFault }
  /** The call would no longer do what its `guard` describes, and nothing was changed. */
  | { kind: "effect_changed" }
  /** The source may have acted on it. */
  | { kind: "lost"; fault: SourceFault };

/** Requests that a source puts to the caller, such as `elicitation/create`, under keys of the source's choice. */
export type Questions = Record<string, { method: string; params?: JsonObject }>;

/** The part of an `AbortSignal` that a call needs. A real one is too costly to make for every call. */
export interface CancelSignal {
  readonly aborted: boolean;
  addEventListener(type: "abort", listener: () => void): void;
  removeEventListener(type: "abort", listener: () => void): void;
}

/** The way back to whoever made a call. A caller leaves out what it cannot do. */
export interface CallerChannel {
  /** Aborts when the caller cancels. */
  signal?: CancelSignal;
  /** Receives the params of `notifications/progress`, without the token. */
  onProgress?(progress: JsonObject): void;
  /** Receives the params of `notifications/message`. */
  onLog?(message: JsonObject): void;
  /** The MCP client capabilities that `ask` can serve. */
  capabilities?: JsonObject;
  /** Resolves with a result under each question's key. Rejects if the caller cannot or will not answer. */
  ask?(questions: Questions): Promise<JsonObject>;
}

export interface ProposedCall {
  offer: Offer;
  arguments: JsonObject;
  content: Content;
}

export interface SourceCall extends ProposedCall {
  /** What the call was judged as. It must do no more than that, even if the source has changed since. */
  effect: Effect;
  /** The same for every sending of one call, for sources that can tell repeats. */
  idempotencyKey: string;
  /** Calls of different runs must never see each other's questions or logs. */
  runId: string;
  channel: CallerChannel;
  /** The W3C trace context. Its ids are the caller's choice, so only an internal source gets it. */
  traceparent?: string;
  /** For an approved call. Each request that is sent for it carries one. */
  receipts?: Receipts;
  /** From the preview that was approved. The call takes effect only if it still matches. */
  guard?: JsonObject;
}

/** One life of a link to a source. It never reconnects: its owner opens another and checks the pins again. */
export interface Connection {
  /** Asks the source what it offers now, through every page. */
  list(): Promise<Offer[]>;
  /** Never rejects, never sends twice, and ends within `callSeconds` of the last progress. */
  call(call: SourceCall): Promise<Delivery>;
  /** What a valid call would do, where that depends on the source's state. Changes nothing, and never rejects. */
  effectOf?(call: ProposedCall): Promise<Effect | undefined>;
  /** Shows a valid call's real effect. Changes nothing, and stops working within `PREVIEW_SECONDS`. */
  preview?(call: ProposedCall): Promise<Preview>;
  /** Tests the link more deeply than listing does. Resolves with warnings for an admin, or rejects with a `SourceError`. */
  diagnose?(): Promise<string[]>;
  /** For a source whose offers cannot depend on who asks: a connection to the same ones with another host's account. */
  sibling?(host: ConnectionHost): Connection;
  /** Ends calls in flight as lost, and resolves when nothing that it started is left running. */
  close(): Promise<void>;
}

export interface AccountCredentials {
  accessToken: string;
  /** What goes with it, and must be hidden as well. */
  otherSecrets: string[];
}

/** An account that a person has connected by OAuth. */
export interface Account {
  /** Renews them if need be. */
  credentials(): Promise<AccountCredentials>;
  /** The source answered 401 to this access token. */
  discard(refused: string | undefined): void;
}

export interface ConnectionHost {
  clock: Clock;
  limits(): Limits;
  /** Aborts when the connection is no longer wanted, so that a slow `connect` can give up early. */
  unwanted?: AbortSignal;
  /** The one account that the connection acts as, if the source takes accounts and has one. */
  account?: Account;
  /** The connection has obtained a credential, which must be kept out of what agents receive. */
  onCredential(secret: string): void;
  /** The source says that its offers have changed. */
  onOffersChanged(): void;
  /**
   * The connection takes no more calls; those in flight end by themselves. Called at most once, before any call
   * reports the cause, and never after `close`. No fault is given when a healthy source has only ended the session.
   */
  onEnded(fault?: SourceFault): void;
}
