import { type Path, quote, spellMember, spellPath } from "../syntax";
import { type OperatorName, operators } from "./operators";

/** One row of the builder. */
export interface Condition {
  /** Besides the variables of expressions, `now.hour` and `now.weekday`. */
  field: Path;
  operator: OperatorName;
  /** As they were typed. An operator that takes one value uses the first. */
  values: string[];
  /** For `now`. */
  zone?: string;
  /** What the row counts as when the field is absent or null. Without it, the rule then fails, which denies. */
  ifAbsent?: boolean;
}

export interface Conditions {
  match: "all" | "any";
  rows: Condition[];
}

export const CLOCK_METHODS: Record<string, string> = { hour: "getHours", weekday: "getDayOfWeek" };

/** In the order of CEL's numbers for them. */
export const WEEKDAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

const HOUR = /^(1?\d|2[0-3])$/;
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

/** Whatever was typed ends up inside a literal, so it cannot change what the expression means. */
export function writeConditions({ match, rows }: Conditions): string {
  const clauses = rows.map((row) =>
    rows.length > 1 && isGuarded(row) ? `(${writeCondition(row)})` : writeCondition(row),
  );
  return clauses.join(match === "all" ? " && " : " || ");
}

export function writeCondition(row: Condition): string {
  const absent = absenceOf(row.field);
  const test = operators[row.operator].write(readingOf(row), operandOf(row), absent);
  return isGuarded(row) ? `${absent} ? ${row.ifAbsent} : ${test}` : test;
}

/** Why a row cannot be saved yet. */
export function faultOf({ field, operator, values, zone = "" }: Condition): string | undefined {
  const { takes } = operators[operator];
  if (field.length < 2) return "Choose what to test.";
  if (field.includes("")) return "Give its name.";
  if (field[0] === "now" && !isTimeZone(zone)) return "Give a time zone, such as Europe/Paris.";
  if (field[0] === "now" && takes === "number" && !HOUR.test(values[0]?.trim() ?? ""))
    return "Give an hour from 0 to 23.";
  if (takes === "number" && !NUMBER.test(values[0]?.trim() ?? "")) return "Give a number, such as 1500.5.";
  if (takes === "days" && !values.every((day) => /^[0-6]$/.test(day))) return "Choose days of the week.";
  if (takes === "texts" || takes === "days") return values.length === 0 ? "Give at least one." : undefined;
  const isBlank = takes !== "nothing" && !values[0];
  return isBlank && operator !== "is" && operator !== "isNot" ? "Give a value." : undefined;
}

export function describeConditions({ match, rows }: Conditions): string {
  return rows.map(describeCondition).join(match === "all" ? " and " : " or ");
}

function describeCondition({ field, operator, values, zone, ifAbsent }: Condition): string {
  const { label, takes } = operators[operator];
  const name = (/^(args|facts|now)$/.test(field[0] ?? "") ? field.slice(1) : field).join(".");
  const shown = values.map((value) => {
    if (takes === "days") return WEEKDAYS[Number(value)];
    return takes === "text" || takes === "texts" ? `“${value}”` : value;
  });
  const parts = [name, zone && `(${zone})`, label, shown.join(", "), ifAbsent && "or absent"];
  return parts.filter(Boolean).join(" ");
}

function isGuarded({ ifAbsent, operator }: Condition): boolean {
  return ifAbsent !== undefined && operators[operator].type !== "any";
}

function readingOf({ field, zone = "" }: Condition): string {
  return field[0] === "now" ? `now.${CLOCK_METHODS[field[1] ?? ""]}(${quote(zone)})` : spellPath(field);
}

/** Models often send null for an argument that they mean to leave out. */
function absenceOf(field: Path): string {
  const isClaim = field[0] === "run" && field.length > 2;
  if (field[0] !== "args" && !isClaim) return `!has(${spellPath(field)})`;
  const [holder, members] = isClaim ? ["run.claims", field.slice(2)] : ["args", field.slice(1)];
  return `${holder}${members.map((name) => spellMember(name, "?")).join("")}.orValue(null) == null`;
}

function operandOf({ operator, values }: Condition): string {
  const [first = ""] = values;
  switch (operators[operator].takes) {
    case "nothing":
      return "";
    case "text":
      return quote(first);
    case "texts":
      return `[${values.map(quote).join(", ")}]`;
    case "number":
      return numberOf(first);
    case "days":
      return `[${values.map(numberOf).join(", ")}]`;
    case "claim":
      return spellPath(["run", "claims", first]);
  }
}

function numberOf(text: string): string {
  return NUMBER.test(text.trim()) ? text.trim() : quote(text);
}

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}
