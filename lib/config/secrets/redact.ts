import { credentialsIn, type SourceSettings } from "@/lib/connectors/kinds";
import { isExactNumber, isJsonObject, type Json } from "@/lib/json/value";
import type { Path } from "../mistakes";
import type { Setup } from "../setup";
import { isSecretNumber, piecesOf } from "./find";
import { hidden, hideMatches, type Piece } from "./pieces";

/** A shorter one would also be found in ordinary words. */
const SHORTEST_REPEATED_SECRET = 8;

/** A text or a number of which some part, or all, is not to be shown. */
export interface Concealed {
  path: Path;
  pieces: Piece[];
  isNumber: boolean;
}

/** Copies the value at `path`. What `conceal` gives takes the place of each text, and of each secret number. */
export type Redactor = (value: Json, path: Path, conceal: (value: Concealed) => unknown) => unknown;

export function redactorOf(setup: Setup): Redactor {
  const repeated = credentialPattern(setup);

  return function redact(value, path, conceal): unknown {
    if (Array.isArray(value)) return value.map((item, index) => redact(item, [...path, index], conceal));
    if (isJsonObject(value)) {
      return new Map(
        Object.entries(value).map(([key, item]) => [key, redact(item, [...path, key], conceal)]),
      );
    }
    if (typeof value === "string") {
      // A credential may have been pasted into a document or a rule as well.
      const pieces = piecesOf(setup, path, value).flatMap((piece) =>
        typeof piece === "string" && repeated && isFreeText(path)
          ? hideMatches(piece, repeated, "secret")
          : [piece],
      );
      return conceal({ path, pieces, isNumber: false });
    }
    const isNumber = typeof value === "number" || isExactNumber(value);
    return isNumber && isSecretNumber(path, value)
      ? conceal({ path, pieces: hidden(String(value)), isNumber })
      : value;
  };
}

/** Names and grants are public, even where a weak password happens to be spelt the same. */
function isFreeText([section, , key]: Path): boolean {
  const isScope = section === "rules" && ["name", "tools", "models", "agents", "teams"].includes(String(key));
  const isClass = ["kind", "preset", "zone"].includes(String(key));
  return ["sources", "rules", "contracts", "quotable"].includes(String(section)) && !isScope && !isClass;
}

function credentialPattern({ sources, rules, providers }: Setup): RegExp | undefined {
  const credentials = [
    ...Object.values(sources).flatMap((source) => credentialsIn(source as SourceSettings)),
    ...Object.values(providers).flatMap(({ key }) => key ?? []),
    ...rules.flatMap(({ consult }) => consult?.token ?? []),
  ].filter(({ length }) => length >= SHORTEST_REPEATED_SECRET);
  const longestFirst = credentials.sort((a, b) => b.length - a.length);
  const escaped = longestFirst.map((secret) => secret.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return escaped.length > 0 ? new RegExp(escaped.join("|")) : undefined;
}
