import { GatehouseError } from "@/lib/core/errors";
import { tryParseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { ModelFailure } from "../failure";
import type { Part, Place, Speaker, ToolCall } from "./dialect";

/** The members of content that a model reads as text, in any of the APIs. */
const TEXT_KEYS = new Set([
  "text",
  "content",
  "refusal",
  "title",
  "context",
  "source",
  "filename",
  "citations",
  "cited_text",
  "document_title",
  "output",
  "stdout",
  "stderr",
]);

/** Client libraries leave these in a history. They repeat a reply with its values restored, and no model reads them. */
const COPIES = new Set(["parsed", "parsed_output", "tool_calls"]);

export function malformed(field: string, advice: string): GatehouseError {
  return new GatehouseError("INVALID_REQUEST", `\`${field}\` ${advice}.`);
}

export function hostedTool(field: string): ModelFailure {
  return new ModelFailure(
    400,
    "HOSTED_TOOL_REFUSED",
    `\`${field}\` has the provider run a tool, which the gate could not judge first. No setting allows that. Remove it, and in its place declare a function that the application runs, or have an admin add the tool to Gatehouse as a source.`,
  );
}

/** Refuses the first of these fields that the request uses. */
export function refuseFields(request: JsonObject, fields: string[], refusal: (field: string) => Error): void {
  for (const field of fields) {
    const value = request[field];
    if (value && !(Array.isArray(value) && value.length === 0)) throw refusal(field);
  }
}

export function otherModels(field: string): GatehouseError {
  return malformed(field, "lets another model answer than the one that the gate checked. Remove it");
}

/** A list that the client sent. Absent counts as empty. */
export function listIn(value: Json | undefined, field: string): JsonObject[] {
  if (value === undefined || value === null) return [];
  if (!Array.isArray(value) || !value.every(isJsonObject))
    throw malformed(field, "must be a list of objects");
  return value;
}

export function messagesIn(request: JsonObject): JsonObject[] {
  const messages = listIn(request.messages, "messages");
  if (messages.length === 0) throw malformed("messages", "must hold at least one message");
  return messages;
}

/** The objects of a list that a provider sent. */
export function objectsIn(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.filter(isJsonObject) : [];
}

export const textOr = (value: Json | undefined, fallback = "") =>
  typeof value === "string" ? value : fallback;
export const numberIn = (value: Json | undefined) =>
  typeof value === "number" && value >= 0 ? value : undefined;
export const textAt = ({ holder, key }: Place) => textOr(holder[key]);

export function speakerOf(message: JsonObject, field: string): Speaker {
  const { role } = message;
  if (role === "user" || role === "assistant") return role;
  if (role === "system" || role === "developer") return "system";
  throw malformed(`${field}.role`, "is not a role of this API");
}

/** Every text under one member: a string, or content blocks at any depth. */
export function placesIn(holder: JsonObject, key: string, places: Place[] = []): Place[] {
  const value = holder[key];
  if (typeof value === "string") places.push({ holder, key });
  else if (isJsonObject(value)) placesInBlock(value, places);
  else if (Array.isArray(value)) {
    for (const [index, block] of value.entries()) {
      if (isJsonObject(block)) placesInBlock(block, places);
      else if (typeof block === "string") places.push({ holder: value as never, key: String(index) });
    }
  }
  return places;
}

/** The same for a member that must be a text or a list of blocks. A lenient provider would read anything else as JSON. */
export function contentIn(holder: JsonObject, key: string, field: string): Place[] {
  const content = holder[key] ?? "";
  if (typeof content === "string" || Array.isArray(content)) return placesIn(holder, key);
  throw malformed(`${field}.${key}`, "must be a text or a list of content blocks");
}

export function placesInBlock(block: JsonObject, places: Place[] = []): Place[] {
  for (const key in block) {
    if (TEXT_KEYS.has(key) || (key === "data" && block.type === "text")) placesIn(block, key, places);
    else if (COPIES.has(key)) delete block[key];
  }
  return places;
}

export function addTexts(parts: Part[], kind: Speaker, places: Place[]): void {
  for (const place of places) parts.push({ kind, place });
}

/** Adds what a request says of its user beside the conversation. It is guarded like their words. */
export function addAside(parts: Part[], holder: JsonObject, key: string): void {
  if (!holder[key]) return;
  for (const place of placesIn(holder, key)) parts.push({ kind: "user", place, isAside: true });
}

const USER_IDS = ["user", "safety_identifier", "prompt_cache_key"];

/** Applications often name their user to the provider by an e-mail address. */
export function addUserIds(parts: Part[], request: JsonObject): void {
  for (const key of USER_IDS) addAside(parts, request, key);
  const { metadata } = request;
  if (isJsonObject(metadata)) for (const key in metadata) addAside(parts, metadata, key);
}

/** Appends to a member that is a text or a list of text blocks. */
export function appendText(holder: JsonObject, key: string, text: string): void {
  const before = holder[key];
  holder[key] = Array.isArray(before)
    ? [...before, { type: "text", text }]
    : typeof before === "string" && before
      ? `${before}\n\n${text}`
      : text;
}

/** A call whose arguments are JSON text. */
export function spelledCall(id: string, name: string, spelled: Place): ToolCall {
  // The official client's copy, which would be neither guarded nor judged.
  delete spelled.holder.parsed_arguments;
  return {
    id,
    name,
    spelled,
    read() {
      const value = spelled.holder[spelled.key] ?? "";
      const parsed = typeof value === "string" ? tryParseJson(value.trim() || "{}") : value;
      return isJsonObject(parsed) ? parsed : undefined;
    },
    write(args) {
      spelled.holder[spelled.key] = stringifyJson(args);
    },
  };
}

/** A call whose arguments are one member of an item. */
export function objectCall(id: string, name: string, holder: JsonObject, key: string): ToolCall {
  return {
    id,
    name,
    read: () => (isJsonObject(holder[key]) ? holder[key] : undefined),
    write(args) {
      holder[key] = args;
    },
  };
}

/** A call whose arguments are some members of the item itself. */
export function flatCall(id: string, name: string, holder: JsonObject, keys: string[]): ToolCall {
  return {
    id,
    name,
    read: () => Object.fromEntries(Object.entries(holder).filter(([key]) => keys.includes(key))),
    write(args) {
      for (const key of keys) {
        if (args[key] === undefined) delete holder[key];
        else holder[key] = args[key];
      }
    },
  };
}

export function toolDefinition(name: Json | undefined, description?: Json, schema?: Json): JsonObject {
  if (typeof name !== "string" || name === "") throw malformed("tools", "holds a tool without a name");
  return { name, ...(description ? { description } : {}), inputSchema: schema ?? { type: "object" } };
}

/** A tool that takes free text. */
export function customTool(name: Json | undefined, description: Json | undefined): JsonObject {
  const schema = { type: "object", properties: { input: { type: "string" } }, required: ["input"] };
  return toolDefinition(name, description, schema);
}

/** A tool whose arguments the API defines. `kinds` says which of them hold commands or paths. */
export function builtInTool(name: Json | undefined, type: string, kinds: Record<string, string> = {}) {
  const properties = Object.fromEntries(Object.keys(kinds).map((argument) => [argument, {}]));
  const definition = toolDefinition(name, `The model API's own tool \`${type}\`.`, {
    type: "object",
    properties,
  });
  return { ...definition, annotations: { "gatehouse/arguments": kinds } };
}
