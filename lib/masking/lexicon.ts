import { RE2JS } from "re2js";
import type { DataType, Span } from "./data-types";
import type { MaskingSettings } from "./settings";
import { WordIndex } from "./word-index";

/** What admins have taught the gate to find, and to leave alone. */
export class Lexicon {
  readonly isEmpty: boolean;
  readonly #patterns: { regex: RE2JS; type: DataType; why: string }[];
  readonly #words = new WordIndex("is in a dictionary", { ignoresCase: true });
  readonly #exceptions: Set<string>;

  constructor({
    patterns,
    dictionaries,
    exceptions,
  }: Pick<MaskingSettings, "patterns" | "dictionaries" | "exceptions">) {
    this.#patterns = patterns.map(({ name, regex, secret }) => ({
      regex: RE2JS.compile(regex),
      type: secret ? "secret" : `custom:${name}`,
      why: `matches the pattern ${name}`,
    }));
    for (const { name, words } of dictionaries) {
      for (const word of words) this.#words.add(word, `custom:${name}`);
    }
    this.#exceptions = new Set(exceptions.map(comparable));
    this.isEmpty = patterns.length === 0 && this.#words.isEmpty;
  }

  /** In no order, and possibly overlapping. */
  find(text: string, secretsOnly: boolean): Span[] {
    const spans = secretsOnly || this.#words.isEmpty ? [] : this.#words.find(text);
    for (const { regex, type, why } of this.#patterns) {
      if ((secretsOnly && type !== "secret") || !regex.test(text)) continue;
      const matcher = regex.matcher(text);
      while (matcher.find()) {
        if (matcher.end() > matcher.start())
          spans.push({ start: matcher.start(), end: matcher.end(), type, why });
      }
    }
    return spans;
  }

  isException(type: DataType, raw: string): boolean {
    if (this.#exceptions.size === 0 || type === "secret") return false;
    const value = comparable(raw);
    return (
      this.#exceptions.has(value) || (type === "email" && this.#exceptions.has(value.replace(/^[^@]*/, "*")))
    );
  }
}

/** A number is the same however it is grouped. */
function comparable(value: string): string {
  return /^[\d ()+-]+$/.test(value) ? value.replace(/\D/g, "") : value.toLowerCase();
}
