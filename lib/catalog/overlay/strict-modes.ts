import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { typeOf } from "./keywords";
import type { StrictMode } from "./overlay";

export const VENDORS: Record<StrictMode, string> = { openai: "OpenAI", anthropic: "Anthropic" };

const FORMATS = ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];

const REJECTED_BY_BOTH = new Set(
  `oneOf not if then else dependentRequired dependentSchemas patternProperties propertyNames minProperties
   maxProperties unevaluatedProperties prefixItems contains minContains maxContains uniqueItems unevaluatedItems`.split(
    /\s+/,
  ),
);

const BOUNDS = new Set(
  "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength maxItems".split(" "),
);

const LOOKAROUND = /\(\?<?[=!]/;
const WORD_BOUNDARY = /\\[bB]/;

/** Whether a vendor's strict mode refuses a schema that has this keyword with this value. */
export function rejects(mode: StrictMode, keyword: string, value: Json): boolean {
  if (REJECTED_BY_BOTH.has(keyword)) return true;
  const isAnthropic = mode === "anthropic";
  switch (keyword) {
    case "format":
      return !FORMATS.includes(String(value)) && !(isAnthropic && value === "uri");
    case "pattern":
      return LOOKAROUND.test(String(value)) || (isAnthropic && WORD_BOUNDARY.test(String(value)));
    case "allOf":
      return !isAnthropic || (Array.isArray(value) && value.length > 1 && value.some(isComposed));
    case "enum":
    case "const":
      return isAnthropic && (keyword === "enum" ? [value].flat() : [value]).some(isContainer);
    case "minItems":
      return isAnthropic && Number(value) > 1;
    default:
      return isAnthropic && BOUNDS.has(keyword);
  }
}

function isComposed(schema: Json): schema is JsonObject {
  return isJsonObject(schema) && Boolean(schema.$ref || schema.anyOf || schema.allOf);
}

function isContainer(value: Json): boolean {
  return ["array", "object"].includes(typeOf(value));
}
