import { structuredPatch } from "diff";
import type { DiffHunk } from "../preview";
import { counted, shortened } from "../wording";

const CONTEXT_LINES = 3;
const LINES_SHOWN = 400;
const LINE_LENGTH = 1000;
/** Comparing takes time in proportion to the lines times the changes, and nothing else runs meanwhile. */
const MAX_CHANGES = 500;
const COMPARE_WITHIN_MS = 100;

export interface TextDiff {
  hunks: DiffHunk[];
  added: number;
  removed: number;
  notes: string[];
}

/** Bounded in time and size. `notes` announce what is left out. */
export function diffTexts(before: string, after: string): TextDiff {
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  const { start, oldPart, newPart } = differingPart(oldLines, newLines);
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_CHANGES, timeout: COMPARE_WITHIN_MS };
  const isComparable = oldPart.length > 0 && newPart.length > 0;
  const patch = isComparable && structuredPatch("", "", oldPart.join(""), newPart.join(""), "", "", options);

  const hunks = (patch ? patch.hunks : wholesale(oldPart, newPart)).map(({ oldStart, newStart, lines }) => ({
    oldStart: oldStart + start,
    newStart: newStart + start,
    lines,
  }));
  const count = (sign: string) =>
    hunks.flatMap(({ lines }) => lines).filter((line) => line[0] === sign).length;
  const shown = firstLines(hunks, { share: !patch });
  if (isComparable && !patch) {
    shown.notes.unshift(
      "Too much differs to compare line by line, so the differing part is shown as replaced whole.",
    );
  }
  return { ...shown, added: count("+"), removed: count("-") };
}

/** Each with its line ending. */
const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** Without the lines that both start and end with, but for some context. */
function differingPart(oldLines: string[], newLines: string[]) {
  const shorter = Math.min(oldLines.length, newLines.length);
  let head = 0;
  while (head < shorter && oldLines[head] === newLines[head]) head++;
  let tail = 0;
  while (head + tail < shorter && oldLines.at(-1 - tail) === newLines.at(-1 - tail)) tail++;

  const start = Math.max(head - CONTEXT_LINES, 0);
  const part = (lines: string[]) => lines.slice(start, lines.length - Math.max(tail - CONTEXT_LINES, 0));
  return { start, oldPart: part(oldLines), newPart: part(newLines) };
}

/** The removal and the addition are hunks of their own, so that some of each can be shown. */
function wholesale(oldPart: string[], newPart: string[]): DiffHunk[] {
  const signed = (sign: string, lines: string[]) => lines.map((line) => sign + line.replace(/\n$/, ""));
  return [
    { oldStart: 1, newStart: 1, lines: signed("-", oldPart) },
    { oldStart: oldPart.length + 1, newStart: 1, lines: signed("+", newPart) },
  ].filter(({ lines }) => lines.length > 0);
}

function firstLines(all: DiffHunk[], { share }: { share: boolean }): Pick<TextDiff, "hunks" | "notes"> {
  let room = LINES_SHOWN;
  let leftOut = 0;
  const hunks = all.map((hunk) => {
    const lines = hunk.lines.slice(0, share ? LINES_SHOWN / all.length : room);
    room -= lines.length;
    leftOut += hunk.lines.length - lines.length;
    return { ...hunk, lines: lines.map((line) => shortened(line, LINE_LENGTH)) };
  });
  return {
    hunks: hunks.filter(({ lines }) => lines.length > 0),
    notes: leftOut > 0 ? [`The diff leaves out ${counted(leftOut, "line")}.`] : [],
  };
}
