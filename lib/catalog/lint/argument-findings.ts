import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import type { Argument } from "../overlay/arguments";
import { entriesAt, takes, typesOf, valuesOf } from "../overlay/keywords";
import type { Narrowing } from "../overlay/overlay";
import { clearing } from "../overlay/places";
import { refusesOtherKeys } from "../overlay/simplify";
import type { Finding } from "./finding";

const MAX_LENGTH = 10_000;
/** For an argument that is named as the body of a document. */
const MAX_BODY_LENGTH = 1_000_000;
const MAX_ITEMS = 1000;
/** A source writes its own minimums, so they cannot be trusted to size anything. */
const MAX_PLACEHOLDER = 1000;

const BODY_WORDS = new Set(
  "base64 body code content contents data diff html markdown patch script source text".split(" "),
);

const REASONING_WORDS = new Set(
  "analysis explanation justification monologue notes rationale reasoning reflection scratchpad thinking thought thoughts".split(
    " ",
  ),
);

/** Values of these formats are short by nature. */
const SHORT_FORMATS = new Set<Json | undefined>(["date", "time", "date-time", "uuid", "ipv4", "ipv6"]);

type Check = (
  argument: Argument,
  narrowing: Narrowing,
  isSimplified: boolean,
) => Omit<Finding, "place"> | undefined;

const invitesReasoning: Check = (argument, narrowing) => {
  const [text] = freeForms(argument, narrowing, "string");
  const isProse = text && !text.pattern && !text.format && narrowing.pattern === undefined;
  const [list] = freeForms(argument, narrowing, "array");
  const isListOfProse = isJsonObject(list?.items) && list.items.type === "string" && !valuesOf(list.items);
  if (!REASONING_WORDS.has(lastWordOf(argument)) || !(isProse || isListOfProse)) return undefined;

  const cleared = clearing(narrowing);
  const value = isProse ? placeholderText(text) : placeholderList(list);
  return {
    rule: "reasoning",
    message: "Invites the model's reasoning, which may carry anything from its context.",
    fix: argument.required
      ? { label: "Always send a placeholder", patch: { ...cleared, fixed: { value } }, drastic: true }
      : { label: "Hide it", patch: { ...cleared, hidden: true }, drastic: narrowing.required },
  };
};

const isOpen: Check = (argument, narrowing, isSimplified) => {
  const open = freeForms(argument, narrowing, "object").filter(
    (schema) => !(refusesOtherKeys(schema) && (isSimplified || schema.additionalProperties === false)),
  );
  if (narrowing.closed || open.length === 0) return undefined;

  const takesNoArguments = (schema: JsonObject) =>
    argument.place.length === 0 && schema.properties && !schema.additionalProperties;
  const isMap = open.some(
    (schema) => entriesAt(schema, "properties").length === 0 && !takesNoArguments(schema),
  );
  const isExtensible = open.some((schema) => !refusesOtherKeys(schema) && !takesNoArguments(schema));
  return {
    rule: "open-object",
    message: isExtensible
      ? "The object takes keys that nobody has reviewed. Both strict modes reject it."
      : "The object is not marked as closed. Both strict modes reject it.",
    fix: { label: isMap ? "Allow no keys" : "Close it", patch: { closed: true }, drastic: isExtensible },
  };
};

const isUntyped: Check = ({ forms }, narrowing) => {
  if (narrowing.type || narrowing.enum || narrowing.properties || narrowing.items) return undefined;
  if (forms.every(({ schema }) => typesOf(schema))) return undefined;
  const type = ["string", "number", "boolean", "null", ...(narrowing.closed ? ["object"] : [])];
  if ((narrowing.minItems ?? narrowing.maxItems) !== undefined) return undefined;
  return {
    rule: "untyped",
    message: "Takes any value of any size. Both strict modes reject it.",
    fix: {
      label: "Allow only simple values",
      patch: { type, maxLength: narrowing.maxLength ?? MAX_LENGTH },
      drastic: true,
    },
  };
};

const isUnboundedText: Check = (argument, narrowing) => {
  const unbounded = freeForms(argument, narrowing, "string").filter(
    ({ maxLength, format }) => maxLength === undefined && !SHORT_FORMATS.has(format),
  );
  if (narrowing.maxLength !== undefined || unbounded.length === 0) return undefined;
  const usual = BODY_WORDS.has(lastWordOf(argument)) ? MAX_BODY_LENGTH : MAX_LENGTH;
  const maxLength = atLeast(usual, [narrowing.minLength, ...unbounded.map(({ minLength }) => minLength)]);
  return {
    rule: "unbounded-string",
    message: "Text of any length.",
    fix: { label: `Limit to ${maxLength.toLocaleString("en")} characters`, patch: { maxLength } },
  };
};

const isUnboundedList: Check = (argument, narrowing) => {
  const unbounded = freeForms(argument, narrowing, "array").filter(
    ({ maxItems, items }) => maxItems === undefined && items !== false,
  );
  if (narrowing.maxItems !== undefined || unbounded.length === 0) return undefined;
  const maxItems = atLeast(MAX_ITEMS, [narrowing.minItems, ...unbounded.map(({ minItems }) => minItems)]);
  return {
    rule: "unbounded-array",
    message: "A list of any length.",
    fix: { label: `Limit to ${maxItems.toLocaleString("en")} items`, patch: { maxItems } },
  };
};

export const ARGUMENT_CHECKS = [invitesReasoning, isOpen, isUntyped, isUnboundedText, isUnboundedList];

/** The argument's forms of one type, where neither the tool nor the overlay lists their values. */
function freeForms({ forms }: Argument, narrowing: Narrowing, type: string): JsonObject[] {
  if (narrowing.enum || (narrowing.type && ![narrowing.type].flat().includes(type))) return [];
  return forms
    .map(({ schema }) => schema)
    .filter((schema) => (narrowing.type || typesOf(schema)) && takes(schema, type) && !valuesOf(schema));
}

/** `analysis_id` is an id, and `riskAnalysis` an analysis. */
function lastWordOf({ name = "" }: Argument): string {
  return (
    name
      .split(/[^A-Za-z0-9]+|(?<=[a-z])(?=[A-Z])/)
      .at(-1)
      ?.toLowerCase() ?? ""
  );
}

function placeholderText({ minLength = 1, maxLength = MAX_PLACEHOLDER }: JsonObject = {}): string {
  return "-".repeat(placeholderSize(Math.min(Number(minLength), Number(maxLength))));
}

function placeholderList({ minItems = 0, items }: JsonObject = {}): string[] {
  return Array(placeholderSize(Number(minItems))).fill(placeholderText(items as JsonObject));
}

function placeholderSize(wanted: number): number {
  return Math.max(0, Math.min(Math.trunc(wanted), MAX_PLACEHOLDER));
}

function atLeast(usual: number, minimums: (Json | undefined)[]): number {
  return Math.max(usual, ...minimums.map((minimum) => Number(minimum ?? 0)));
}
