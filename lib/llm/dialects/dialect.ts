import type { ProviderApi } from "@/lib/db/generated/enums";
import type { Json, JsonObject } from "@/lib/json/value";

/** Where a text stands in a request or reply, so that it can be replaced and everything around it kept. */
export interface Place {
  holder: JsonObject;
  key: string;
}

/** A call in a request's history or in a reply, whatever form its API gives it. */
export interface ToolCall {
  id: string;
  name: string;
  /** Undefined if they are not a JSON object. */
  read(): JsonObject | undefined;
  write(args: JsonObject): void;
  /** Set where the API spells the arguments as one text. */
  spelled?: Place;
}

export interface ToolResult {
  /** The id of its call. */
  id: string;
  texts: Place[];
  isError: boolean;
}

export type Speaker = "system" | "user" | "assistant";

export type Part =
  | { kind: Speaker; place: Place; isAside?: true }
  | { kind: "call"; call: ToolCall }
  | { kind: "result"; result: ToolResult };

/** What the pipeline needs to know of a request. */
export interface Conversation {
  /** In the order in which the model reads them. */
  parts: Part[];
  /** As MCP tool definitions. */
  tools: JsonObject[];
  /** The JSON Schema that the request itself sets for the reply. */
  schema?: Json | "any object";
  mostOutputTokens?: number;
}

export interface TextStream {
  push(chunk: string): string;
  end(): string;
}

/** What a dialect passes each piece of a reply through. */
export interface ReplyGuard {
  text(text: string): string;
  /** For the text that answers the request, which under a contract is guarded later, as JSON. */
  answer(text: string): string;
  stream(): TextStream;
  /** Makes reasoning that the provider needs back into a text that only the gate can read. */
  seal(reasoning: Json): string;
  /** Counts reasoning that was removed. */
  sawReasoning(): void;
}

/** Undefined for a text that the gate did not seal. */
export type Unseal = (text: Json | undefined) => Json | undefined;

/** One of a reply's alternatives, with its text guarded and its calls still to be judged. */
export interface Draft {
  answer: string;
  /** Replaces all of its answer. */
  reword(answer: string): void;
  calls: ToolCall[];
  /** The model declined to answer. */
  refused: boolean;
  /** Takes calls out of the reply, and puts the notice there. Under a contract it is no answer, but a refusal. */
  withhold(calls: ToolCall[], notice: string, asRefusal: boolean): void;
  /** A history that the provider keeps still has a withheld call, and needs this as its result. */
  standIn?(call: ToolCall, notice: string): JsonObject;
}

export interface Usage {
  input: number;
  output: number;
  /** The part of `input` that the provider read from its cache. */
  cached?: number;
}

export type Emit = (event: JsonObject) => void;

/** Guards one streamed reply. Text goes on at once; calls wait for the end. */
export interface Relay {
  push(event: JsonObject): void;
  /** As far as the provider has said. */
  usage(): Usage | undefined;
  /** Undefined if the stream broke off. `isDone` if the provider closed it with `[DONE]`. */
  end(isDone: boolean): Ending | undefined;
}

export interface Ending {
  drafts: Draft[];
  /** The object that closes the reply. */
  summary: JsonObject;
  /** Emits the calls that are left, and the closing events. */
  finish(): void;
}

export interface Failure {
  status: number;
  code: string;
  message: string;
}

/** For an API whose provider can keep the history itself. */
export interface Threads {
  /** The stored history that a request continues. */
  continued(request: JsonObject): string | undefined;
  /** The one that a reply becomes part of. */
  extended(request: JsonObject, reply: JsonObject): string | undefined;
  /** Each reply to this request is added to the very history that it continues. */
  growsInPlace(request: JsonObject): boolean;
  prepend(request: JsonObject, items: Json[]): void;
}

/** All that differs between the APIs. Its functions change the objects that they are given. */
export interface Dialect {
  name: "chat" | "responses" | "messages";
  /** Whose rules for structured output it follows. */
  api: ProviderApi;
  /** Below the provider's base URL. */
  path: string;

  /** Throws a `GatehouseError` for a request that is malformed or could go round the gate. */
  read(request: JsonObject, unseal: Unseal): Conversation;
  /** Asks for the provider's own structured output. */
  constrain(request: JsonObject, format: { name: string; schema: Json }): void;
  /** Adds to the end of the system prompt. */
  instruct(request: JsonObject, instruction: string): void;
  /** A copy of the request that asks for token counts in its stream, if the API leaves them out otherwise. */
  withUsage?(request: JsonObject): JsonObject;
  /** A copy of the request that ends with these words from the user. */
  withNote(request: JsonObject, note: string): JsonObject;
  threads?: Threads;

  /** Undefined if this is no reply of the API. */
  guardWhole(reply: JsonObject, guard: ReplyGuard): Draft[] | undefined;
  usageOf(reply: JsonObject): Usage | undefined;
  relay(request: JsonObject, guard: ReplyGuard, emit: Emit): Relay;
  /** Streams a whole reply that is already guarded. */
  replay(request: JsonObject, reply: JsonObject, emit: Emit): void;

  frame(event: JsonObject): string;
  /** What follows the last event of a stream. */
  closing: string;
  errorBody(failure: Failure): JsonObject;
  /** An error in the middle of a stream. */
  errorFrame(body: JsonObject): string;
}
