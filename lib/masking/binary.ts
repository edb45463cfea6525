import { isUtf8 } from "node:buffer";
import type { Json, JsonObject } from "@/lib/json/value";

const TEXTUAL =
  /^text\/|^application\/(?:x-)?(?:json|ndjson|jsonl|xml|yaml|toml|csv|sql|javascript|www-form-urlencoded)\b|\+(?:json|xml|yaml)\b|^message\//i;

/** Whether this member of a content block or a resource is the one that holds base64. */
export function isBinary(part: JsonObject, key: string): boolean {
  return key === "blob" || (key === "data" && (part.type === "image" || part.type === "audio"));
}

/** Undefined unless the media type is textual and the bytes are UTF-8. */
export function textInBinary(base64: string, mimeType: Json | undefined): string | undefined {
  if (typeof mimeType !== "string" || !TEXTUAL.test(mimeType)) return undefined;
  const bytes = Buffer.from(base64, "base64");
  // UTF-16 passes for UTF-8, with a zero byte between its letters.
  return isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}
