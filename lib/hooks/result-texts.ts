import { isJsonObject, type Json, type JsonObject, mapMembers } from "@/lib/json/value";

/** Whatever these hold is text for the model, however short. */
const PROSE_KEYS = new Set(["stdout", "stderr", "content", "text", "result", "output", "error", "message"]);
/** A word such as `completed` or `image/png`, which the host may check against a list. */
const KEYWORD = /^[a-z][a-z_/-]{0,23}$/;
const HOSTS_OWN_KEY = /(?:Id|Hash|_use_id|Model)$/;

export interface Rewriter {
  text(text: string, key: string): string;
  /** Gets base64. */
  binary(data: string): string;
}

/**
 * Passes each text of a host's result through `rewrite`, and keeps everything that makes its shape: hosts silently
 * use the original in place of a replacement that does not fit their schema.
 */
export function rewriteTexts(value: Json, rewrite: Rewriter, key = "content", owner: JsonObject = {}): Json {
  if (Array.isArray(value)) return value.map((item) => rewriteTexts(item, rewrite, key));
  if (isJsonObject(value))
    return mapMembers(value, (member, name) => rewriteTexts(member, rewrite, name, value));
  if (typeof value !== "string" || value === "") return value;

  if (isBinary(value, key, owner)) return rewrite.binary(value);
  const isShape = !PROSE_KEYS.has(key) && (KEYWORD.test(value) || (HOSTS_OWN_KEY.test(key) && isId(value)));
  return isShape ? value : rewrite.text(value, key);
}

const isId = (text: string) => /^[\w.[\]-]{1,64}$/.test(text);

function isBinary(text: string, key: string, { type, isImage }: JsonObject): boolean {
  const isNamedSo =
    key === "base64" ||
    key === "image_data" ||
    (key === "data" && (type === "base64" || type === "image" || type === "audio")) ||
    (key === "stdout" && isImage === true);
  return isNamedSo && !/[^\w+/=:;,\r\n-]/.test(text);
}
