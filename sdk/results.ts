import { stringifyJson } from "@/lib/json/stringify";
import { type ExactNumber, isJsonObject, type JsonObject, objectOr } from "@/lib/json/value";
import { hasToJson } from "@/lib/json/writer";

/** A value after it has been written as JSON and read again. */
export type AsJson<Value> = unknown extends Value
  ? Value
  : Value extends { toJSON(): infer Written }
    ? Written
    : Value extends bigint
      ? number | ExactNumber
      : Value extends object
        ? { [Key in keyof Value]: AsJson<Value[Key]> }
        : Value;

/** A value as an MCP tool result, and the way to take its like out of the inspected one. */
export interface Packed {
  result: object;
  unpack(inspected: JsonObject): unknown;
}

export function pack(value: unknown): Packed {
  if (value === undefined) return { result: { content: [] }, unpack: () => undefined };
  if (typeof value === "string") return { result: textResult(value), unpack: textOf };
  if (isJsonObject(value) && !hasToJson(value)) {
    return { result: { content: [], structuredContent: value }, unpack: (shown) => shown.structuredContent };
  }
  // Structured content has to be an object.
  return {
    result: { content: [], structuredContent: { result: value } },
    unpack: (shown) => objectOr(shown.structuredContent).result,
  };
}

export function errorResult(text: string): object {
  return { ...textResult(text), isError: true };
}

function textResult(text: string): object {
  return { content: [{ type: "text", text }] };
}

/** A result as one text. What is not text is only named. */
export function textOf({ content, structuredContent }: JsonObject): string {
  const blocks = Array.isArray(content) ? content.map(objectOr) : [];
  if (blocks.length === 0) return structuredContent ? stringifyJson(structuredContent) : "";
  return blocks
    .map((block) => block.text ?? objectOr(block.resource).text ?? block.uri ?? `[${block.type} left out]`)
    .join("\n");
}
