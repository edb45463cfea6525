import type { Span } from "./finding";
import { inspect, mayHoldAnything } from "./inspect";
import type { Tally } from "./tally";

/** Long text is read in pieces of this size, each with enough of its neighbours to hold any pattern. */
export const PIECE = 16_384;
const OVERLAP = 1024;
/** Reading a piece closely costs about this many times as much as ruling it out. */
export const CLOSE_READING = 16;

const STARTS_AS_JSON = /^\ufeff?\s{0,200}(?:\{\s{0,200}\\{0,7}"|\[\s{0,200}["[{\\]|")/;

/** Returns the text with forged markup and hidden characters neutralised. Yields the work done after each piece. */
export function* defuseText(text: string, tally: Tally, rewrites: boolean): Generator<number, string> {
  const isJson = STARTS_AS_JSON.test(text);
  const changes: Span[] = [];
  let defused = "";
  let copied = 0;

  for (let from = 0; from < text.length; from += PIECE) {
    const offset = startOfWindow(text, from);
    const window = text.slice(offset, from + PIECE + OVERLAP);
    if (!mayHoldAnything(window)) {
      yield window.length;
      continue;
    }

    const { findings, edits } = inspect(window, { start: from - offset, end: from - offset + PIECE }, isJson);
    for (const finding of findings) tally.add(finding);
    for (const edit of rewrites ? edits : []) {
      const [start, end] = [offset + edit.start, offset + edit.end];
      if (end <= copied) continue;
      // An edit that overlaps the one before only removes what that one left.
      if (start >= copied) {
        defused += text.slice(copied, start);
        if (tally.hasRoomFor(changes.length))
          changes.push({ start: defused.length, end: defused.length + edit.replacement.length });
        defused += edit.replacement;
      }
      copied = end;
    }
    yield window.length * CLOSE_READING;
  }

  if (copied === 0) return text;
  defused += text.slice(copied);
  for (const change of changes) tally.addChange(defused, change);
  return defused;
}

/** Never within a run of backslashes, whose length says what they escape. */
function startOfWindow(text: string, from: number): number {
  if (from === 0) return 0;
  let start = from - OVERLAP;
  while (start < from + PIECE && text[start - 1] === "\\") start++;
  return start;
}
