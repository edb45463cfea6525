import { setImmediate as yieldToCalls } from "node:timers/promises";
import {
  Composer,
  type CST,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  Parser,
  type Scalar,
  type YAMLMap,
} from "yaml";
import { yamlCause } from "@/lib/core/yaml-cause";
import { parseJson } from "@/lib/json/parse";
import { isJsonObject, type Json, type JsonObject, setMember } from "@/lib/json/value";
import { unusableDocument } from "./faults";

export const MAX_DEPTH = 200;
const MAX_ALIASED_VALUES = 1_000_000;
const TOKENS_BETWEEN_PAUSES = 5000;
const DECIMAL = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/** Reads YAML as JSON data, with exact numbers. It pauses as it goes, since a large document takes seconds. */
export async function parseYaml(text: string): Promise<Json> {
  const refuse = (offset: number, cause: string): never => {
    throw unusableDocument(`on line ${lineAt(text, offset)}, ${cause}`);
  };
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > MAX_DEPTH)
      refuse(parser.offset, `it is nested deeper than ${MAX_DEPTH} levels`);
    if (++count % TOKENS_BETWEEN_PAUSES === 0) await yieldToCalls();
  }
  tokens.push(...parser.end());

  // The library's own check for repeated keys takes quadratic time.
  const [document, second] = new Composer({ uniqueKeys: false, schema: "core" }).compose(tokens);
  const [error] = document?.errors ?? [];
  if (error) refuse(error.pos[0], yamlCause(error.code));
  if (second && !(isScalar(second.contents) && second.contents.value === null)) {
    refuse(second.range[0], yamlCause("MULTIPLE_DOCS"));
  }
  return new NodeReader(refuse).read(document?.contents);
}

/** An alias shares its anchor's value, and counts as a copy of it towards the limit. */
class NodeReader {
  readonly #refuse: (node: unknown, cause: string) => never;
  readonly #anchors = new Map<string, { value: Json; size: number }>();
  #values = 0;
  #aliased = 0;

  constructor(refuse: (offset: number, cause: string) => never) {
    this.#refuse = (node, cause) => refuse((isNode(node) && node.range?.[0]) || 0, cause);
  }

  read(node: unknown): Json {
    if (isAlias(node)) {
      const { value, size } =
        this.#anchors.get(node.source) ??
        this.#refuse(node, "an alias refers to itself or to no anchor above it");
      this.#values += size;
      this.#aliased += size;
      if (this.#aliased > MAX_ALIASED_VALUES)
        this.#refuse(node, `aliases expand to more than ${MAX_ALIASED_VALUES} values`);
      return value;
    }

    const before = this.#values++;
    let value: Json = null;
    if (isMap(node)) value = this.#readMapping(node);
    else if (isSeq(node)) value = node.items.map((item) => this.read(item));
    else if (isScalar(node)) value = readScalar(node);
    if (isNode(node) && node.anchor) this.#anchors.set(node.anchor, { value, size: this.#values - before });
    return value;
  }

  #readMapping({ items }: YAMLMap): JsonObject {
    const own: JsonObject = {};
    let merged: JsonObject | undefined;
    for (const { key, value } of items) {
      const name = isScalar(key) ? (key.source ?? "") : this.#refuse(key, yamlCause("NON_STRING_KEY"));
      if (Object.hasOwn(own, name)) this.#refuse(key, yamlCause("DUPLICATE_KEY"));
      const member = this.read(value);
      if (name !== "<<") setMember(own, name, member);
      else for (const source of [member].flat().filter(isJsonObject)) merged = { ...source, ...merged };
    }
    return merged ? { ...merged, ...own } : own;
  }
}

function readScalar({ value, source = "" }: Scalar): Json {
  if (typeof value === "number") {
    if (DECIMAL.test(source)) return parseJson(source);
    // `007` is more likely a code than a number, and JSON has no `.inf`.
    return /^0\d/.test(source) || !Number.isFinite(value) ? source : value;
  }
  return value === null || typeof value === "boolean" ? value : source;
}
