import type { Passage } from "@/lib/masking/passages";

/** In characters: how much of a file's start, and of what lies around a part, masking is given. */
const HEAD = 16 * 1024;
const BEFORE = 64 * 1024;
const AFTER = 8 * 1024;
/** How far a cut may move to fall between two rows. */
const REACH = 8 * 1024;
const DELIMITER = /[,;\t]/g;
const OPENS_QUOTED_CELL = /^(?:[^"]*[,;\t])?"[^",;\t\r]/;

/** The parts of a file's text, in order and apart, with its header and their surroundings. The rest is left out. */
export function passageOf(text: string, parts: Passage["parts"]): Passage {
  const passage: Passage = { text: "", parts: [] };
  let from = 0;
  let to = rowStartAfter(text, HEAD);
  for (const { start, end } of parts) {
    const opening = start - BEFORE > to ? rowStartAfter(text, start - BEFORE) : to;
    if (opening > to) {
      passage.text += text.slice(from, to);
      from = opening;
    }
    const shift = passage.text.length - from;
    passage.parts.push({ start: start + shift, end: end + shift });
    if (end + AFTER > to) to = rowStartAfter(text, end + AFTER);
  }
  passage.text += text.slice(from, to);
  return passage;
}

/** A quoted cell may hold line breaks, and a cut within it would end the table. */
function rowStartAfter(text: string, index: number): number {
  const [header = ""] = text.slice(0, HEAD).trimStart().split("\n", 1);
  const delimiters = countOf(DELIMITER, header);
  const [partial = "", ...lines] = text.slice(index, index + REACH).split("\n");
  if (lines.length === 0) return index;

  const firstLine = index + partial.length + 1;
  let position = firstLine;
  for (const line of lines) {
    const isWholeRow = countOf(/"/g, line) % 2 === 0 && countOf(DELIMITER, line) >= delimiters;
    if (isWholeRow || OPENS_QUOTED_CELL.test(line)) return position;
    position += line.length + 1;
  }
  return firstLine;
}

const countOf = (pattern: RegExp, text: string) => text.match(pattern)?.length ?? 0;
