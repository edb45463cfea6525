import { isJsonError, parseJson } from "@/lib/json/parse";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import type { Delivery, SourceFault } from "../connector";
import { misbehaved } from "../faults";
import { Outline } from "./transports/outline";
import type { Frame } from "./transports/transport";

export const METHOD_NOT_FOUND = -32601;

/** The messages in a frame's text: one, or a batch as 2025-03-26 allows. Throws a `JsonError`. */
export function parseMessages(text: string, maxDepth: number): JsonObject[] {
  const parsed = parseJson(text, { maxDepth });
  return (Array.isArray(parsed) ? parsed : [parsed]).filter(isJsonObject);
}

/** The id of the request that an unreadable frame answers, if it is an answer at all. */
export function idAnsweredBy(frame: Frame): Json | undefined {
  const outline = typeof frame === "string" ? new Outline().write(Buffer.from(frame)) : frame;
  try {
    const [message] = parseMessages(outline.toString(), 1);
    return message && isResponse(message) ? message.id : undefined;
  } catch {
    return undefined;
  }
}

/** The version tells a response from a program's JSON log line that happens to have an `id`. */
export function isResponse(message: JsonObject): boolean {
  return (
    message.jsonrpc === "2.0" && message.method === undefined && ("result" in message || "error" in message)
  );
}

export function isTooDeep(error: unknown): boolean {
  return isJsonError(error) && error.reason === "depth";
}

export function unreadableFault(error: unknown, depthLimit: number): SourceFault {
  return misbehaved(
    isTooDeep(error)
      ? `The source's answer is nested deeper than the jsonDepth limit of ${depthLimit} levels.`
      : "The source's answer is not valid JSON.",
  );
}

export function toDelivery({ result, error }: JsonObject): Delivery {
  if (isJsonObject(error) && typeof error.code === "number" && typeof error.message === "string") {
    const { code, message, data } = error;
    return { kind: "refused", error: data === undefined ? { code, message } : { code, message, data } };
  }
  if (isJsonObject(result) && (error ?? null) === null) return { kind: "answered", result };
  return { kind: "lost", fault: misbehaved("The source's answer is neither a result nor a JSON-RPC error.") };
}
