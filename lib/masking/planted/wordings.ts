import { english } from "./english";
import type { Sightings, Span } from "./finding";
import { japanese } from "./japanese";
import { korean } from "./korean";
import { quoteAround } from "./quote";

/** How far a match may lie from its cue, on either side. */
const REACH = 260;

const WORDINGS = [...english, ...korean, ...japanese].map((wording) => ({
  ...wording,
  cue: new RegExp(wording.cues, "gi"),
}));

/** Calls for secrecy, calls to send data away, and orders. Words are quoted, never rewritten. */
export function findWordings(text: string): Sightings {
  const findings: Sightings["findings"] = [];
  for (const { kind, tightens, cue, pattern } of WORDINGS) {
    for (const span of matchesNear(cue, pattern, text)) {
      findings.push({ kind, tightens, quote: quoteAround(text, span), ...span });
      // One example of what only warns is enough.
      if (!tightens) break;
    }
  }
  return { findings, edits: [] };
}

function* matchesNear(cue: RegExp, pattern: RegExp, text: string): Generator<Span> {
  for (const { start, end } of stretchesAround(cue, text)) {
    const upToEnd = text.slice(0, end);
    pattern.lastIndex = start;
    for (let match = pattern.exec(upToEnd); match; match = pattern.exec(upToEnd)) {
      yield { start: match.index, end: pattern.lastIndex };
    }
  }
}

function stretchesAround(cue: RegExp, text: string): Span[] {
  const stretches: Span[] = [];
  cue.lastIndex = 0;
  while (cue.test(text)) {
    const [start, end] = [Math.max(0, cue.lastIndex - REACH), cue.lastIndex + REACH];
    const last = stretches.at(-1);
    if (last && start <= last.end) last.end = end;
    else stretches.push({ start, end });
  }
  return stretches;
}
