import type { Keys } from "@/lib/crypto/keys";
import { isSqlDialect } from "@/lib/facts/sql/dialects";
import type { Json, JsonObject } from "@/lib/json/value";
import type { DataType } from "@/lib/masking/data-types";
import { findPseudonyms, formatPseudonym } from "@/lib/masking/masks";
import { operandsOf } from "./sql-comparisons";
import { isWithin, mapTexts, someText } from "./texts";

/** The value behind each pseudonym. */
export type Restorations = Record<string, string>;

export interface Restoring {
  valueBehind(pseudonym: string): string | undefined;
  argumentKinds: Record<string, string>;
  /** The arguments that an admin named. */
  named: string[];
  /** The call reads an internal source, so that every argument counts. */
  isLookup: boolean;
}

/** The same for one value in every call and process, and no help in guessing the value. */
export function pseudonymOf(keys: Keys, type: DataType, raw: string): string {
  const digest = keys.digest("pseudonym", type === "email" ? raw.toLowerCase() : raw);
  return formatPseudonym(type, Buffer.from(digest, "base64url").toString("hex"));
}

export function hasPseudonym(value: Json, test: (pseudonym: string) => boolean = () => true): boolean {
  return someText(value, (text) => findPseudonyms(text).some(({ pseudonym }) => test(pseudonym)));
}

/** A value stays a value: it is quoted for the SQL or URL around it, and never enters a shell command. */
export function restorePseudonyms(
  args: JsonObject,
  { valueBehind, argumentKinds, named, isLookup }: Restoring,
): { arguments: JsonObject; restored: Restorations } {
  const restored: Restorations = {};
  function restore(text: string, quote: (value: string) => string | undefined = String): string {
    let result = "";
    let position = 0;
    for (const { start, end, pseudonym } of findPseudonyms(text)) {
      const value = valueBehind(pseudonym);
      const quoted = value === undefined ? undefined : quote(value);
      if (value === undefined || quoted === undefined) continue;
      restored[pseudonym] = value;
      result += text.slice(position, start) + quoted;
      position = end;
    }
    return result + text.slice(position);
  }

  const statements = Object.keys(argumentKinds).filter((name) => isSqlDialect(argumentKinds[name] ?? ""));
  const parametersAreCompared = statements.every((name) => comparesEveryPlaceholder(args[name]));
  const changed = mapTexts(args, (text, argument) => {
    const isNamed = isWithin(argument, named);
    const kind = argumentKinds[argument] ?? "";
    if (!(isNamed || isLookup) || kind === "shell") return text;
    if (kind === "url") return restore(text, (value) => encodeURIComponent(value.toWellFormed()));
    if (isSqlDialect(kind)) return inLiterals(text, isNamed, (literal) => restore(literal, quoteForSql));
    return isNamed || parametersAreCompared ? restore(text) : text;
  });
  return { arguments: Object.keys(restored).length > 0 ? (changed as JsonObject) : args, restored };
}

/** A restored value as it stands in text, JSON, SQL and a URL. */
export function spellingsOf(raw: string): string[] {
  return [
    raw,
    JSON.stringify(raw).slice(1, -1),
    raw.replaceAll("'", "''"),
    encodeURIComponent(raw.toWellFormed()),
  ];
}

/** A source may repeat what it was asked for, in a form that nothing else would mask. */
export function hideRestored(value: Json, restored: Restorations): Json {
  const spellings = Object.entries(restored).flatMap(([pseudonym, raw]) =>
    spellingsOf(raw).map((spelling) => [spelling, pseudonym] as const),
  );
  const pseudonyms = new Map(spellings.sort(([a], [b]) => b.length - a.length));
  const alternatives = [...pseudonyms.keys()].map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  // A bare number in JSON text is left to masking, which keeps it a number.
  const pattern = new RegExp(`(?<![A-Za-z\\d]|": ?)(?:${alternatives.join("|")})(?![A-Za-z\\d]|":)`, "g");
  return mapTexts(value, (text, member) =>
    /(^|\.)(type|mimeType|data|blob)$/.test(member) && /^[\w+/=.-]*$/.test(text)
      ? text
      : text.replace(pattern, (found) => pseudonyms.get(found) ?? found),
  );
}

function inLiterals(sql: string, anywhere: boolean, change: (literal: string) => string): string {
  let result = "";
  let position = 0;
  for (const { start, end, text, isCompared } of operandsOf(sql) ?? []) {
    if (!anywhere && !isCompared) continue;
    result += sql.slice(position, start) + change(text);
    position = end;
  }
  return result + sql.slice(position);
}

function comparesEveryPlaceholder(sql: Json | undefined): boolean {
  const operands = typeof sql === "string" ? operandsOf(sql) : undefined;
  return operands?.every(({ text, isCompared }) => isCompared || text.startsWith("'")) ?? false;
}

/** Databases disagree on what a backslash means, so a value with one is not restored. */
function quoteForSql(value: string): string | undefined {
  return value.includes("\\") ? undefined : value.replaceAll("'", "''");
}
