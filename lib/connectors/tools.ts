import type { Effect } from "@/lib/db/generated/enums";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import type { Delivery, Offer } from "./connector";

// For sources that are not MCP servers, whose tools and results Gatehouse makes itself.

/** The effect becomes the tool's annotations, so it is pinned with the rest and an admin can overrule it. */
export function toolOffer(tool: {
  name: string;
  description: string;
  effect: Effect;
  inputSchema: JsonObject;
}): Offer {
  const { effect, ...definition } = tool;
  const annotations = { readOnlyHint: effect === "read", destructiveHint: effect === "destructive" };
  return { kind: "tool", name: tool.name, definition: { ...definition, annotations } };
}

export function objectSchema(properties: JsonObject, required: string[] = []): JsonObject {
  return { type: "object", properties, required, additionalProperties: false };
}

export function textAnswer(text: string): Delivery & { kind: "answered" } {
  return { kind: "answered", result: { content: [{ type: "text", text }] } };
}

/** The same data twice, as MCP asks: structured for programs, and as text for models. */
export function dataAnswer(data: JsonObject): Delivery & { kind: "answered" } {
  return {
    kind: "answered",
    result: { content: [{ type: "text", text: stringifyJson(data) }], structuredContent: data },
  };
}

/** A failure that the agent can act on. Like the gate's own refusals, it starts with a stable code. */
export function errorAnswer(code: string, message: string): Delivery & { kind: "answered" } {
  return {
    kind: "answered",
    result: { content: [{ type: "text", text: `${code}: ${message}` }], isError: true },
  };
}
