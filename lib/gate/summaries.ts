import type { Keys } from "@/lib/crypto/keys";
import { canonicalJson } from "@/lib/json/canonical";
import { stringifyJson } from "@/lib/json/stringify";
import { isExactNumber, isJsonObject, type Json, type JsonObject, setMember } from "@/lib/json/value";
import type { PayloadSummary } from "@/lib/records/entry";

const MAX_PARTS = 32;
export const OTHERS = "(others)";
const CONTENT_TYPES = new Set<unknown>(["text", "image", "audio", "resource", "resource_link"]);
const RESULT_MEMBERS = ["structuredContent", "messages", "contents", "resources", "resourceTemplates"];

/** A key can be a personal value too, so only the names that the tool's schema declares are kept. */
export function summarizeArguments(keys: Keys, args: JsonObject, declared?: Set<string>): PayloadSummary {
  const shape: Record<string, string> = {};
  let named = 0;
  let others = 0;
  for (const [name, value] of Object.entries(args)) {
    if (declared?.has(name) && named++ < MAX_PARTS) setMember(shape, name, describe(value));
    else others++;
  }
  if (others > 0) shape[OTHERS] = String(others);
  return summary(keys, canonicalJson(args), shape);
}

export function summarizeResult(keys: Keys, result: JsonObject): PayloadSummary {
  const shape: Record<string, string> = {};
  const blocks = Array.isArray(result.content) ? result.content : [];
  for (const [index, block] of blocks.slice(0, MAX_PARTS).entries())
    shape[`content.${index}`] = describeBlock(block);
  if (blocks.length > MAX_PARTS) shape[OTHERS] = String(blocks.length - MAX_PARTS);

  for (const member of RESULT_MEMBERS) {
    const value = result[member];
    if (value !== undefined) shape[member] = describe(value);
  }
  return summary(keys, stringifyJson(result), shape);
}

function summary(keys: Keys, text: string, shape: Record<string, string>): PayloadSummary {
  return { digest: keys.digest("payload", text), size: text.length, shape };
}

function describe(value: Json): string {
  if (typeof value === "string") return `string(${value.length})`;
  if (Array.isArray(value)) return `array(${value.length})`;
  if (isJsonObject(value)) return `object(${Object.keys(value).length})`;
  if (isExactNumber(value)) return "number";
  return value === null ? "null" : typeof value;
}

function describeBlock(block: Json): string {
  if (!isJsonObject(block) || !CONTENT_TYPES.has(block.type)) return "other";
  const body = block.text ?? block.data;
  return typeof body === "string" ? `${block.type}(${body.length})` : `${block.type}`;
}
