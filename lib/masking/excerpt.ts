import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type Json, type JsonObject, mapMembers } from "@/lib/json/value";
import { isBinary } from "./binary";
import { Container, settleByLooks, siblingsNamed } from "./engine/container";
import { applyEdits } from "./engine/edits";
import type { Field } from "./engine/field";
import { isPlainKey, maskKey } from "./engine/keys";
import { type Pass, readThoroughly } from "./engine/pass";
import { finish, type Steps } from "./engine/steps";
import { editsFor, maskString } from "./engine/text";
import { isContainer, maskJson } from "./engine/values";
import type { Profile } from "./profile";
import { maskValue } from "./result";

export interface Excerpt {
  /** Valid JSON. */
  text: string;
  cut: boolean;
}

/** Gives what is kept in place of a model's reasoning. */
export type ReasoningStandIn = (reasoning: Json) => Json;

const REASONING =
  /^(?:(?:my|your|model|agent|inner|internal|private|hidden|stepbystep)?(?:thoughts?|thinking|reasoning|rationale|scratchpad|monologue|reflection|deliberation)(?:process|steps?|content|text|trace|summary|details)?|chainofthoughts?|cot)$/;
/** How far past the cut a text is read, so that a value which the cut goes through is still recognised. */
const READ_AHEAD = 1024;
const ELLIPSIS = "…";

export function isReasoningName(name: string): boolean {
  return name.length < 48 && REASONING.test(name.toLowerCase().replace(/[^a-z]/g, ""));
}

/** The start of a value as JSON of at most `maxChars`, fully masked. Only about that much of the value is read. */
export function excerptOf(
  value: Json,
  profile: Profile,
  maxChars: number,
  standIn: ReasoningStandIn = () => "[reasoning left out]",
): Excerpt {
  const read = (pass: Pass) => new ExcerptWriter(pass, maxChars, standIn).write(value);
  return finish(readThoroughly({ content: "records", profile }, read)).masked;
}

/** A whole value, fully masked, for approval cards and notifications. */
export function maskForPeople(value: Json, profile: Profile): Json {
  return maskValue(value, { content: "records", profile }).result;
}

/** A model's reasoning is no part of what a call does, so people see it only when they ask to. */
export function withoutReasoning(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutReasoning);
  if (!isJsonObject(value)) return value;
  return mapMembers(value, (member, name) =>
    typeof member === "string" && isReasoningName(name) ? "[hidden:reasoning]" : withoutReasoning(member),
  );
}

class ExcerptWriter {
  readonly #pass: Pass;
  readonly #standIn: ReasoningStandIn;
  #room: number;
  /** Masks can be much shorter than their values, so what may still be read is counted apart. */
  #readable: number;
  #isCut = false;

  constructor(pass: Pass, maxChars: number, standIn: ReasoningStandIn) {
    this.#pass = pass;
    this.#standIn = standIn;
    this.#room = maxChars;
    this.#readable = 2 * maxChars;
  }

  *write(value: Json): Steps<Excerpt> {
    const text = yield* this.#value(this.#pass.fields.root, undefined, value);
    return { text: text ?? "null", cut: this.#isCut };
  }

  /** Undefined if nothing of it fits. */
  *#value(field: Field, parent: Container | undefined, value: Json): Steps<string | undefined> {
    if (typeof value === "string") return yield* this.#string(field, parent, value);
    if (!isContainer(value))
      return this.#take(stringifyJson(yield* maskJson(this.#pass, field, parent, value)));
    if (this.#take("[]") === undefined) return undefined;

    const container = new Container(this.#pass, field, parent, Array.isArray(value));
    const members = Array.isArray(value)
      ? yield* this.#items(container, value)
      : yield* this.#members(container, value);
    container.close();
    return Array.isArray(value) ? `[${members.join(",")}]` : `{${members.join(",")}}`;
  }

  *#items(container: Container, items: Json[]): Steps<string[]> {
    const written: string[] = [];
    for (const item of items) {
      if (this.#isCut || (written.length > 0 && !this.#take(","))) break;
      const field = container.item();
      if (typeof item === "string") container.hear(field, item);
      const text = yield* this.#value(
        field.settle?.(siblingsNamed(this.#pass, this.#pass.header ?? []), -1) ?? field,
        container,
        item,
      );
      if (text !== undefined) written.push(text);
    }
    return written;
  }

  *#members(container: Container, object: JsonObject): Steps<string[]> {
    const pass = this.#pass;
    const written: string[] = [];
    const keys = Object.keys(object);
    for (const key of keys) {
      if (key.length > this.#room) this.#isCut = true;
      if (this.#isCut || (written.length > 0 && !this.#take(","))) break;
      const field = container.member(key);
      const shownKey = isPlainKey(pass, container.field, field)
        ? key
        : (yield* maskKey(pass, container, key)).shown;
      const label = this.#take(`${JSON.stringify(shownKey)}:`);
      const value = object[key] as Json;
      if (label === undefined) break;
      if (typeof value === "string") container.hear(field, value);

      let own = typeof value === "string" ? container.fieldOfText(field) : field;
      if (own.holdsBareName && isContainer(value))
        own = settleByLooks(own, siblingsNamed(pass, keys).evidence);
      const standIn = this.#standInFor(object, key, value);
      const text =
        standIn === undefined
          ? yield* this.#value(own.settle?.(siblingsNamed(pass, keys), -1) ?? own, container, value)
          : this.#take(stringifyJson(standIn));
      if (text !== undefined) written.push(label + text);
    }
    return written;
  }

  #standInFor(object: JsonObject, key: string, value: Json): Json | undefined {
    if (typeof value === "string" && isBinary(object, key)) return `[${value.length} characters of base64]`;
    const canBeReasoning = typeof value === "string" || isContainer(value);
    return canBeReasoning && isReasoningName(key) ? this.#standIn(value) : undefined;
  }

  *#string(field: Field, parent: Container | undefined, value: string): Steps<string | undefined> {
    const keep = Math.max(0, Math.min(this.#room, this.#readable));
    const isWhole = value.length <= keep + READ_AHEAD && keep > 0;
    this.#readable -= Math.min(value.length, keep + READ_AHEAD);
    let shown = isWhole
      ? yield* maskString(this.#pass, field, parent, value)
      : yield* this.#start(field, parent, value, keep);
    const whole = JSON.stringify(shown);
    if (isWhole && whole.length <= this.#room) return this.#take(whole);

    this.#isCut = true;
    // Cutting what is already masked can show nothing. A character takes up to six when it is escaped.
    for (let excess = whole.length + 1 - this.#room; excess > 0 && shown !== ""; ) {
      shown = shown.slice(0, -Math.ceil(excess / 6)).replace(/[\ud800-\udbff]$/, "");
      excess = JSON.stringify(shown).length + 1 - this.#room;
    }
    return this.#take(JSON.stringify(shown + ELLIPSIS));
  }

  /** The masked form of the first `keep` characters. */
  *#start(field: Field, parent: Container | undefined, value: string, keep: number): Steps<string> {
    if (keep === 0) return "";
    const head = value.slice(0, keep + READ_AHEAD);
    const end = safeCut(head, keep);
    const edits = (yield* editsFor(this.#pass, field, parent, head)).filter(({ start }) => start < end);
    return yield* applyEdits(head.slice(0, Math.max(end, edits.at(-1)?.end ?? 0)), edits);
  }

  #take(text: string): string | undefined {
    if (text.length > this.#room) {
      this.#isCut = true;
      return undefined;
    }
    this.#room -= text.length;
    return text;
  }
}

/** A key or a token can be longer than what is read ahead, and then the cut goes before it. */
function safeCut(head: string, keep: number): number {
  const block = head.lastIndexOf("-----BEGIN", keep);
  if (block !== -1 && !head.includes("-----END", block)) return block;
  if (/[^\w.+/=%-]/.test(head.slice(keep))) return keep;
  let end = keep;
  while (end > 0 && /[\w.+/=%-]/.test(head.charAt(end - 1))) end--;
  return end;
}
