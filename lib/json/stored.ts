import { parseJson } from "./parse";

/** Reads back JSON that Gatehouse wrote itself, whose type and depth were checked then. */
export function parseStored<Value>(text: string): Value {
  return parseJson(text, { maxDepth: Number.POSITIVE_INFINITY }) as Value;
}
