import type { z } from "zod";
import { type ConfigDocument, isMapping, valueAt } from "./document";
import { withJsonValues } from "./json-values";
import { closest, didYouMean, type Path } from "./mistakes";
import { STAND_IN_FORMS } from "./stand-ins";

/** One value in the file. */
export interface Entry {
  document: ConfigDocument;
  path: Path;
  value: unknown;
}

const EXPECTED: Record<string, string> = {
  array: "a list",
  boolean: "true or false",
  int: "a whole number",
  number: "a number",
  object: "a mapping of keys to values",
  record: "a mapping of keys to values",
  string: "text",
};

/** The parsed value, or undefined once its mistakes are noted. `keys` are offered for a misspelt one. */
export function check<Schema extends z.ZodType>(
  { document, path, value }: Entry,
  schema: Schema,
  keys: string[] = [],
): z.output<Schema> | undefined {
  const scalars = withScalarTypes(schema, value ?? {});
  const typed = withJsonValues(schema, { document, path, value: scalars });
  fitStandIns(schema, { document, path, value: typed });
  const parsed = schema.safeParse(typed, { error: plainCause });
  for (const issue of parsed.error?.issues ?? []) {
    const at = [...path, ...issue.path];
    if (issue.code !== "unrecognized_keys") document.refuse(at, issue.message);
    else for (const key of issue.keys) document.refuse([...at, key], unknownKeyCause(key, keys));
  }
  return parsed.data;
}

/** The same for one of `namedEntries`, with its name. */
export function checkNamed<Schema extends z.ZodObject>(
  entry: Entry & { name: string },
  names: z.ZodString,
  schema: Schema,
) {
  const name = check({ ...entry, value: entry.name }, names);
  const fields = check(entry, schema, Object.keys(schema.shape));
  return name && fields ? { ...fields, name } : undefined;
}

/** The entries of a mapping whose keys are names that the author chose. */
export function namedEntries({ document, path, value = {} }: Entry): (Entry & { name: string })[] {
  if (!isMapping(value)) {
    document.refuse(path, "must be a mapping of names to their settings");
    return [];
  }
  return Object.entries(value).map(([name, value]) => ({ document, path: [...path, name], name, value }));
}

export function listedEntries({ document, path, value = [] }: Entry): Entry[] {
  if (Array.isArray(value))
    return value.map((item, index) => ({ document, path: [...path, index], value: item }));
  document.refuse(path, "must be a list, each item of which starts with -");
  return [];
}

export function child({ document, path, value }: Entry, key: string): Entry {
  return { document, path: [...path, key], value: isMapping(value) ? value[key] : undefined };
}

function unknownKeyCause(key: string, keys: string[]): string {
  const others = keys.filter((known) => known !== key);
  return `is not a known key${didYouMean(closest(key, others))}`;
}

function plainCause(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined
        ? "is required"
        : `must be ${EXPECTED[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `${issue.input === undefined ? "is required, and " : ""}must be one of ${issue.values.join(", ")}`;
    case "too_small":
      return issue.origin === "number" ? `must be at least ${issue.minimum}` : "must not be empty";
    case "too_big":
      return issue.origin === "number" ? `must be at most ${issue.maximum}` : undefined;
    default:
      return undefined;
  }
}

/** Turns text into a number or a boolean exactly where the schema asks for one. */
function withScalarTypes(schema: z.ZodType, value: unknown): unknown {
  const root = { value: structuredClone(value) };
  for (const issue of schema.safeParse(value).error?.issues ?? []) {
    if (issue.code !== "invalid_type") continue;
    const steps = ["value", ...issue.path];
    const last = steps.pop() as PropertyKey;
    const holder = steps.reduce<object>((node, step) => Reflect.get(node, step), root);
    const text: unknown = Reflect.get(holder, last);
    if (typeof text === "string") Reflect.set(holder, last, readAs(issue.expected, text.trim()) ?? text);
  }
  return root.value;
}

/** Where the plain stand-in for an unset secret is refused, tries the other forms that secrets take. */
function fitStandIns(schema: z.ZodType, { document, path, value }: Entry): void {
  const faults = () => (schema.safeParse(value).error?.issues ?? []).map((issue) => issue.path);
  for (const at of faults().filter((at) => at.length > 0 && document.unsetAt([...path, ...at]).length > 0)) {
    for (const form of STAND_IN_FORMS) {
      Reflect.set(valueAt(value, at.slice(0, -1)) as object, at.at(-1) as PropertyKey, form);
      if (!faults().some((other) => String(other) === String(at))) break;
    }
  }
}

function readAs(type: string, text: string): number | boolean | undefined {
  if (type === "number" && /^-?\d+(\.\d+)?$/.test(text)) return Number(text);
  if (type === "boolean" && /^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
  return undefined;
}
