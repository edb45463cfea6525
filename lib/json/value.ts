export type Json = null | boolean | number | string | ExactNumber | Json[] | JsonObject;

export type JsonObject = { [key: string]: Json };

// A registered symbol is shared by every copy of this module, and no JSON text can spell it.
const EXACT_NUMBER = Symbol.for("gatehouse.exactNumber");

const NUMBER_SYNTAX = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

/** A number that a double would change, such as a 64-bit id or a long decimal, kept as it was written. */
export class ExactNumber {
  readonly [EXACT_NUMBER] = true;
  readonly text: string;

  constructor(text: string) {
    // The text is written into documents unquoted, so it must never be anything but a number.
    if (!NUMBER_SYNTAX.test(text)) throw new TypeError("An exact number must be spelled as a JSON number");
    this.text = text;
  }

  toString(): string {
    return this.text;
  }

  /** Native `JSON.stringify` can keep the digits only as a string. `stringifyJson` writes a number. */
  toJSON(): string {
    return this.text;
  }
}

export function isExactNumber(value: unknown): value is ExactNumber {
  return typeof value === "object" && value !== null && EXACT_NUMBER in value;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(EXACT_NUMBER in value);
}

/** Sets a member as `JSON.parse` does: `__proto__` becomes an ordinary key, not the object's prototype. */
export function setMember(object: JsonObject, key: string, value: Json): void {
  if (key === "__proto__") {
    Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
  } else {
    object[key] = value;
  }
}

/** The value if it is an object, and otherwise an empty one. */
export function objectOr(value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : {};
}

export function mapMembers(object: JsonObject, change: (value: Json, key: string) => Json): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

/** A member of the object itself, never one that it inherits, such as `constructor`. */
export function memberOf(object: JsonObject, key: string): Json | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}
