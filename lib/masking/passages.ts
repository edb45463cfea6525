import type { Edit } from "./engine/edits";
import { type MaskOptions, Pass, readThoroughly } from "./engine/pass";
import { finishInTurns, type Steps } from "./engine/steps";
import { editsFor } from "./engine/text";
import type { Masked } from "./result";

/** Text of a file, of which the agent gets only some parts. */
export interface Passage {
  text: string;
  parts: { start: number; end: number }[];
}

const COST_OF_AN_EDIT = 32;

/** Masks each part as it would be in its passage. What lies outside the parts is neither counted nor observed. */
export function maskParts(
  passages: Passage[],
  options: MaskOptions,
): Masked<string[]> | Promise<Masked<string[]>> {
  return finishInTurns(maskingParts(passages, options));
}

function* maskingParts(passages: Passage[], options: MaskOptions): Steps<Masked<string[]>> {
  const pass = new Pass(options);
  const result: string[] = [];
  for (const { text, parts } of passages) {
    const edits = yield* editsIn(text, options);
    for (const { start, end } of parts) {
      const own = edits.filter((edit) => edit.end > start && edit.start < end);
      let shown = "";
      let position = start;
      pass.observer?.nextRecord();
      for (const edit of own) {
        const between = text.slice(position, Math.max(position, edit.start));
        if (between.includes("\n")) pass.observer?.nextRecord();
        const raw = text.slice(edit.start, edit.end);
        const mask = recordMask(pass, edit, raw);
        shown +=
          between + (mask === raw ? text.slice(Math.max(start, edit.start), Math.min(end, edit.end)) : mask);
        position = Math.min(end, edit.end);
        if (pass.pace.isDueAfter(COST_OF_AN_EDIT)) yield;
      }
      result.push(shown + text.slice(position, end));
      if (pass.pace.isDueAfter(edits.length)) yield;
    }
    yield;
  }
  return { result, counts: pass.counts, uninspected: [], blockedBy: pass.blockedBy };
}

function* editsIn(text: string, { content, profile }: MaskOptions): Steps<Edit[]> {
  const { masked } = yield* readThoroughly({ content, profile }, (pass) => {
    pass.explains = true;
    return editsFor(pass, pass.fields.root, undefined, text);
  });
  return masked;
}

/** A run gets pseudonyms only for the values that it is shown. */
function recordMask(pass: Pass, { text, reason }: Edit, raw: string): string {
  if (!reason) return text;
  const { type, action, why } = reason;
  const isNumber = /^\d+$/.test(text);
  const mask = action === "pseudonym" && !isNumber ? pass.show(type, raw, action) : text;
  pass.record(type, raw, mask, action, why);
  return mask;
}
