import { codeAt } from "@/lib/core/code-at";
import { Container, settleByLooks } from "./container";
import type { Edit } from "./edits";
import { type Escaping, IN_DOUBLE_QUOTES, IN_SINGLE_QUOTES, unescaped } from "./escapes";
import type { Field } from "./field";
import {
  APOSTROPHE,
  BARE_KEY,
  CALL,
  COLON,
  COMMA,
  CONSTANT,
  EQUALS,
  isCloser,
  isOpener,
  isSpace,
  JsonTokens,
  NUMBER,
  OPEN_BRACE,
  QUOTE,
} from "./json-tokens";
import { isPlainKey, maskKey } from "./keys";
import type { Reading } from "./prose";
import { maskNumber, maskQuickly } from "./scalars";
import { finish, STEP, type Steps } from "./steps";
import { editsFor } from "./text";

const DEEPEST = 256;

/** What one move of the scanner came to. A job is work that may be long. */
type Outcome = "moved" | "broken" | Steps;

/**
 * Masks JSON where it stands in a text, so that everything else in it stays byte for byte. It stops before the
 * first thing that it does not understand, and leaves the rest to be read as free text.
 */
export class JsonScanner {
  readonly #reading: Reading;
  readonly #text: string;
  readonly #tokens: JsonTokens;
  /** Everything before it has been masked. */
  #position = 0;
  #open: Container | undefined = undefined;
  /** What the JSON as a whole lies in. */
  #outside: Container | undefined = undefined;
  /** The field of the value that comes next, once its key has been read. */
  #field: Field | undefined = undefined;

  constructor(reading: Reading) {
    this.#reading = reading;
    this.#text = reading.text;
    this.#tokens = new JsonTokens(reading.text);
  }

  /** Returns where it stopped. */
  *read(start: number, field: Field): Steps<number> {
    const { pass, parent } = this.#reading;
    this.#position = start;
    this.#field = undefined;
    // A tuple on a line of its own is one of a list of rows.
    const rows = this.#text[start] === "(" ? new Container(pass, field, parent, true) : undefined;
    const outside = rows ?? parent;
    this.#outside = outside;
    this.#open = outside;
    this.#enter(rows?.item() ?? field, start);

    while (this.#open !== outside) {
      const from = this.#position;
      const outcome = this.#advance(outside, from + STEP);
      if (typeof outcome !== "string") yield* outcome;
      if (pass.pace.isDueAfter(this.#position - from)) yield;
      if (outcome === "broken") break;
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
      const code = codeAt(text, start);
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
    const name = code >= 0x41 && !isOpener(code) ? this.#tokens.match(BARE_KEY, start) : undefined;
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
      const name = this.#tokens.match(BARE_KEY, start) ?? this.#tokens.match(NUMBER, start);
      return name === undefined
        ? "broken"
        : this.#namedKey(open, name, start, start + name.length, undefined);
    }
    const end = this.#tokens.closingQuote(start, start + 1, text.length);
    if (end === -1) return "broken";
    const escaping = code === QUOTE ? IN_DOUBLE_QUOTES : IN_SINGLE_QUOTES;
    const raw = text.slice(start + 1, end);
    const name = this.#tokens.hasEscapes(start, end) ? finish(unescaped(raw, escaping)) : raw;
    return this.#namedKey(open, name, start, end + 1, escaping);
  }

  #namedKey(
    open: Container,
    name: string,
    start: number,
    end: number,
    escaping: Escaping | undefined,
  ): Outcome {
    const colon = this.#tokens.skipSpace(end);
    const separator = codeAt(this.#text, colon);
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
    const { shown, reason } = yield* maskKey(pass, open, name);
    if (shown === name && !reason) return;
    if (escaping) edits.push({ start: start + 1, end: end - 1, text: escaping.spell(shown), reason });
    else edits.push({ start, end, text: shown, reason });
  }

  #value(field: Field, open: Container, start: number, code: number): Outcome {
    this.#field = undefined;
    if (code === QUOTE || code === APOSTROPHE)
      return this.#string(open.fieldOfText(field), open, start, code);
    if (isOpener(code)) return this.#enter(field, start);

    const number = this.#tokens.match(NUMBER, start);
    const token = number ?? this.#tokens.match(CONSTANT, start);
    if (token === undefined) {
      const call = this.#tokens.match(CALL, start);
      return call === undefined ? "broken" : this.#enter(field, start + call.length - 1, true);
    }
    if (!this.#tokens.endsValue(start + token.length)) return "broken";
    this.#position = start + token.length;
    if (number === undefined) return "moved";
    if (field.settle) this.#defer(field, open, (settled) => this.#numberEdits(settled, number, start));
    else if (field.claim || number.length > 14)
      this.#reading.edits.push(...this.#numberEdits(field, number, start));
    return "moved";
  }

  #enter(field: Field, start: number, isCall = false): Outcome {
    if ((this.#open?.depth ?? 0) >= DEEPEST) return "broken";
    const isList = codeAt(this.#text, start) !== OPEN_BRACE;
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
    const end = this.#tokens.closingQuote(quote, start, start + STEP);
    const escaping = code === QUOTE ? IN_DOUBLE_QUOTES : IN_SINGLE_QUOTES;
    if (end === -1) return this.#longString(field, open, quote, escaping);
    if (!this.#tokens.endsValue(end + 1)) return "broken";

    const raw = this.#text.slice(start, end);
    const escapes = this.#tokens.hasEscapes(start, end) ? escaping : undefined;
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
    const mark = this.#text.charAt(quote);
    let from = this.#text.indexOf(mark, quote + 1);
    while (end === -1 && from !== -1) {
      end = this.#tokens.closingQuote(quote, from, from + STEP);
      from = this.#text.indexOf(mark, from + STEP);
      yield;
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
    const holder = this.#holderOf(open);
    holder.defer(field, (settled) =>
      edits.splice(index, 0, ...editsOf(holder === open ? settled : settleByLooks(settled))),
    );
  }

  /** What a `name` wraps is decided by the siblings of that name. */
  #holderOf(open: Container): Container {
    let holder = open;
    while (holder.field.holdsBareName && holder.parent && holder.parent !== this.#outside)
      holder = holder.parent;
    return holder;
  }
}
