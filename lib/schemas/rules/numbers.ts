import { compareDecimals, type Decimal, toDecimal } from "@/lib/json/decimal";
import { ExactNumber } from "@/lib/json/value";
import { clip } from "../error";
import { isNumeric, type Keywords, type Numeric } from "../keywords";
import type { Rule } from "../node";
import { assertion } from "./common";

const BOUNDS = [
  { inclusive: "minimum", exclusive: "exclusiveMinimum", side: 1, upTo: "at least", beyond: "greater than" },
  { inclusive: "maximum", exclusive: "exclusiveMaximum", side: -1, upTo: "at most", beyond: "less than" },
];

const INTEGER_FORMATS = new Map<unknown, [Numeric, Numeric]>([
  ["int32", [-(2 ** 31), 2 ** 31 - 1]],
  ["int64", [new ExactNumber("-9223372036854775808"), new ExactNumber("9223372036854775807")]],
]);

const MAX_DIVISOR_DIGITS = 100;

/** Long division takes this many digits at a time, because `BigInt` reads long texts in more than linear time. */
const CHUNK_DIGITS = 200;

/** Every rule judges the decimal that the agent wrote, never the nearest double. */
export function numberRules(keywords: Keywords, formats: boolean): Rule[] {
  const rules: Rule[] = [];
  const add = (keyword: string, advice: string, holds: (value: Numeric) => boolean) =>
    rules.push(assertion(keyword, clip(advice), (value) => !isNumeric(value) || holds(value)));

  for (const { inclusive, exclusive, side, upTo, beyond } of BOUNDS) {
    // In draft 4 and OpenAPI 3.0, the exclusive keyword is a flag on the inclusive one.
    const flag = keywords.get(exclusive);
    const limit = keywords.number(inclusive);
    const strictLimit = flag === true ? limit : flag === false ? undefined : keywords.number(exclusive);
    if (strictLimit !== undefined) {
      add(exclusive, `must be ${beyond} ${strictLimit}`, (value) => side * compare(value, strictLimit) > 0);
    }
    if (limit !== undefined && flag !== true) {
      add(inclusive, `must be ${upTo} ${limit}`, (value) => side * compare(value, limit) >= 0);
    }
  }

  const divisor = keywords.number("multipleOf");
  if (divisor !== undefined) {
    const { sign, digits } = toDecimal(divisor);
    if (sign <= 0 || digits.length > MAX_DIVISOR_DIGITS) {
      keywords.fail("multipleOf", `must be above zero, with at most ${MAX_DIVISOR_DIGITS} digits`);
    }
    add("multipleOf", `must be a multiple of ${divisor}`, multipleTest(divisor));
  }

  const range = formats && INTEGER_FORMATS.get(keywords.get("format"));
  if (range) {
    const [min, max] = range;
    const fits = (value: Numeric) => isInteger(value) && compare(value, min) >= 0 && compare(value, max) <= 0;
    add("format", `must be an integer from ${min} to ${max}`, fits);
  }
  return rules;
}

export function isInteger(value: Numeric): boolean {
  return typeof value === "number" ? Number.isInteger(value) : lastPlace(toDecimal(value)) >= 0;
}

function compare(a: Numeric, b: Numeric): number {
  // Rounding never reverses an order, so the digits matter only when the nearest doubles are equal.
  const difference = Number(a) - Number(b);
  if (difference || (typeof a === "number" && typeof b === "number")) return difference;
  return compareDecimals(toDecimal(a), toDecimal(b));
}

function multipleTest(divisor: Numeric): (value: Numeric) => boolean {
  const unit = toDecimal(divisor);
  const modulus = BigInt(unit.digits);
  // Zeros add only factors of 2 and 5, and the modulus has fewer than four of either for each digit.
  const usefulZeros = 4 * unit.digits.length;

  return (value) => {
    if (Number.isSafeInteger(value) && Number.isSafeInteger(divisor))
      return Number(value) % Number(divisor) === 0;
    const decimal = toDecimal(value);
    if (decimal.sign === 0) return true;
    const zeros = lastPlace(decimal) - lastPlace(unit);
    return zeros >= 0 && remainder(decimal.digits + "0".repeat(Math.min(zeros, usefulZeros)), modulus) === 0n;
  };
}

/** The power of ten that the last significant digit stands for. */
function lastPlace({ digits, point }: Decimal): number {
  return point - digits.length;
}

function remainder(digits: string, modulus: bigint): bigint {
  let rest = 0n;
  for (let start = 0; start < digits.length; start += CHUNK_DIGITS) {
    rest = BigInt(rest + digits.slice(start, start + CHUNK_DIGITS)) % modulus;
  }
  return rest;
}
