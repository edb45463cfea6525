import { isJsonError, parseJson } from "@/lib/json/parse";
import { isExactNumber, isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { type Fault, isRemoved, type Narrowing, type Overlay, type Place, STRICT_MODES } from "./overlay";

export const JSON_TYPES = ["string", "number", "integer", "boolean", "object", "array", "null"];

const MAX_DESCRIPTION_LENGTH = 10_000;

/** Returns what is wrong with a setting's value. */
type Check = (value: Json) => string | undefined;

const must = (message: string, holds: (value: Json) => boolean): Check => {
  return (value) => (holds(value) ? undefined : `must ${message}`);
};
const isAmong = (options: readonly string[]) => (value: Json) => options.includes(value as string);
const isFilledList = (value: Json): value is Json[] => Array.isArray(value) && value.length > 0;

const flag = must("be true or false", (value) => typeof value === "boolean");
const number = must("be a number", (value) => typeof value === "number" || isExactNumber(value));
const count = must(
  "be a whole number from 0 up",
  (value) => Number.isSafeInteger(value) && Number(value) >= 0,
);

const SHARED: Record<string, Check> = {
  description: must(
    `be text of at most ${MAX_DESCRIPTION_LENGTH} characters`,
    (value) => typeof value === "string" && value.length <= MAX_DESCRIPTION_LENGTH,
  ),
  closed: flag,
  properties: must("be a mapping of argument names to their settings", isJsonObject),
};

const OF_TOOL: Record<string, Check> = {
  ...SHARED,
  simplifyFor: must(
    `be a list of ${STRICT_MODES.join(" or ")}`,
    (value) => Array.isArray(value) && value.every(isAmong(STRICT_MODES)),
  ),
};

const OF_ITEMS: Record<string, Check> = {
  ...SHARED,
  type: must(`be one or more of ${JSON_TYPES.join(", ")}`, (value) =>
    (isFilledList(value) ? value : [value]).every(isAmong(JSON_TYPES)),
  ),
  enum: must("be a list of at least one value", isFilledList),
  pattern: must("be text", (value) => typeof value === "string"),
  minimum: number,
  maximum: number,
  minLength: count,
  maxLength: count,
  minItems: count,
  maxItems: count,
  items: () => undefined,
};

const OF_ARGUMENT: Record<string, Check> = {
  ...OF_ITEMS,
  required: flag,
  hidden: flag,
  fixed: must("be subject, { claim: NAME } or { value: VALUE }", isFixed),
};

export type ReadOverlay = { overlay: Overlay; faults?: undefined } | { overlay?: undefined; faults: Fault[] };

/** Checks an overlay's form. Whether it fits a tool is for `faultsOf` to say. */
export function readOverlay(value: Json): ReadOverlay {
  const faults = [...faultsOfForm(value, OF_TOOL, [])];
  return faults.length > 0 ? { faults } : { overlay: value as Overlay };
}

/** Blank text is the overlay that changes nothing. */
export function readOverlayText(text: string): ReadOverlay {
  try {
    return readOverlay(parseJson(text.trim() || "{}"));
  } catch (error) {
    if (isJsonError(error)) return { faults: [{ place: [], message: error.message }] };
    throw error;
  }
}

function* faultsOfForm(value: Json, checks: Record<string, Check>, place: Place): Generator<Fault> {
  if (!isJsonObject(value)) return yield { place, message: "must be a mapping of settings" };

  for (const [key, setting] of Object.entries(value)) {
    const message = Object.hasOwn(checks, key)
      ? checks[key]?.(setting)
      : `is not a known setting. Here there can be: ${Object.keys(checks).join(", ")}`;
    if (message) yield { place: [...place, key], message };
    else if (key === "items") yield* faultsOfForm(setting, OF_ITEMS, [...place, key]);
    else if (key === "properties") {
      for (const [name, member] of Object.entries(setting as JsonObject)) {
        yield* faultsOfForm(member, OF_ARGUMENT, [...place, key, name]);
      }
    } else if (key !== "hidden" && key !== "fixed" && isRemoved(value as Narrowing)) {
      yield { place: [...place, key], message: "cannot be set on an argument that is hidden or fixed" };
    }
  }
  if (isRemoved(value as Narrowing) && (value.properties || value.items)) {
    yield { place, message: "is hidden or fixed as a whole, so nothing within it can be narrowed" };
  }
}

function isFixed(value: Json): boolean {
  if (!isJsonObject(value)) return value === "subject";
  return Object.keys(value).length === 1 && ("value" in value || typeof value.claim === "string");
}
