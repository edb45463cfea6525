import type { Container } from "./container";
import { applyEdits, type Edit } from "./edits";
import { type Escaping, moveToRaw, unescaped } from "./escapes";
import type { Field } from "./field";
import { HtmlTables } from "./html-tables";
import { JsonScanner } from "./json-text";
import { JSON_START } from "./json-tokens";
import { fieldLabelledAt } from "./labels";
import type { Pass } from "./pass";
import { type Reading, readProse } from "./prose";
import { maskQuickly } from "./scalars";
import { STEP, type Steps } from "./steps";
import { tableAt } from "./tables";

/** Texts within texts deeper than this are read as free text. */
const DEEPEST_NESTING = 8;
/** Where an HTML table, row or cell opens, or a table closes. */
const TABLE_TAG_START = /<(?:\/?(?:table|TABLE)|t[rdh]|T[RDH])[\s>]/;
const START = new RegExp(`${JSON_START.source}|${TABLE_TAG_START.source}`, JSON_START.flags);
const LONGEST_START = 256;
const COST_OF_A_LINE = 32;
const COST_OF_A_START = 64;

/** What the agent gets for a string. */
export function* maskString(
  pass: Pass,
  field: Field,
  parent: Container | undefined,
  text: string,
): Steps<string> {
  return maskQuickly(pass, field, text) ?? (yield* maskText(pass, field, parent, text));
}

/** For a string that `maskQuickly` could not settle. */
export function* maskText(
  pass: Pass,
  field: Field,
  parent: Container | undefined,
  text: string,
): Steps<string> {
  return yield* applyEdits(text, yield* readText(pass, field, parent, text));
}

/** The edits that mask a string, in the positions of its `raw` spelling. */
export function* editsFor(
  pass: Pass,
  field: Field,
  parent: Container | undefined,
  raw: string,
  escaping?: Escaping,
): Steps<Edit[]> {
  const text = escaping ? yield* unescaped(raw, escaping) : raw;
  const shown = maskQuickly(pass, field, text);
  const reason = pass.takeReason();
  if (shown === text && !reason) return [];
  const edits =
    shown === undefined
      ? yield* readText(pass, field, parent, text)
      : [{ start: 0, end: text.length, text: shown, reason }];
  if (!escaping) return edits;
  yield* moveToRaw(raw, escaping, edits);
  for (const edit of edits) {
    edit.text = escaping.spell(edit.text);
    if (pass.pace.isDueAfter(edit.text.length)) yield;
  }
  return edits;
}

/** Reads JSON and tables by their fields wherever they begin, and everything between them as free text. */
export function* readText(
  pass: Pass,
  field: Field,
  parent: Container | undefined,
  text: string,
): Steps<Edit[]> {
  const reading: Reading = { pass, field, parent, text, edits: [] };
  if (pass.secretsOnly || pass.nesting >= DEEPEST_NESTING) {
    yield* readProse(reading, 0, text.length);
    return reading.edits;
  }
  pass.nesting++;
  let scanner: JsonScanner | undefined;
  let html: HtmlTables | undefined;
  let proseStart = 0;
  let nextStart = -1;
  let searchedTo = 0;
  let nextLine = 0;
  for (let position = 0; position < text.length; ) {
    if (nextStart < position && searchedTo < text.length && searchedTo <= position + STEP) {
      const from = Math.max(position, searchedTo);
      nextStart = findStart(text, from);
      searchedTo = nextStart === -1 ? from + STEP : nextStart + 1;
    }
    if (position === nextStart && text[position] === "<") {
      html ??= new HtmlTables(reading);
      proseStart = yield* html.read(position, proseStart);
      position = Math.max(proseStart, position + 1);
      if (pass.pace.isDueAfter(COST_OF_A_START)) yield;
      continue;
    }
    const isLineStart = position === 0 || text[position - 1] === "\n";
    const table = isLineStart && position !== nextStart ? tableAt(reading, position) : undefined;
    if (table || position === nextStart) {
      yield* readProse(reading, proseStart, position);
      if (!parent?.isInRecord) pass.observer?.nextRecord();
      scanner ??= new JsonScanner(reading);
      proseStart = table
        ? yield* table.read()
        : yield* scanner.read(position, fieldLabelledAt(reading, position));
      position = Math.max(proseStart, position + 1);
      if (pass.pace.isDueAfter(COST_OF_A_START)) yield;
      continue;
    }
    if (nextLine <= position) nextLine = text.indexOf("\n", position) + 1 || text.length;
    const next = Math.min(nextLine, nextStart > position ? nextStart : Math.max(searchedTo, position + 1));
    if (pass.pace.isDueAfter((next - position) / 8 + COST_OF_A_LINE)) yield;
    position = next;
  }
  yield* readProse(reading, proseStart, text.length);
  pass.nesting--;
  return reading.edits;
}

/** Looks one step ahead at most. */
function findStart(text: string, from: number): number {
  if (from === 0 && /^\[\s{0,16}-?\d/.test(text)) return 0;
  const index = text.slice(from, from + STEP + LONGEST_START).search(START);
  return index === -1 || index >= STEP ? -1 : from + index;
}
