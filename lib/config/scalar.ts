import { parse, type Scalar } from "yaml";
import { parseJson, tryParseJson } from "@/lib/json/parse";
import type { Json } from "@/lib/json/value";
import { expandVariables, type Variables, variablesIn, writtenOffset } from "./variables";

/** `!json ${NAME}` reads a variable as JSON, for a secret that is not text. */
export const JSON_TAG = "!json";
export const CUSTOM_TAGS = [{ tag: JSON_TAG, resolve: (text: string) => text }];

const NOTHING = /^(|~|null|Null|NULL)$/;
const BOOLEAN = /^(true|True|TRUE|false|False|FALSE)$/;
/** `007` is more likely a code than a number. */
const NUMBER = /^([-+]?)(0|[1-9]\d*|(?=\.\d))(?:(\.\d+)|\.)?([eE][-+]?\d{1,9})?$/;

/** What stands for one character of the value, in each style that has escapes. */
const SPELLINGS: Record<string, RegExp> = {
  QUOTE_DOUBLE: /\\(?:x..|u.{4}|U.{8}|.)|\S/gs,
  QUOTE_SINGLE: /''|\S/g,
};

/** One scalar of a file: as text, as JSON, and as characters that have a place. */
export class WrittenScalar {
  /** With its variables filled in. Undefined where a key was given no value. */
  readonly text: string | undefined;
  readonly faults: string[];
  readonly #node: Scalar;
  readonly #written: string;
  readonly #variables: Variables | undefined;

  constructor(node: Scalar, variables: Variables | undefined, isListed: boolean) {
    this.#node = node;
    this.#written = String(node.value ?? "");
    this.#variables = variables;

    const { text, faults } = expandVariables(this.#written, variables);
    this.text = this.#isBare && !isListed && NOTHING.test(this.#written) ? undefined : text;
    // A condition such as `! has(args.id)` would turn into its opposite.
    if (node.tag === "!") faults.push("YAML drops the ! before this value. Put both in quotes");
    if (node.tag === JSON_TAG && faults.length === 0 && tryParseJson(text) === undefined)
      faults.push("must be JSON");
    this.faults = [...new Set(faults)];
  }

  /** What comes from a variable is text, unless it is tagged. */
  get json(): Json {
    if (this.#node.tag === JSON_TAG) return tryParseJson(this.text ?? "") ?? null;
    if (!this.#isBare) return this.text ?? null;
    if (NOTHING.test(this.#written)) return null;
    if (BOOLEAN.test(this.#written)) return this.#written.toLowerCase() === "true";

    const [isNumber, sign, whole, fraction = "", exponent = ""] = NUMBER.exec(this.#written) ?? [];
    if (!isNumber) return this.text ?? null;
    return parseJson(`${sign === "-" ? "-" : ""}${whole || "0"}${fraction}${exponent}`);
  }

  get variableNames(): string[] {
    return this.#variables ? variablesIn(this.#written) : [];
  }

  /**
   * The offset in the file of the character at `offset` in the trimmed text. Folding and indentation change
   * only white space, so it is found by counting the other characters.
   */
  positionOf(offset: number, file: string): number {
    const { text = "" } = this;
    const { type = "PLAIN", range } = this.#node;
    const target = writtenOffset(
      this.#written,
      this.#variables,
      offset + text.length - text.trimStart().length,
    );
    let ahead = countVisible(this.#written.slice(0, target));

    let [start = 0, end = 0] = range ?? [];
    if (type.startsWith("QUOTE")) [start, end] = [start + 1, end - 1];
    if (type.startsWith("BLOCK")) start = file.indexOf("\n", start) + 1;

    let position = start;
    for (const { 0: spelling, index } of file.slice(start, end).matchAll(SPELLINGS[type] ?? /\S/g)) {
      const isEscape = type === "QUOTE_DOUBLE" && spelling.startsWith("\\");
      ahead -= isEscape ? countVisible(parse(`"${spelling.replace("\n", "n")}"`)) : 1;
      if (ahead < 0) return start + index;
      position = start + index + spelling.length;
    }
    return position;
  }

  get #isBare(): boolean {
    return this.#node.type === "PLAIN" && !this.#node.tag;
  }
}

function countVisible(text: string): number {
  return text.replace(/\s/g, "").length;
}
