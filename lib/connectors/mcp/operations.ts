import { isJsonObject, type JsonObject } from "@/lib/json/value";
import type { Delivery, SourceCall } from "../connector";
import { misbehaved } from "../faults";
import { PROTOCOL_META } from "./modern";

/** The MCP request that a call stands for. */
export interface Operation {
  method: string;
  params: JsonObject;
  /** The member of its result that is a list. */
  yields: string;
}

export function toOperation({ offer, arguments: args }: SourceCall): Operation | undefined {
  if (offer.kind !== "resources") {
    const params = { name: offer.name, arguments: args };
    return offer.kind === "tool"
      ? { method: "tools/call", params, yields: "content" }
      : { method: "prompts/get", params, yields: "messages" };
  }
  const { action, uri, cursor } = args;
  const page: JsonObject = cursor === undefined ? {} : { cursor };
  if (action === "list") return { method: "resources/list", params: page, yields: "resources" };
  if (action === "templates") {
    return { method: "resources/templates/list", params: page, yields: "resourceTemplates" };
  }
  if (action !== "read" || typeof uri !== "string") return undefined;
  return { method: "resources/read", params: { uri }, yields: "contents" };
}

/** Checks a result's outer shape, and takes from it what belongs to one revision of the protocol. */
export function toAnswer(raw: JsonObject, { method, yields }: Operation): Delivery {
  const { resultType = "complete", ttlMs: _ttlMs, cacheScope: _cacheScope, _meta, ...result } = raw;
  // Clients take a missing list for an empty one, as when a tool gives only structured content.
  result[yields] ??= [];
  if (resultType !== "complete" || !Array.isArray(result[yields])) {
    return { kind: "lost", fault: misbehaved(`The source's answer is not a result of ${method}.`) };
  }
  if (isJsonObject(_meta)) {
    const kept = Object.entries(_meta).filter(([key]) => !key.startsWith(PROTOCOL_META));
    if (kept.length > 0) result._meta = Object.fromEntries(kept);
  }
  return { kind: "answered", result };
}
