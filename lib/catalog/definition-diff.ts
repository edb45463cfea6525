import { type ChangeObject, diffLines, diffWordsWithSpace } from "diff";
import { canonicalJson } from "@/lib/json/canonical";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import type { Json, JsonObject } from "@/lib/json/value";

export interface DiffPart {
  change: "added" | "removed" | "kept" | "left out";
  text: string;
}

export interface FieldDiff {
  field: string;
  /** Prose is compared word by word, and JSON line by line. */
  unit: "words" | "lines";
  parts: DiffPart[];
}

/** Comparing takes time in the square of this. Past it, the old text and the new are each shown whole. */
const LIMITS = { maxEditLength: 600 };
const CONTEXT_LINES = 4;

/** One entry for each field that differs. Key order is no difference, and no added or removed text is left out. */
export function diffDefinitions(before: JsonObject, after: JsonObject): FieldDiff[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .filter((field) => toLines(before[field]) !== toLines(after[field]))
    .map((field) => ({ field, ...diffValues(before[field], after[field]) }));
}

function diffValues(before: Json | undefined, after: Json | undefined): Omit<FieldDiff, "field"> {
  const [oldText = "", newText = ""] = [before, after];
  if (typeof oldText === "string" && typeof newText === "string" && oldText !== newText) {
    return { unit: "words", parts: toParts(diffWordsWithSpace(oldText, newText, LIMITS), oldText, newText) };
  }
  const [oldLines, newLines] = [toLines(before), toLines(after)];
  const parts = toParts(diffLines(oldLines, newLines, LIMITS), oldLines, newLines);
  return { unit: "lines", parts: parts.flatMap(shortenIfKept) };
}

function toLines(value: Json | undefined): string {
  return value === undefined ? "" : `${stringifyJson(parseStored(canonicalJson(value)), 2)}\n`;
}

export function toParts(
  changes: ChangeObject<string>[] | undefined,
  before: string,
  after: string,
): DiffPart[] {
  if (!changes) {
    return [
      { change: "removed", text: before },
      { change: "added", text: after },
    ];
  }
  return changes.map(({ added, removed, value }) => ({
    change: added ? "added" : removed ? "removed" : "kept",
    text: value,
  }));
}

function shortenIfKept(part: DiffPart): DiffPart[] {
  const lines = part.text.split(/(?<=\n)/);
  const spare = lines.length - 2 * CONTEXT_LINES;
  if (part.change !== "kept" || spare < 2) return [part];
  return [
    { change: "kept", text: lines.slice(0, CONTEXT_LINES).join("") },
    { change: "left out", text: `${spare} unchanged lines` },
    { change: "kept", text: lines.slice(-CONTEXT_LINES).join("") },
  ];
}
