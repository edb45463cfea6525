import { Container } from "./container";
import type { Edit } from "./edits";
import { type Escaping, IN_DOUBLE_QUOTES, IN_SINGLE_QUOTES, unescaped } from "./escapes";
import type { Field } from "./field";
import { isPlainKey, maskKey } from "./keys";
import type { Reading } from "./prose";
import { maskNumber, maskQuickly } from "./scalars";
import { finish, STEP, type Steps } from "./steps";
import { editsFor } from "./text";

/** The first tokens of JSON, or of the rows that Python and Node print. Brackets in prose seldom begin so. */
export const JSON_START =
  /(?:\[\s{0,40}){0,4}\{\s{0,80}(?:"[^"\n]{0,100}"\s{0,4}:|'[^'\n]{0,100}':|[A-Za-z_]\w{0,40}: ['\d])|\[\s{0,40}(?:["']|[[(]\s{0,40}(?:["']|-?\d{1,20},)|[A-Z]\w{0,30}\([\w[(']{1,40}[=(,'])|^\((?:\d{1,20}, |'[^'\n]{0,100}',)/m;

const DEEPEST = 256;
const NUMBER = /-?\d{1,400}(?:\.\d{1,400})?(?:[eE][+-]?\d{1,20})?/y;
const CONSTANT = /true|false|null|None|True|False|undefined|NaN|nan|-?Infinity|datetime\.timezone\.utc/y;
const CALL = /[A-Za-z_][\w.]{0,40}\(/y;
const BARE_KEY = /[A-Za-z_]\w{0,63}(?=: |=)/y;

const TAB = 0x09;
const NEWLINE = 0x0a;
const RETURN = 0x0d;
const SPACE = 0x20;
const QUOTE = 0x22;
const APOSTROPHE = 0x27;
const COMMA = 0x2c;
const COLON = 0x3a;
const EQUALS = 0x3d;
const BACKSLASH = 0x5c;
const isOpener = (code: number) => code === 0x7b || code === 0x5b || code === 0x28;
const isCloser = (code: number) => code === 0x7d || code === 0x5d || code === 0x29;
const OPEN_BRACE = 0x7b;

/** What one move of the scanner came to. A job is work that may be long. */
type Outcome = "moved" | "broken" | Steps;

/**
 * Masks JSON where it stands in a text, so that everything else in it stays byte for byte. It stops before the
 * first thing that it does not understand, and leaves the rest to be read as free text.
 */
export class JsonScanner {
  readonly #reading: Reading;
  readonly #text: string;
  /** Everything before it has been masked. */
  #position = 0;
  #open: Container | undefined = undefined;
  /** The field of the value that comes next, once its key has been read. */
  #field: Field | undefined = undefined;
  #nextBackslash = -1;

  constructor(reading: Reading) {
    this.#reading = reading;
    this.#text = reading.text;
  }

  /** Returns where it stopped. */
  *read(start: number): Steps<number> {
    const { pass, parent, field } = this.#reading;
    this.#position = start;
    this.#field = undefined;
    // A tuple on a line of its own is one of a list of rows.
    const rows = this.#text[start] === "(" ? new Container(pass, field, parent, true) : undefined;
    const outside = rows ?? parent;
    this.#open = outside;
    this.#enter(rows?.item() ?? field, start);

    while (this.#open !== outside) {
      const from = this.#position;
      const outcome = this.#advance(outside, from + STEP);
      if (outcome === "broken") break;
      if (outcome !== "moved") yield* outcome;
      if (pass.pace.isDueAfter(this.#position - from)) yield;
    }
    for (let open: Container | undefined = this.#open; open && open !== outside; open = open.parent)
      open.abandon();
    return this.#position;
  }

  #advance(outside: Container | undefined, limit: number): Outcome {
    const text = this.#text;
    while (this.#open !== outside && this.#position < limit) {
      const open = this.#open as Container;
      const start = this.#position;
      const code = text.charCodeAt(start);
      let outcome: Outcome = "moved";
      if (code === COMMA || isSpace(code)) {
        this.#position++;
      } else if (isCloser(code)) {
        open.close();
        this.#open = open.parent;
        this.#field = undefined;
        this.#position++;
      } else if (this.#field) {
        outcome = this.#value(this.#field, open, start, code);
      } else {
        outcome = open.isList ? this.#item(open, start, code) : this.#key(open, start, code);
      }
      if (outcome !== "moved") return outcome;
    }
    return "moved";
  }

  #item(open: Container, start: number, code: number): Outcome {
    // Python's named arguments, as in `Row(name='Ann')`.
    const name = code >= 0x41 && !isOpener(code) ? this.#match(BARE_KEY, start) : undefined;
    if (name === undefined) return this.#value(open.item(), open, start, code);
    return this.#namedKey(open, name, start, start + name.length, undefined);
  }

  #key(open: Container, start: number, code: number): Outcome {
    const text = this.#text;
    const previous = open.lastMember;
    const expected = previous ? previous.nextSibling : open.field.firstMember;
    if (expected && text.startsWith(expected.spelling, start)) {
      this.#field = open.enter(expected);
      this.#position = start + expected.spelling.length;
      return "moved";
    }
    if (code !== QUOTE && code !== APOSTROPHE) {
      const name = this.#match(BARE_KEY, start) ?? this.#match(NUMBER, start);
      return name === undefined
        ? "broken"
        : this.#namedKey(open, name, start, start + name.length, undefined);
    }
    const end = this.#closingQuote(start, start + 1, text.length);
    if (end === -1) return "broken";
    const escaping = code === QUOTE ? IN_DOUBLE_QUOTES : IN_SINGLE_QUOTES;
    const raw = text.slice(start + 1, end);
    const name = this.#hasEscapes(start, end) ? finish(unescaped(raw, escaping)) : raw;
    return this.#namedKey(open, name, start, end + 1, escaping);
  }

  #namedKey(
    open: Container,
    name: string,
    start: number,
    end: number,
    escaping: Escaping | undefined,
  ): Outcome {
    const colon = this.#skipSpace(end);
    const separator = this.#text.charCodeAt(colon);
    if (separator !== COLON && separator !== EQUALS) return "broken";
    const previous = open.lastMember;
    const field = open.member(name);
    this.#field = field;
    this.#position = colon + 1;
    if (!isPlainKey(this.#reading.pass, open.field, field))
      return this.#maskKey(open, name, start, end, escaping);

    field.spelling = this.#text.slice(start, colon + 1);
    if (previous) previous.nextSibling = field;
    else open.field.firstMember = field;
    return "moved";
  }

  *#maskKey(
    open: Container,
    name: string,
    start: number,
    end: number,
    escaping: Escaping | undefined,
  ): Steps {
    const { pass, edits } = this.#reading;
    const shown = yield* maskKey(pass, open, name);
    const reason = pass.takeReason();
    if (shown === name && !reason) return;
    if (escaping) edits.push({ start: start + 1, end: end - 1, text: escaping.spell(shown), reason });
    else edits.push({ start, end, text: shown, reason });
  }

  #value(field: Field, open: Container, start: number, code: number): Outcome {
    this.#field = undefined;
    if (code === QUOTE || code === APOSTROPHE) return this.#string(field, open, start, code);
    if (isOpener(code)) return this.#enter(field, start);

    const number = this.#match(NUMBER, start);
    const token = number ?? this.#match(CONSTANT, start);
    if (token === undefined) {
      const call = this.#match(CALL, start);
      return call === undefined ? "broken" : this.#enter(field, start + call.length - 1, true);
    }
    if (!this.#endsValue(start + token.length)) return "broken";
    this.#position = start + token.length;
    if (number === undefined) return "moved";
    if (field.settle) this.#defer(field, open, (settled) => this.#numberEdits(settled, number, start));
    else if (field.claim || number.length > 14)
      this.#reading.edits.push(...this.#numberEdits(field, number, start));
    return "moved";
  }

  #enter(field: Field, start: number, isCall = false): Outcome {
    if ((this.#open?.depth ?? 0) >= DEEPEST) return "broken";
    const isList = this.#text.charCodeAt(start) !== OPEN_BRACE;
    // The arguments of `Decimal('1.5')` are parts of one value, and not the cells of a row.
    const isWrapper = isCall && !field.sqlLevel;
    this.#open = new Container(this.#reading.pass, field, this.#open, isList, isWrapper);
    this.#position = start + 1;
    return "moved";
  }

  #numberEdits(field: Field, digits: string, start: number): Edit[] {
    const { pass } = this.#reading;
    const text = maskNumber(pass, field, digits);
    const reason = pass.takeReason();
    return text === digits && !reason ? [] : [{ start, end: start + digits.length, text, reason }];
  }

  #string(field: Field, open: Container, quote: number, code: number): Outcome {
    const { pass, edits } = this.#reading;
    const start = quote + 1;
    const end = this.#closingQuote(quote, start, start + STEP);
    const escaping = code === QUOTE ? IN_DOUBLE_QUOTES : IN_SINGLE_QUOTES;
    if (end === -1) return this.#longString(field, open, quote, escaping);
    if (!this.#endsValue(end + 1)) return "broken";

    const raw = this.#text.slice(start, end);
    const escapes = this.#hasEscapes(start, end) ? escaping : undefined;
    this.#position = end + 1;
    open.hear(field, raw);
    if (field.settle) {
      this.#defer(
        field,
        open,
        (settled) =>
          this.#quickEdits(settled, raw, start, escapes) ??
          finish(this.#editsFor(settled, open, raw, start, escapes)),
      );
      return "moved";
    }
    const shown = escapes ? undefined : maskQuickly(pass, field, raw);
    if (shown === undefined) return this.#readString(field, open, raw, start, escapes);
    const reason = pass.takeReason();
    if (shown !== raw || reason) edits.push({ start, end, text: shown, reason });
    return "moved";
  }

  #quickEdits(field: Field, raw: string, start: number, escaping: Escaping | undefined): Edit[] | undefined {
    const { pass } = this.#reading;
    const text = escaping ? undefined : maskQuickly(pass, field, raw);
    if (text === undefined) return undefined;
    const reason = pass.takeReason();
    return text === raw && !reason ? [] : [{ start, end: start + raw.length, text, reason }];
  }

  /** A string that is never closed, as in a result that was cut short, runs to the end of the text. */
  *#longString(field: Field, open: Container, quote: number, escaping: Escaping): Steps {
    const { length } = this.#text;
    let end = -1;
    for (let from = quote + 1; end === -1 && from < length; from += STEP) {
      end = this.#closingQuote(quote, from, from + STEP);
      if (this.#reading.pass.pace.isDueAfter(Math.min(STEP, length - from))) yield;
    }
    const raw = this.#text.slice(quote + 1, end === -1 ? length : end);
    this.#position = end === -1 ? length : end + 1;
    const settled = field.settle?.(open, -1) ?? field;
    yield* this.#readString(settled, open, raw, quote + 1, escaping);
  }

  *#readString(
    field: Field,
    open: Container,
    raw: string,
    start: number,
    escaping: Escaping | undefined,
  ): Steps {
    for (const edit of yield* this.#editsFor(field, open, raw, start, escaping))
      this.#reading.edits.push(edit);
  }

  *#editsFor(
    field: Field,
    open: Container,
    raw: string,
    start: number,
    escaping: Escaping | undefined,
  ): Steps<Edit[]> {
    const edits = yield* editsFor(this.#reading.pass, field, open, raw, escaping);
    for (const edit of edits) {
      edit.start += start;
      edit.end += start;
    }
    return edits;
  }

  #defer(field: Field, open: Container, editsOf: (settled: Field) => Edit[]): void {
    const { edits } = this.#reading;
    const index = edits.length;
    open.defer(field, (settled) => edits.splice(index, 0, ...editsOf(settled)));
  }

  /** The first quote in the range that is like the one at `opening` and not escaped, or -1. */
  #closingQuote(opening: number, from: number, limit: number): number {
    const text = this.#text;
    const quote = text.charAt(opening);
    for (
      let index = text.indexOf(quote, from);
      index !== -1 && index < limit;
      index = text.indexOf(quote, index + 1)
    ) {
      let before = index - 1;
      while (text.charCodeAt(before) === BACKSLASH) before--;
      if ((index - before) % 2 === 1) return index;
    }
    return -1;
  }

  #hasEscapes(start: number, end: number): boolean {
    if (this.#nextBackslash < start) {
      const index = this.#text.indexOf("\\", start);
      this.#nextBackslash = index === -1 ? this.#text.length : index;
    }
    return this.#nextBackslash < end;
  }

  #endsValue(index: number): boolean {
    const next = this.#skipSpace(index);
    const code = this.#text.charCodeAt(next);
    return code === COMMA || isCloser(code) || next === this.#text.length;
  }

  #skipSpace(start: number): number {
    let index = start;
    while (isSpace(this.#text.charCodeAt(index))) index++;
    return index;
  }

  #match(pattern: RegExp, start: number): string | undefined {
    pattern.lastIndex = start;
    return pattern.test(this.#text) ? this.#text.slice(start, pattern.lastIndex) : undefined;
  }
}

function isSpace(code: number): boolean {
  return code <= 0x20 && (code === SPACE || code === NEWLINE || code === RETURN || code === TAB);
}
