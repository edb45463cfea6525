import fc from "fast-check";
import type { Target } from "./target";

const AWKWARD_TEXT = [
  ...[" ", "\n", "\r\n", "\t", "\0", "\\", '"', "'", "a", "A", "1", "-", ".", "/", "%"],
  ...["\ud83d", "😀", "\u200b", "\ufeff", "\u0301", "İ", "가", "__proto__", "constructor"],
];
const AWKWARD_VALUES: unknown[] = [
  null,
  true,
  0,
  -1,
  1.5,
  2 ** 32,
  1e300,
  "",
  "__proto__",
  [],
  [null],
  {},
  { toString: 1 },
];

/** Makes the same kind of input at any size, which is roughly in characters. */
export type Growing = (size: number) => string;

type Holder = Record<string, unknown>;

const piecesOf = ({ tokens }: Target) =>
  fc.oneof({ weight: 3, arbitrary: fc.constantFrom(...tokens) }, fc.constantFrom(...AWKWARD_TEXT));

const phrasesOf = (target: Target, maxLength: number) =>
  fc
    .tuple(fc.array(piecesOf(target), { minLength: 1, maxLength }), fc.constantFrom("", " "))
    .map(([pieces, gap]) => pieces.map((piece) => piece + gap).join(""));

const position = fc.noBias(fc.nat());

/** Samples with a few edits to their text or their values, and runs of the grammar's pieces. */
export function mutated(target: Target): fc.Arbitrary<string> {
  const sample = fc.constantFrom(...target.samples);
  const phrase = phrasesOf(target, 3);
  const few = { minLength: 1, maxLength: 3 };

  const spliced = fc
    .tuple(sample, fc.array(fc.tuple(position, fc.nat(8), phrase), few))
    .map(([text, edits]) => edits.reduce((edited, edit) => splice(edited, ...edit), text));
  const value = fc.oneof(fc.constantFrom(undefined, ...AWKWARD_VALUES), piecesOf(target), phrase);
  const revalued = fc
    .tuple(sample, fc.array(fc.tuple(position, value), few))
    .map(([text, edits]) => edits.reduce((edited, [at, to]) => changeValue(edited, at, () => to), text));
  return target.samples.some(isStructured)
    ? fc.oneof(spliced, { weight: 4, arbitrary: revalued })
    : fc.oneof({ weight: 2, arbitrary: spliced }, phrasesOf(target, 12));
}

/** Samples in which a short pattern is repeated or nested, or a list or object has many members. */
export function growing(target: Target): fc.Arbitrary<Growing> {
  const phrase = phrasesOf(target, 2);
  const parts = fc.record({
    sample: fc.constantFrom(...target.samples),
    at: position,
    open: phrase,
    close: fc.option(phrase, { freq: 2 }),
    ownLength: fc.option(fc.integer({ min: 1, max: 24 }), { freq: 2 }),
  });
  return parts.map(({ sample, at, open, close, ownLength }) => (size) => {
    function grow(text: string): string {
      const start = at % (text.length + 1);
      const pattern = (ownLength && text.slice(start, start + ownLength)) || open;
      const times = size / (pattern + (close ?? "")).length;
      return splice(text, start, 0, `${pattern.repeat(times)}${close ? `x${close.repeat(times)}` : ""}`);
    }
    if (!isStructured(sample)) return grow(sample);
    return changeValue(sample, at, (value) =>
      typeof value === "object" && value ? multiply(value, size) : grow(String(value)),
    );
  });
}

function multiply(container: object, size: number): object {
  const copies = Array.from({ length: Math.ceil(size / JSON.stringify(container).length) }, (_, copy) =>
    Object.entries(container).map(([key, member]) => [`${key}${copy || ""}`, member] as const),
  ).flat();
  return Array.isArray(container) ? copies.map(([, member]) => member) : Object.fromEntries(copies);
}

function splice(text: string, at: number, removed: number, added: string): string {
  const start = at % (text.length + 1);
  return text.slice(0, start) + added + text.slice(start + removed);
}

const isStructured = (sample: string) => /^(\{"|\[\{).*[\]}]$/.test(sample);

function changeValue(text: string, at: number, change: (value: unknown) => unknown): string {
  if (!isStructured(text)) return text;
  const root = JSON.parse(text);
  const places = placesIn(root);
  const [holder, key] = places[at % places.length] ?? [{}, ""];
  holder[key] = change(holder[key]);
  return JSON.stringify(root);
}

function placesIn(value: unknown): [Holder, string][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) => [[value as Holder, key], ...placesIn(member)]);
}
