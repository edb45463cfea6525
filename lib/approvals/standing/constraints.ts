import { z } from "zod";
import { canonicalJson, isSameJson } from "@/lib/json/canonical";
import { compareDecimals, toDecimal } from "@/lib/json/decimal";
import { stringifyJson } from "@/lib/json/stringify";
import { isExactNumber, type Json, type JsonObject, memberOf } from "@/lib/json/value";

// Browser code may import this file.

const json = z.custom<Json>((value) => value !== undefined, "needs a value");
const prefix = z.string().min(1, "must not be empty").max(2000);

export const constraintSchema = z.discriminatedUnion("is", [
  z.strictObject({
    is: z.literal("equal"),
    value: json.optional().describe("Without it, as in the approved call."),
  }),
  z.strictObject({ is: z.literal("one_of"), values: z.array(json).min(1).max(200) }),
  z
    .strictObject({ is: z.literal("range"), min: z.number().optional(), max: z.number().optional() })
    .refine(({ min, max }) => min !== undefined || max !== undefined, "needs min or max"),
  z.strictObject({
    is: z.literal("path"),
    prefix: prefix.describe("A folder, which the path must be inside."),
  }),
  z.strictObject({ is: z.literal("text"), prefix: prefix.describe("What the text must start with.") }),
  z.strictObject({ is: z.literal("any") }),
]);

export type Constraint = z.output<typeof constraintSchema>;

/** A constraint for every argument that a call may have. `equal` without a value asks for it to be absent. */
export type Constraints = [argument: string, constraint: Constraint][];

/** Two dots in a row, however a path or a URL can spell them. */
const TWO_DOTS = /(?:\.|%(?:25)*2e)[\t\r\n]*(?:\.|%(?:25)*2e)/i;

/** An argument that is not listed must be as it was in the approved call: equal, or absent if it was absent. */
export function completeConstraints(listed: Record<string, Constraint>, approved: JsonObject): Constraints {
  const given = new Map(Object.entries(listed));
  return [...new Set([...Object.keys(approved), ...given.keys()])].map((name) => {
    const constraint = given.get(name) ?? { is: "equal" };
    const isAsApproved = constraint.is === "equal" && constraint.value === undefined;
    return [name, isAsApproved ? { is: "equal", value: memberOf(approved, name) } : constraint];
  });
}

/** The first argument that is outside the constraints. */
export function firstOutside(constraints: Constraints, args: JsonObject): string | undefined {
  const known = new Map(constraints);
  return (
    constraints.find(([name, constraint]) => !allows(constraint, memberOf(args, name)))?.[0] ??
    Object.keys(args).find((name) => !known.has(name))
  );
}

export function allows(constraint: Constraint, value: Json | undefined): boolean {
  if (constraint.is === "any") return true;
  if (value === undefined) return constraint.is === "equal" && constraint.value === undefined;

  switch (constraint.is) {
    case "equal":
      return isSameJson(constraint.value, value);
    case "one_of":
      return constraint.values.map((each) => canonicalJson(each)).includes(canonicalJson(value));
    case "range":
      return isWithin(constraint, value);
    case "text":
      return startsWith(value, constraint.prefix);
    case "path": {
      const folder = /[\\/]$/.test(constraint.prefix) ? constraint.prefix : `${constraint.prefix}/`;
      // `folder/.` is the folder itself, and not something inside it.
      return startsWith(value, folder) && /[^\\/.]/.test(value.slice(folder.length));
    }
  }
}

function isWithin({ min, max }: { min?: number; max?: number }, value: Json): boolean {
  if (typeof value !== "number" && !isExactNumber(value)) return false;
  const comparedWith = (bound: number) => compareDecimals(toDecimal(value), toDecimal(bound));
  return (min === undefined || comparedWith(min) >= 0) && (max === undefined || comparedWith(max) <= 0);
}

function startsWith(value: Json, start: string): value is string {
  return typeof value === "string" && value.startsWith(start) && !TWO_DOTS.test(value.normalize("NFKC"));
}

/** Goes on from the argument's name, such as "is at most 500". */
export function describeConstraint(constraint: Constraint): string {
  switch (constraint.is) {
    case "equal":
      return constraint.value === undefined ? "is absent" : `is ${stringifyJson(constraint.value)}`;
    case "one_of":
      return `is one of ${constraint.values.map((value) => stringifyJson(value)).join(", ")}`;
    case "range": {
      const { min, max } = constraint;
      if (min === undefined) return `is at most ${max}`;
      return max === undefined ? `is at least ${min}` : `is from ${min} to ${max}`;
    }
    case "path":
      return `is inside ${stringifyJson(constraint.prefix)}`;
    case "text":
      return `starts with ${stringifyJson(constraint.prefix)}`;
    case "any":
      return "may be anything";
  }
}
