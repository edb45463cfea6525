import type { Workspace } from "@/lib/facts/coding/workspace";
import type { Json, JsonObject } from "@/lib/json/value";
import type { HostName } from "../wire";

/** One use of a tool, by the name and input that Claude Code would give it. */
export interface ToolUse {
  tool: string;
  input: JsonObject;
  workspace: Workspace;
  /** The same before and after the call. */
  reference: string;
  /** For an MCP tool, if the host says: its server's name, and which settings declare that. */
  server?: { name: string; source?: string };
}

export interface CallEvent {
  kind: "call";
  use: ToolUse;
  /** Whether the host would put a question to a person. */
  canAsk: boolean;
}

export interface ResultEvent {
  kind: "result";
  use: ToolUse;
  /** What the model is about to be shown. */
  output: Json;
  failed: boolean;
  /** What the host lets a hook do about it. */
  remedy: "replace" | "stop" | "none";
}

export interface PromptEvent {
  kind: "prompt";
  text: string;
}

export type HostEvent = CallEvent | ResultEvent | PromptEvent;

/** What the gate has to say about an event. With nothing set, it has no objection. */
export interface Ruling {
  /** Stops the call, the result or the prompt, for this reason. */
  refusal?: string;
  /** The call runs only if the person at the terminal agrees. */
  question?: string;
  /** To run in place of the call's own. */
  input?: JsonObject;
  /** To show in place of the result's own. */
  output?: Json;
  forModel?: string[];
  forUser?: string[];
}

export type Header = (name: string) => string | undefined;

/** Translates one coding agent's hook format. */
export interface Host {
  name: HostName;
  /** Undefined for an event that the gate has no use for. Throws a `GatehouseError` for one that lacks something. */
  read(input: JsonObject, header: Header): HostEvent | undefined;
  /** The host's form of a ruling's `question`, `input` or `output`. */
  change(input: JsonObject, ruling: Ruling): JsonObject;
}
