import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
} from "yaml";
import { Mistakes, type Path, type Place } from "./mistakes";
import { syntaxCause } from "./syntax-errors";
import { expandVariables, type Variables } from "./variables";

const NOTHING = /^(|~|null|Null|NULL)$/;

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
  readonly #variables: Variables;

  constructor(file: string, text: string, variables: Variables) {
    this.mistakes = new Mistakes(file);
    this.#variables = variables;
    this.#document = parseDocument(text, {
      schema: "failsafe",
      merge: true,
      prettyErrors: false,
      resolveKnownTags: false,
      lineCounter: this.#lines,
    });

    const faults = [...this.#document.errors, ...this.#document.warnings];
    for (const { code, pos } of faults) {
      const { line } = this.#lines.linePos(pos[0]);
      const { lineStarts } = this.#lines;
      this.mistakes.add(
        { line, path: [] },
        syntaxCause(code, text.slice(lineStarts[line - 1], lineStarts[line])),
      );
    }
    if (faults.some(({ code }) => code !== "DUPLICATE_KEY")) this.mistakes.throwIfAny();

    this.#prepare(this.#document.contents, []);
    this.value = this.#toValue();
  }

  /** The line of the value's key, or of the nearest one above it that exists. */
  readonly placeOf = (path: Path): Place => {
    let node: unknown = this.#document.contents;
    let line = this.#lineOf(node);
    for (const step of path) {
      const pair = isMap(node) && node.items.findLast(({ key }) => isScalar(key) && key.value === step);
      node = pair ? pair.value : isSeq(node) && node.items[Number(step)];
      if (!pair && !node) break;
      line = this.#lineOf(pair ? pair.key : node);
    }
    return { line, path };
  };

  refuse(path: Path, cause: string): void {
    this.mistakes.add(this.placeOf(path), cause);
  }

  #lineOf(node: unknown): number {
    return isNode(node) && node.range ? this.#lines.linePos(node.range[0]).line : 1;
  }

  #prepare(node: unknown, path: Path): void {
    const refuse = (cause: string) => this.mistakes.add({ line: this.#lineOf(node), path }, cause);

    if (isSeq(node)) {
      for (const [index, item] of node.items.entries()) this.#prepare(item, [...path, index]);
    } else if (isMap(node)) {
      for (const pair of node.items) this.#prepare(pair, path);
    } else if (isPair(node)) {
      this.#prepareEntry(node.key, node.value, path);
    } else if (isAlias(node)) {
      if (!node.resolve(this.#document)) refuse(syntaxCause("BAD_ALIAS"));
    } else if (isScalar(node)) {
      const isListed = typeof path.at(-1) === "number";
      if (node.type === "PLAIN" && !isListed && NOTHING.test(String(node.value))) node.value = null;
      else {
        const { text, faults } = expandVariables(String(node.value), this.#variables);
        node.value = text;
        if (faults.length > 0) this.refuse(path, [...new Set(faults)].join("; "));
      }
    }
  }

  #prepareEntry(key: unknown, value: unknown, parent: Path): void {
    const name = isScalar(key) ? key.source : undefined;
    const place = { line: this.#lineOf(key), path: parent };
    if (name === undefined) this.mistakes.add(place, syntaxCause("NON_STRING_KEY"));
    else if (name === "__proto__") this.mistakes.add(place, "__proto__ cannot be a key");
    else if (name.includes("${")) this.mistakes.add(place, "variables are read in values, not in keys");
    else this.#prepare(value, [...parent, name]);
  }

  /** A key with no value stays, so that it is still checked, and holds undefined. */
  #toValue(): unknown {
    this.#document.options.logLevel = "silent";
    try {
      return withoutNulls(this.#document.toJS({ maxAliasCount: 10_000 }));
    } catch {
      // Aliases that point nowhere were already noted.
      this.mistakes.throwIfAny();
      this.refuse([], "an alias refers to itself, expands too far, or merges what is not a mapping");
      this.mistakes.throwIfAny();
    }
  }
}

function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isMapping(value)) return value ?? undefined;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withoutNulls(item)]));
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
