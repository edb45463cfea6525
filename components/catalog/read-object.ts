import { isJsonError, parseJson } from "@/lib/json/parse";
import { isJsonObject, type JsonObject } from "@/lib/json/value";

/** Reads a JSON object that a person has typed, keeping its numbers exact. A blank is an empty one. */
export function readObject(
  text: string,
): { value: JsonObject; fault?: never } | { value?: never; fault: string } {
  try {
    const value = parseJson(text.trim() ? text : "{}");
    return isJsonObject(value) ? { value } : { fault: "This must be a JSON object." };
  } catch (error) {
    if (isJsonError(error)) return { fault: error.message };
    throw error;
  }
}
