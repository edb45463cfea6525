import type { DataType } from "../data-types";
import type { Container } from "./container";
import type { Edit } from "./edits";
import { IN_DOUBLE_QUOTES } from "./escapes";
import type { Field } from "./field";
import { type Finding, findIn, findInEscaped } from "./findings";
import type { Pass } from "./pass";
import { actionOn } from "./scalars";
import { STEP, type Steps } from "./steps";

/** Detectors see this much before and after each window, so that its edges change nothing. */
const BEFORE = 512;
const AFTER = 8 * 1024;
const WINDOW = 2 * STEP;
const STARTS_AS_JSON = /^\s{0,16}[{[]\s{0,16}["{[]/;

/** A text being read, where it stands in its result, and the edits made to it so far. */
export interface Reading {
  pass: Pass;
  field: Field;
  parent: Container | undefined;
  text: string;
  edits: Edit[];
}

/** Masks a stretch of a text by what detectors find in it, a window at a time. */
export function* readProse(reading: Reading, start: number, end: number): Steps {
  const { pass, field, text } = reading;
  const records = new ProseRecords(reading);
  for (let position = start; position < end; ) {
    const [findings, windowEnd] = findInWindow(reading, position, start, end);
    let shownText = "";
    let isOneValue = false;
    const windowStart = position;
    for (const finding of findings) {
      records.place(finding);
      const shown = maskFinding(reading, finding);
      shownText += text.slice(position, finding.start) + shown;
      position = finding.end;
      isOneValue = finding.start === start && finding.end === end;
    }
    if (position < windowEnd) shownText += text.slice(position, windowEnd);
    position = Math.max(position, windowEnd);

    if (!isOneValue && /[^\s,]/.test(shownText)) {
      pass.observer?.text(shownText);
      if (field.harmless !== "label") pass.repeats.addText(shownText);
    }
    if (pass.pace.isDueAfter(position - windowStart)) yield;
  }
}

/** The findings that begin in the window at `position`, and where that window ends. */
function findInWindow(
  { pass, field, text }: Reading,
  position: number,
  start: number,
  end: number,
): [Finding[], number] {
  const windowEnd = end - position <= WINDOW + AFTER ? end : breakNear(text, position + WINDOW);
  const from = Math.max(start, position - BEFORE);
  const isUnreadJson = pass.secretsOnly && STARTS_AS_JSON.test(text);
  for (let margin = AFTER; ; margin *= 4) {
    const to = Math.min(end, windowEnd + margin);
    const piece = text.slice(from, to);
    const found = isUnreadJson
      ? findInEscaped(pass, field, piece, IN_DOUBLE_QUOTES)
      : findIn(pass, field, piece);
    const own = found
      .filter((finding) => from + finding.end > position && from + finding.start < windowEnd)
      .map((finding) => ({
        ...finding,
        start: Math.max(position, from + finding.start),
        end: from + finding.end,
      }));
    // A value that runs to the edge of what was seen may go on.
    if (to === end || own.at(-1)?.end !== to) return [own, windowEnd];
  }
}

/** Just after the last line or word before `index`, so that observers get whole ones. */
function breakNear(text: string, index: number): number {
  const tail = text.slice(index - BEFORE, index);
  const offset = tail.lastIndexOf("\n") + 1 || tail.lastIndexOf(" ") + 1;
  return offset === 0 ? index : index - BEFORE + offset;
}

function maskFinding({ pass, field, text, edits }: Reading, finding: Finding): string {
  const { type, start, end, why, value = text.slice(start, end) } = finding;
  const action = actionOn(pass, finding.field ?? field, type, value);
  const mask = pass.show(type, value, action);
  pass.record(type, value, mask, action, why);
  if (finding.field && action !== "keep") pass.repeats.addValue(type, value);
  const shown = action === "keep" ? text.slice(start, end) : mask;
  if (action !== "keep" || pass.explains) edits.push({ start, end, text: shown, reason: pass.takeReason() });
  return shown;
}

/** Free text has no rows, so a record ends at a blank line, or where a line brings a second value of some type. */
class ProseRecords {
  readonly #reading: Reading;
  #types: DataType[] = [];
  #lastEnd = 0;

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  place({ type, start, end }: Finding): void {
    const { pass, parent, text } = this.#reading;
    if (!pass.observer || parent?.isInRecord) return;
    const between = this.#types.length > 0 ? text.slice(this.#lastEnd, start) : "";
    if (this.#types.includes(type) ? between.includes("\n") : /\n\r?\n/.test(between)) {
      pass.observer.nextRecord();
      this.#types = [];
    }
    if (!this.#types.includes(type)) this.#types.push(type);
    this.#lastEnd = end;
  }
}
