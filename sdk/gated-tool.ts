import type { JsonObject } from "@/lib/json/value";
import type { WaitOptions } from "./waiting";

/** The calls made for one end user. Flow state, held calls and results are bound to it. */
export interface Run {
  token: string;
  subject?: string;
  /** When its token ends, in ISO 8601. */
  expiresAt?: string;
}

export interface UseOptions extends WaitOptions {
  /** Without it, the call belongs to the run of the client's own token. */
  run?: Run;
}

export interface Invocation<Value> {
  /** Also the id of its trace. */
  callId: string;
  value: Value;
  /** What a model should read beside the value: that a person edited the call, or that the result gives orders. */
  notices: string[];
  approvalId?: string;
}

/** A local function or one of the gate's own tools, as the adapters take it. */
export interface GatedTool<Input = never, Value = unknown> {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: JsonObject;
  /** Rejects with a `GateError`. */
  invoke(input: Input, options?: UseOptions): Promise<Invocation<Value>>;
}

/** What a model is given: the bare value, unless there are notices to go with it. */
export function outputOf({ value = null, notices }: Invocation<unknown>): unknown {
  return notices.length > 0 ? { result: value, notices } : value;
}

/** A model tells tools apart by name alone, so a second of one name would silently replace the first. */
export function refuseTwins(tools: readonly { name: string }[]): void {
  const names = new Set<string>();
  for (const { name } of tools) {
    if (names.has(name)) throw new TypeError(`Two tools are named ${name}.`);
    names.add(name);
  }
}
