import type { JsonObject } from "@/lib/json/value";
import { type Clearance, inspectedResultSchema, judgementSchema } from "@/lib/wire/client-calls";
import type { Connection } from "./connection";
import { definitionOf, describeIssues, type ToolOptions } from "./definition";
import {
  cancelled,
  errorFor,
  type GateError,
  RefusedError,
  ResultWithheldError,
  ToolFailedError,
} from "./errors";
import type { GatedTool, Invocation, UseOptions } from "./gated-tool";
import type { Registry } from "./registry";
import { type AsJson, errorResult, pack, textOf } from "./results";
import { waitOut } from "./waiting";

/** Calling it resolves with the inspected result. `invoke` also gives the notices and the call's id. */
export interface LocalTool<Input, Value> extends GatedTool<Input, Value> {
  (input: Input, options?: UseOptions): Promise<Value>;
}

/** After one of these the catalog may have changed, so the tool is offered again. */
const STALE_REGISTRATION = ["TOOL_NOT_GRANTED", "TOOL_QUARANTINED", "TOOL_CHANGED"];

export function localTool<Input, Arguments, Result>(
  ownConnection: Connection,
  registry: Registry,
  tool: ToolOptions<Input, Arguments, Result>,
): LocalTool<Input, AsJson<Result>> {
  const definition = definitionOf(tool);
  const { name, description, inputSchema } = definition;
  registry.add(definition);

  async function invoke(input: Input, options: UseOptions = {}): Promise<Invocation<AsJson<Result>>> {
    const connection = ownConnection.within(options.run);
    const { exposedName, pin, state } = await registry.find(definition);
    const judgement = await judge(connection, { tool: exposedName, pin, arguments: input }, options);
    if (judgement.status !== "cleared") {
      if (STALE_REGISTRATION.includes(judgement.code ?? "")) registry.forget();
      if (judgement.code === "TOOL_NOT_GRANTED" && state === "quarantined") {
        const message =
          "This tool is new, so the call did not run. An admin has to review and grant it in Gatehouse.";
        throw new RefusedError(judgement.code, message, { ran: false, callId: judgement.id });
      }
      // Whatever the gate knows of an identical call, this one's function was not run.
      throw errorFor(judgement, false);
    }
    const call = { connection, tool: exposedName, clearance: judgement };
    return runCleared(call, tool, options);
  }

  const call = async (input: Input, options?: UseOptions) => (await invoke(input, options)).value;
  Object.defineProperty(call, "name", { value: name });
  return Object.assign(call, { description, inputSchema, invoke });
}

/** The first request does not wait, so that a hold is announced at once. Each identical one joins that hold. */
async function judge(connection: Connection, call: object, options: UseOptions) {
  const ask = (waitSeconds: number) =>
    connection.send("/client-calls", {
      body: { ...call, waitSeconds },
      answer: judgementSchema,
      signal: options.signal,
      slow: waitSeconds > 0,
      retried: waitSeconds > 0,
    });
  return waitOut(connection, { first: await ask(0), poll: ask, runsAtGate: false }, options);
}

interface ClearedCall {
  connection: Connection;
  tool: string;
  clearance: Clearance;
}

async function runCleared<Input, Arguments, Result>(
  call: ClearedCall,
  tool: ToolOptions<Input, Arguments, Result>,
  { run, signal }: UseOptions,
): Promise<Invocation<AsJson<Result>>> {
  const { id: callId, approvalId, arguments: approved } = call.clearance;
  const ids = { callId, approvalId };
  let started = false;
  let value: Result;
  try {
    const parsed = await tool.input["~standard"].validate(approved);
    if (parsed.issues) throw new Error(describeIssues(parsed.issues));
    signal?.throwIfAborted();
    started = true;
    value = await tool.run(parsed.value, { ...ids, run, signal });
  } catch (error) {
    const text = error instanceof Error ? error.message : String(error);
    if (!started) throw await reportUnstarted(call, text, signal);
    // The error itself is not passed on, even as a cause: frameworks show causes to the model.
    const { result, notices } = await report(call, errorResult(text));
    throw new ToolFailedError("TOOL_ERROR", [textOf(result), ...notices].join("\n"), { ...ids, ran: true });
  }

  const packed = pack(value);
  const { result, notices } = await report(call, packed.result);
  return { ...ids, value: packed.unpack(result) as AsJson<Result>, notices };
}

/** A refinement that JSON Schema cannot state, or an abort, may stop a call that the gate has cleared. */
async function reportUnstarted(call: ClearedCall, why: string, signal?: AbortSignal): Promise<GateError> {
  const ids = { callId: call.clearance.id, approvalId: call.clearance.approvalId };
  const said = await report(call, errorResult(`The call did not run. ${why}`)).then(
    ({ result }) => textOf(result),
    () => "The call did not run.",
  );
  if (signal?.aborted) return cancelled(signal, { ...ids, ran: false });
  return new RefusedError("ARGUMENTS_INVALID", said, { ...ids, ran: false });
}

/** Takes no signal: what has run is recorded, whether or not anyone still wants its result. */
async function report(
  { connection, tool, clearance }: ClearedCall,
  raw: object,
): Promise<{ result: JsonObject; notices: string[] }> {
  const { id, approvalId } = clearance;
  const details = { callId: id, approvalId, ran: true };
  const body = { id, tool, arguments: clearance.arguments, result: raw };
  const uninspected = (why: string, cause?: GateError) => {
    const message = `The call ran, but its result could not be inspected (${why}), and is withheld. Do not repeat a change.`;
    return new ResultWithheldError("RESULT_UNINSPECTED", message, { ...details, cause });
  };

  const answer = await connection
    .send("/client-results", { body, answer: inspectedResultSchema, retried: true })
    .catch((cause: GateError) => {
      throw uninspected(cause.code, cause);
    });
  const { result, notices, code, message = "" } = answer;
  if (code === "RESULT_BLOCKED") throw new ResultWithheldError(code, message, details);
  if (!result) throw uninspected(code ?? "no result");
  // Without the clearance, the gate does not know which values stood behind pseudonyms, and cannot hide them again.
  if (answer.id !== id) throw uninspected("the gate had already closed the call");
  return { result, notices: [...new Set([...clearance.notices, ...notices])] };
}
