import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Pair,
  parseDocument,
} from "yaml";
import type { Json } from "@/lib/json/value";
import { Mistakes, type Path, type Place } from "./mistakes";
import { CUSTOM_TAGS, WrittenScalar } from "./scalar";
import { withStandIns } from "./stand-ins";
import { syntaxCause } from "./syntax-errors";
import { expandVariables, unsetCause, type Variables } from "./variables";

const SHORTEST_CONCEALED = 6;
/** Explaining one reads its whole line, and one broken line can cause thousands. */
const MOST_SYNTAX_FAULTS = 50;

export interface Reading {
  /** What messages call the file. */
  kind?: string;
  /** Without them, `${` means nothing special. */
  variables?: Variables;
  /** For a file that is only checked: where secrets go, an unset variable gets a stand-in. */
  secretsOptional?: boolean;
}

/**
 * A parsed file that can still say where each value stands. Every scalar is kept as the text that was
 * written, so `1.10` and `007` survive; `check` makes numbers and booleans where a schema wants them.
 */
export class ConfigDocument {
  readonly mistakes: Mistakes;
  /** Undefined for a file that holds nothing but comments. */
  readonly value: unknown;
  readonly #lines = new LineCounter();
  readonly #document: Document;
  readonly #reading: Reading;
  readonly #text: string;
  readonly #scalars: WrittenScalar[] = [];
  /** The entries of each mapping, by key. With it and `#anchors`, no look-up reads the file again. */
  readonly #entries = new Map<unknown, Map<string, Pair>>();
  readonly #anchors = new Set<string>();
  /** The file with its aliases and merges resolved, and each scalar as its position in `#scalars`. */
  readonly #outline: unknown;

  constructor(file: string, text: string, reading: Reading) {
    this.mistakes = new Mistakes(file, reading.kind);
    this.#reading = reading;
    this.#text = text;
    this.#document = this.#parse();

    const faults = [...this.#document.errors, ...this.#document.warnings];
    for (const { code, pos } of faults.slice(0, MOST_SYNTAX_FAULTS)) {
      const { line } = this.#lines.linePos(pos[0]);
      const { lineStarts } = this.#lines;
      this.mistakes.add(
        { line, path: [] },
        syntaxCause(code, text.slice(lineStarts[line - 1], lineStarts[line])),
      );
    }
    this.mistakes.throwIfAny();

    this.#prepare(this.#document.contents, []);
    this.#outline = this.#toOutline();
    this.value = this.#fill(this.#outline, (scalar) => scalar?.text);
  }

  /** The line of the value's key, or of the nearest one above it that exists. */
  readonly placeOf = (path: Path): Place => {
    let node: unknown = this.#document.contents;
    let line = this.#lineOf(node);
    for (const step of path) {
      const pair = this.#entries.get(node)?.get(String(step));
      node = pair ? pair.value : isSeq(node) && node.items[Number(step)];
      if (!pair && !node) break;
      line = this.#lineOf(pair ? pair.key : node);
    }
    return { line, path };
  };

  refuse(path: Path, cause: string): void {
    const [unset] = this.unsetAt(path);
    this.mistakes.add(this.placeOf(path), unset ? unsetCause(unset) : cause);
  }

  /** Puts `${NAME}` back wherever a text holds what one of the file's variables gave, if that is long enough to tell. */
  readonly withoutVariables = (text: string): string => {
    const names = new Set(this.#scalars.flatMap(({ variableNames }) => variableNames));
    return [...names]
      .map((name) => ({ name, value: this.#reading.variables?.[name]?.trim() ?? "" }))
      .filter(({ value }) => value.length >= SHORTEST_CONCEALED)
      .reduce((shown, { name, value }) => shown.replaceAll(value, () => `\${${name}}`), text);
  };

  /** The variables in this value that have only a stand-in. */
  unsetAt(path: Path): string[] {
    const scalar = this.#scalarOf(valueAt(this.#outline, path));
    return scalar?.variableNames.filter((name) => this.#reading.variables?.[name] === undefined) ?? [];
  }

  /** For a mistake at `offset` in a text, once trimmed. `cause` may quote that text, unless a variable is in it. */
  refuseWithin(path: Path, offset: number, cause: string): void {
    const scalar = this.#scalarOf(valueAt(this.#outline, path));
    const position = scalar && this.#lines.linePos(scalar.positionOf(offset, this.#text));
    const place = position ? { line: position.line, column: position.col, path } : this.placeOf(path);
    this.mistakes.add(
      place,
      scalar?.variableNames.length ? "is not valid once its variables are filled in" : cause,
    );
  }

  /** The value with the types that its author wrote: `5` is a number, and `"5"` is text. */
  jsonAt(path: Path): Json {
    return this.#fill(valueAt(this.#outline, path), (scalar) => scalar?.json ?? null) as Json;
  }

  #parse(): Document {
    try {
      return parseDocument(this.#text, {
        schema: "failsafe",
        customTags: CUSTOM_TAGS,
        merge: true,
        prettyErrors: false,
        resolveKnownTags: false,
        // The library's own check takes quadratic time.
        uniqueKeys: false,
        lineCounter: this.#lines,
      });
    } catch (error) {
      if (error instanceof RangeError)
        this.mistakes.add({ line: 1, path: [] }, "the file is nested too deeply");
      this.mistakes.throwIfAny();
      throw error;
    }
  }

  #lineOf(node: unknown): number {
    return isNode(node) && node.range ? this.#lines.linePos(node.range[0]).line : 1;
  }

  #prepare(node: unknown, path: Path): void {
    const refuse = (cause: string) => this.mistakes.add({ line: this.#lineOf(node), path }, cause);
    if (isNode(node) && node.anchor) this.#anchors.add(node.anchor);

    if (isSeq(node)) {
      for (const [index, item] of node.items.entries()) this.#prepare(item, [...path, index]);
    } else if (isMap(node)) {
      const entries = new Map<string, Pair>();
      this.#entries.set(node, entries);
      for (const pair of node.items) this.#prepareEntry(pair, entries, path);
    } else if (isAlias(node)) {
      if (!this.#anchors.has(node.source)) refuse(syntaxCause("BAD_ALIAS"));
    } else if (isScalar(node)) {
      const { variables, secretsOptional } = this.#reading;
      const known = variables && secretsOptional ? withStandIns(variables, node, path) : variables;
      const scalar = new WrittenScalar(node, known, typeof path.at(-1) === "number");
      node.value = this.#scalars.push(scalar) - 1;
      if (scalar.faults.length > 0) this.mistakes.add(this.placeOf(path), scalar.faults.join("; "));
    }
  }

  #prepareEntry(pair: Pair, entries: Map<string, Pair>, parent: Path): void {
    const { key, value } = pair;
    const refuse = (cause: string) => this.mistakes.add({ line: this.#lineOf(key), path: parent }, cause);
    if (!isScalar(key) || key.source === undefined) {
      refuse(syntaxCause("NON_STRING_KEY"));
      return;
    }
    const { text: name, faults } = expandVariables(key.source, this.#reading.variables && {});
    if (name !== key.source) key.value = name;
    if (key.anchor) this.#anchors.add(key.anchor);
    // A merge key's value is a symbol, and there may be several.
    if (entries.has(name) && key.value === name)
      this.mistakes.add({ line: this.#lineOf(key), path: [] }, syntaxCause("DUPLICATE_KEY"));
    entries.set(name, pair);

    if (name === "__proto__") refuse("__proto__ cannot be a key");
    else if (faults.length > 0) refuse("variables are read in values, not in keys");
    else this.#prepare(value, [...parent, name]);
  }

  #toOutline(): unknown {
    this.#document.options.logLevel = "silent";
    try {
      // The copy fails where an alias refers to itself.
      return JSON.parse(JSON.stringify(this.#document.toJS({ maxAliasCount: 10_000 })));
    } catch {
      // Aliases that point nowhere were already noted.
      this.mistakes.throwIfAny();
      this.refuse([], "an alias refers to itself, expands too far, or merges what is not a mapping");
      this.mistakes.throwIfAny();
    }
  }

  /** A key with no value stays, so that it is still checked. */
  #fill(outline: unknown, read: (scalar?: WrittenScalar) => unknown): unknown {
    if (Array.isArray(outline)) return outline.map((item) => this.#fill(item, read));
    if (!isMapping(outline)) return read(this.#scalarOf(outline));
    return Object.fromEntries(Object.entries(outline).map(([key, item]) => [key, this.#fill(item, read)]));
  }

  #scalarOf(outline: unknown): WrittenScalar | undefined {
    return typeof outline === "number" ? this.#scalars[outline] : undefined;
  }
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce(
    (node, step) => (typeof node === "object" && node ? Reflect.get(node, step) : undefined),
    root,
  );
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
