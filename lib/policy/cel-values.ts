import { compareDecimals, toDecimal } from "@/lib/json/decimal";
import {
  ExactNumber,
  isExactNumber,
  isJsonObject,
  type Json,
  type JsonObject,
  setMember,
} from "@/lib/json/value";
import { RuleFailure } from "./failure";

/** Objects become maps, so that a key such as `constructor` is only a key. Numbers are doubles, as CEL reads JSON. */
export function toCel(value: Json): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(toCel);
  if (isExactNumber(value)) return exactToCel(value);

  const map = new Map<string, unknown>();
  for (const [key, member] of Object.entries(value)) map.set(key, toCel(member));
  return map;
}

function exactToCel(number: ExactNumber): bigint | number {
  if (/^-?\d{1,40}$/.test(number.text)) return BigInt(number.text);

  const rounded = Number(number.text);
  if (!Number.isFinite(rounded)) return rounded;
  // Rounding could land on a rule's threshold, so the double is moved to the side on which the true value lies.
  const side = Math.sign(compareDecimals(toDecimal(number), toDecimal(rounded)));
  return rounded + side * Math.max(Math.abs(rounded) * Number.EPSILON, Number.MIN_VALUE);
}

/** Throws for a value that JSON has no form for. */
export function fromCel(value: unknown): Json {
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number" && Number.isFinite(value)) return value;
  if (typeof value === "bigint")
    return Number.isSafeInteger(Number(value)) ? Number(value) : new ExactNumber(String(value));
  if (value instanceof Date) return value.toISOString();
  if (Array.isArray(value)) return value.map(fromCel);

  const isPlain = isJsonObject(value) && [Object.prototype, null].includes(Object.getPrototypeOf(value));
  if (!(value instanceof Map) && !isPlain)
    throw new RuleFailure("not_json", "The value has no form in JSON.");
  const object: JsonObject = {};
  for (const [key, member] of value instanceof Map ? value : Object.entries(value)) {
    setMember(object, String(key), fromCel(member));
  }
  return object;
}
