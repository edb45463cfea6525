import { INTERNAL_ERROR, INVALID_PARAMS } from "@modelcontextprotocol/server";
import type { GatehouseError } from "@/lib/core/errors";
import type { Outcome } from "@/lib/gate/call";
import { WAIT_TOOL } from "@/lib/gate/wait-tool";
import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type JsonObject } from "@/lib/json/value";
import type { Exchange } from "./exchange";
import { needsWrapping } from "./portable-schemas";
import { type RpcError, toRpcError } from "./rpc";

const CALLERS_FAULTS = ["TOOL_NOT_GRANTED", "ARGUMENTS_INVALID"];

export function presentToolOutcome(exchange: Exchange, outcome: Outcome): void {
  const answer = toolAnswerOf(exchange, outcome);
  if ("error" in answer) exchange.fail(answer.error);
  else exchange.succeed(answer.result);
}

/** The gate's own answers are results, not errors, because clients show only results to the model. */
export function toolAnswerOf(
  exchange: Exchange,
  outcome: Outcome,
): { result: JsonObject } | { error: RpcError } {
  if (outcome.result) return { result: toToolResult(exchange, outcome.result) };
  if (outcome.error || outcome.code === "TOOL_NOT_GRANTED") return { error: errorOf(outcome) };
  return { result: refusalResult(describe(outcome, "tool")) };
}

export function presentPrompt(exchange: Exchange, outcome: Outcome): void {
  if (outcome.result) exchange.succeed(outcome.result);
  else exchange.fail(errorOf(outcome));
}

/** For a call that the gate could not judge: past a limit, without its database, or with a bad id to wait for. */
export function presentFailure(exchange: Exchange, failure: GatehouseError): void {
  const error = toRpcError(failure);
  if (exchange.request.method === "tools/call") exchange.succeed(refusalResult(error.message));
  else exchange.fail(error);
}

/** The source's own error, or else the gate's answer as one. */
export function errorOf(outcome: Outcome): RpcError {
  const code = CALLERS_FAULTS.includes(outcome.code ?? "") ? INVALID_PARAMS : INTERNAL_ERROR;
  return outcome.error ?? { code, message: describe(outcome, "other") };
}

function describe({ id, status, code, message, approvalId }: Outcome, kind: "tool" | "other"): string {
  const verdict = `${code ?? "RESULT_UNAVAILABLE"}: ${message ?? `The call ended as ${status}.`}`;
  const ids = approvalId ? `Call id: ${id}. Approval id: ${approvalId}.` : `Call id: ${id}.`;
  if (status !== "pending" || !approvalId) return `${verdict} ${ids}`;

  const ways = kind === "tool" ? `call ${WAIT_TOOL} with {"id":"${id}"}, or repeat` : "repeat";
  return `${verdict} ${ids} To get its result, ${ways} the identical call. It will not run twice.`;
}

/** It has no `structuredContent`, which clients would check against the tool's output schema. */
function refusalResult(text: string): JsonObject {
  return { content: [{ type: "text", text }], isError: true };
}

function toToolResult({ client, caller, request }: Exchange, result: JsonObject): JsonObject {
  // The wait tool can also collect a prompt or a resource.
  if (!Array.isArray(result.content)) return { content: [{ type: "text", text: stringifyJson(result) }] };

  const { structuredContent, content } = result;
  if (client.era === "modern" || structuredContent === undefined) return result;
  const schema = caller.snapshot.toolsByName.tool.get(String(request.params.name))?.pinned?.definition
    .outputSchema;
  const isWrapped = isJsonObject(schema) && needsWrapping(schema);
  if (!isWrapped && isJsonObject(structuredContent)) return result;
  // Some servers write null for a member that they leave out.
  if (!isWrapped && structuredContent === null) {
    const { structuredContent: _, ...rest } = result;
    return rest;
  }

  // Legacy clients take only an object, and many read only the text.
  const text = { type: "text", text: stringifyJson(structuredContent) };
  return {
    ...result,
    content: content.length > 0 ? content : [text],
    structuredContent: { result: structuredContent },
  };
}
