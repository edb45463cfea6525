import { withoutStandInNulls } from "@/lib/catalog/overlay/simplify";
import { isJsonError, parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import type { Json } from "@/lib/json/value";
import type { ReplySchema } from "@/lib/models/reply-schemas";
import type { StrictForm } from "@/lib/models/structured-output";

/** Made only of fixed codes and the schema's own words, so it may go to the model, the caller and the trace. */
export interface ReplyIssue {
  /** `NOT_JSON`, `DUPLICATE_KEY`, `TOO_DEEP`, `UNDECLARED_KEY`, or the failed keyword, as in `MAX_LENGTH`. */
  code: string;
  /** A JSON Pointer in which `*` stands for any item, or for a key that the schema does not name. */
  path: string;
  allowed: Json[];
}

/** `text` is what to pass on: the reply itself, unless nulls that stood for missing fields were taken out. */
export type CheckedReply = { ok: true; text: string; value: Json } | { ok: false; issues: ReplyIssue[] };

const JSON_FAULTS = { syntax: "NOT_JSON", depth: "TOO_DEEP", duplicate: "DUPLICATE_KEY" };

/** Only a reply that is one JSON value, white space aside, can pass. `format` is what the provider was sent, if anything. */
export function checkReply(
  { contracts, own }: { contracts: ReplySchema[]; own?: ReplySchema },
  text: string,
  format?: StrictForm,
): CheckedReply {
  let value: Json;
  try {
    // The first of two equal keys would reach the caller unchecked.
    value = parseJson(text, { uniqueKeys: true });
  } catch (error) {
    if (!isJsonError(error)) throw error;
    return { ok: false, issues: [{ code: JSON_FAULTS[error.reason], path: "", allowed: [] }] };
  }

  const schemas = own ? [...contracts, own] : contracts;
  let issues = issuesOf(schemas, value);
  if (issues.length === 0) return { ok: true, text, value };
  if (format?.withoutStandIns === undefined) return { ok: false, issues };

  value = withoutStandInNulls(value, format.withoutStandIns);
  issues = issuesOf(schemas, value);
  return issues.length === 0 ? { ok: true, text: stringifyJson(value), value } : { ok: false, issues };
}

function issuesOf(schemas: ReplySchema[], value: Json): ReplyIssue[] {
  const issues = schemas
    .flatMap((schema) => schema.check(value))
    .map(({ rule, path, allowed }) => ({ code: codeOf(rule), path, allowed }));
  return [...new Map(issues.map((issue) => [stringifyJson(issue), issue])).values()];
}

function codeOf(keyword: string): string {
  if (keyword === "additionalProperties" || keyword === "unevaluatedProperties") return "UNDECLARED_KEY";
  return keyword.replace(/[A-Z]/g, "_$&").toUpperCase();
}
