import type { ValueType } from "../tool-arguments";

export type FieldType = ValueType | "weekday";

export interface Operator {
  label: string;
  /** The kind of field that it is for. `any` is for every field that may be absent, and `id` for text and numbers. */
  type: FieldType | "id";
  takes: "nothing" | "text" | "texts" | "number" | "days" | "claim";
  /** `value` is already a safe piece of CEL, and `absent` tests that the field has no value. */
  write(field: string, value: string, absent: string): string;
}

const operator = (
  type: Operator["type"],
  label: string,
  takes: Operator["takes"],
  write: Operator["write"],
): Operator => ({ type, label, takes, write });

const infix = (sign: string) => (field: string, value: string) => `${field} ${sign} ${value}`;
const method = (name: string) => (field: string, value: string) => `${field}.${name}(${value})`;
const notMethod = (name: string) => (field: string, value: string) => `!${field}.${name}(${value})`;
const notIn = (field: string, value: string) => `!(${field} in ${value})`;

export const operators = {
  is: operator("text", "is", "text", infix("==")),
  isNot: operator("text", "is not", "text", infix("!=")),
  oneOf: operator("text", "is one of", "texts", infix("in")),
  noneOf: operator("text", "is none of", "texts", notIn),
  starts: operator("text", "starts with", "text", method("startsWith")),
  notStarts: operator("text", "does not start with", "text", notMethod("startsWith")),
  ends: operator("text", "ends with", "text", method("endsWith")),
  notEnds: operator("text", "does not end with", "text", notMethod("endsWith")),
  contains: operator("text", "contains", "text", method("contains")),
  notContains: operator("text", "does not contain", "text", notMethod("contains")),
  matches: operator("text", "matches the pattern", "text", method("matches")),
  notMatches: operator("text", "does not match the pattern", "text", notMethod("matches")),
  isClaim: operator("text", "is the claim", "claim", infix("==")),
  notClaim: operator("text", "is not the claim", "claim", infix("!=")),

  above: operator("number", "is more than", "number", infix(">")),
  atLeast: operator("number", "is at least", "number", infix(">=")),
  below: operator("number", "is less than", "number", infix("<")),
  atMost: operator("number", "is at most", "number", infix("<=")),
  equals: operator("number", "equals", "number", infix("==")),
  differs: operator("number", "does not equal", "number", infix("!=")),

  // A subject is always text, and the id that it is compared with may be a number.
  isSubject: operator("id", "is the run’s subject", "nothing", (field) => `string(${field}) == run.subject`),
  notSubject: operator(
    "id",
    "is not the run’s subject",
    "nothing",
    (field) => `string(${field}) != run.subject`,
  ),

  yes: operator("bool", "is true", "nothing", (field) => field),
  no: operator("bool", "is false", "nothing", (field) => `!${field}`),

  includes: operator(
    "texts",
    "includes any of",
    "texts",
    (field, value) => `${field}.exists(x, x in ${value})`,
  ),
  excludes: operator(
    "texts",
    "includes none of",
    "texts",
    (field, value) => `!${field}.exists(x, x in ${value})`,
  ),
  only: operator("texts", "includes only", "texts", (field, value) => `${field}.all(x, x in ${value})`),
  notOnly: operator(
    "texts",
    "includes anything but",
    "texts",
    (field, value) => `!${field}.all(x, x in ${value})`,
  ),
  anyMatches: operator(
    "texts",
    "has an item matching",
    "text",
    (field, value) => `${field}.exists(x, x.matches(${value}))`,
  ),

  longer: operator("list", "has more items than", "number", (field, value) => `size(${field}) > ${value}`),
  empty: operator("list", "is empty", "nothing", (field) => `size(${field}) == 0`),

  onDays: operator("weekday", "is one of", "days", infix("in")),
  notOnDays: operator("weekday", "is none of", "days", notIn),

  absent: operator("any", "is absent", "nothing", (_field, _value, absent) => absent),
  given: operator("any", "is given", "nothing", (_field, _value, absent) => `!(${absent})`),
};

export type OperatorName = keyof typeof operators;

export const operatorNames = Object.keys(operators) as OperatorName[];

/** Those that fit a field, the most usual first. */
export function operatorsFor({ type, optional }: { type: FieldType; optional: boolean }): OperatorName[] {
  return operatorNames.filter((name) => {
    const own = operators[name].type;
    if (own === "any") return optional || type === "object";
    if (type === "any") return own !== "weekday";
    if (own === "id") return type === "text" || type === "number";
    return own === type || (own === "list" && type === "texts");
  });
}
