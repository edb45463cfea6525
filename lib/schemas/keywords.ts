import { tryParseJson } from "@/lib/json/parse";
import { type ExactNumber, isExactNumber, isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { type Draft, draftKnows } from "./drafts";
import { SchemaError } from "./error";
import { appendStep } from "./pointer";

export type Numeric = number | ExactNumber;

export function isNumeric(value: unknown): value is Numeric {
  return typeof value === "number" || isExactNumber(value);
}

/**
 * Reads the keywords of one schema object. Sloppiness that has a single meaning is accepted; any other
 * malformed value throws a `SchemaError` that names its place.
 */
export class Keywords {
  private readonly schema: JsonObject;
  private readonly pointer: string;
  private readonly draft: Draft;

  constructor(schema: JsonObject, pointer: string, draft: Draft) {
    this.schema = schema;
    this.pointer = pointer;
    this.draft = draft;
  }

  /** Many serialisers write null for a keyword that was never set, so only `const` can be null. */
  get(keyword: string): Json | undefined {
    const value = this.schema[keyword];
    if (value === undefined || (value === null && keyword !== "const")) return undefined;
    return draftKnows(this.draft, keyword) ? value : undefined;
  }

  string(keyword: string): string | undefined {
    const value = this.get(keyword);
    return value === undefined || typeof value === "string" ? value : this.fail(keyword, "must be a string");
  }

  number(keyword: string): Numeric | undefined {
    const value = this.get(keyword);
    if (value === undefined) return undefined;
    const number = typeof value === "string" ? tryParseJson(value) : value;
    return isNumeric(number) ? number : this.fail(keyword, "must be a number");
  }

  count(keyword: string): number | undefined {
    const value = this.number(keyword);
    if (value === undefined) return undefined;
    const count = Number(String(value));
    return Number.isInteger(count) && count >= 0 ? count : this.fail(keyword, "must be a whole number");
  }

  flag(keyword: string): boolean {
    const value = this.get(keyword) ?? false;
    return typeof value === "boolean" ? value : this.fail(keyword, "must be true or false");
  }

  list(keyword: string): Json[] | undefined {
    const value = this.get(keyword);
    return value === undefined || Array.isArray(value) ? value : this.fail(keyword, "must be an array");
  }

  entries(keyword: string): [string, Json][] {
    const value = this.get(keyword);
    // PHP and Lua write an empty map as [].
    if (value === undefined || (Array.isArray(value) && value.length === 0)) return [];
    return isJsonObject(value) ? Object.entries(value) : this.fail(keyword, "must be an object");
  }

  /** Checks that `value`, found under `keyword`, is a list of property names. */
  names(keyword: string, value: Json): string[] {
    if (Array.isArray(value) && value.every((name) => typeof name === "string")) return value;
    return this.fail(keyword, "must list property names in an array");
  }

  fail(keyword: string, cause: string): never {
    throw new SchemaError(appendStep(this.pointer, keyword), cause);
  }
}
