import { BOUNDS, type Overlay } from "@/lib/catalog/overlay/overlay";
import { readOverlay } from "@/lib/catalog/overlay/read";
import { tryParseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import type { Json } from "@/lib/json/value";

/** The draft, if the form can show it. A bound that is half typed is a mistake that the form shows in place. */
export function draftOf(text: string): Overlay | undefined {
  const value = tryParseJson(text.trim() || "{}");
  if (value === undefined) return undefined;
  const { faults = [] } = readOverlay(value);
  const isInBound = ({ place }: { place: string[] }) =>
    place.at(-2) !== "properties" && BOUNDS.some((bound) => bound === place.at(-1));
  return faults.every(isInBound) ? (value as Overlay) : undefined;
}

/** What is typed is text where the argument takes only text, and JSON otherwise, if it reads as JSON. */
export function fromTyped(text: string, types: string[]): Json {
  const value = isOnlyText(types) ? undefined : tryParseJson(text);
  return value === undefined ? text : value;
}

export function toTyped(value: Json, types: string[]): string {
  return typeof value === "string" && fromTyped(value, types) === value ? value : stringifyJson(value);
}

function isOnlyText(types: string[]): boolean {
  return types.includes("string") && types.every((type) => type === "string" || type === "null");
}
