import type { ExactNumber } from "./value";

/**
 * The value `sign × 0.digits × 10^point`. The digits have no leading or trailing zero, so equal
 * numbers have equal parts. Zero has sign 0 and no digits.
 */
export type Decimal = { sign: -1 | 0 | 1; digits: string; point: number };

/** Reads a JSON number. A double stands for its shortest spelling, which is what goes on the wire. */
export function toDecimal(number: number | ExactNumber | string): Decimal {
  const text = String(number);
  const negative = text.startsWith("-");
  const [mantissa = "", exponent = "0"] = text.slice(negative ? 1 : 0).split(/[eE]/);
  const [whole = "", fraction = ""] = mantissa.split(".");
  const digits = whole + fraction;

  const start = digits.search(/[1-9]/);
  if (start === -1) return { sign: 0, digits: "", point: 0 };
  let end = digits.length;
  while (digits[end - 1] === "0") end--;

  return {
    sign: negative ? -1 : 1,
    digits: digits.slice(start, end),
    point: whole.length - start + Number(exponent),
  };
}

/** Negative, zero or positive as `a` is below, equal to or above `b`. Nothing is rounded. */
export function compareDecimals(a: Decimal, b: Decimal): number {
  if (a.sign !== b.sign) return a.sign - b.sign;
  if (a.point !== b.point) return a.sign * (a.point - b.point);
  if (a.digits === b.digits) return 0;
  return a.digits > b.digits ? a.sign : -a.sign;
}

/** Lays the digits out as JavaScript lays out a double's, so both kinds of number share one spelling. */
export function spellDecimal({ sign, digits, point }: Decimal): string {
  if (sign === 0) return "0";
  const minus = sign < 0 ? "-" : "";

  if (point > 21 || point <= -6) {
    const fraction = digits.length > 1 ? `.${digits.slice(1)}` : "";
    return `${minus}${digits[0]}${fraction}e${point > 0 ? "+" : ""}${point - 1}`;
  }
  if (point <= 0) return `${minus}0.${"0".repeat(-point)}${digits}`;
  if (point >= digits.length) return minus + digits.padEnd(point, "0");
  return `${minus}${digits.slice(0, point)}.${digits.slice(point)}`;
}
