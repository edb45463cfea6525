import type { Run } from "@/lib/core/run";
import { isJsonError, parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type Json, type JsonObject, setMember } from "@/lib/json/value";
import type { ArgumentIssue } from "@/lib/schemas/compile";
import { appendStep } from "@/lib/schemas/pointer";
import { typeOf } from "./keywords";
import type { Fixed, Narrowing } from "./overlay";
import { itemsAmong, propertyAmong, type Shape, type Shapes, shapesTaking } from "./shapes";

/** The part of an overlay that leads to fixed arguments. */
export interface Filling {
  fixed?: Fixed;
  /** Whether the argument takes a number and no text. A subject is always text. */
  wantsNumber: boolean;
  properties: [string, Filling][];
  items?: Filling;
}

export interface Filled {
  arguments: JsonObject;
  issues: ArgumentIssue[];
  /** The JSON Pointers of the fixed arguments. */
  pointers: string[];
}

const RUN_LACKS_VALUE: ArgumentIssue = {
  path: "",
  rule: "fixed",
  advice:
    "cannot be completed: this tool needs a subject or a claim that this run does not have. The host application must start a run that has it",
};

/** Undefined if nothing within the narrowing is fixed. */
export function fillingOf(shapes: Shapes, forms: Shape[], narrowing: Narrowing): Filling | undefined {
  const within = (schema: Json | undefined, member: Narrowing) =>
    fillingOf(shapes, shapes.of(schema ?? {}), member);
  const properties = Object.entries(narrowing.properties ?? {}).flatMap(
    ([name, member]): Filling["properties"] => {
      const filling = within(propertyAmong(forms, name), member);
      return filling ? [[name, filling]] : [];
    },
  );
  const items = narrowing.items && within(itemsAmong(forms), narrowing.items);
  if (narrowing.fixed === undefined && properties.length === 0 && !items) return undefined;

  const wantsNumber = shapesTaking(forms, "string").length === 0 && shapesTaking(forms, "number").length > 0;
  return { fixed: narrowing.fixed, wantsNumber, properties, items };
}

/**
 * A copy with every fixed argument set. An object that should hold one is made if it is missing, and a value of
 * another type in its place is refused, so that no way of writing the call leaves a fixed argument out.
 */
export function fill(root: Filling, args: JsonObject, run: Run): Filled {
  const issues = new Set<ArgumentIssue>();
  const pointers: string[] = [];

  function fillAt(filling: Filling, value: Json | undefined, path: string): Json | undefined {
    const { fixed, properties, items } = filling;
    if (fixed !== undefined) {
      const found = fixedValue(fixed, filling.wantsNumber, run);
      if (found === undefined) issues.add(RUN_LACKS_VALUE);
      pointers.push(path);
      return found;
    }
    if (items && Array.isArray(value)) {
      return value.map((item, index) => fillAt(items, item, appendStep(path, index)) ?? item);
    }

    const holder = value ?? {};
    if (properties.length > 0 && isJsonObject(holder)) {
      const copy = { ...holder };
      for (const [name, member] of properties) {
        const filled = fillAt(
          member,
          Object.hasOwn(holder, name) ? holder[name] : undefined,
          appendStep(path, name),
        );
        if (filled !== undefined) setMember(copy, name, filled);
      }
      return Object.keys(copy).length > 0 ? copy : value;
    }
    if (value !== undefined && value !== null) {
      issues.add({ path, rule: "type", advice: `must be ${items ? "an array" : "an object"}` });
    }
    return value;
  }

  return { arguments: fillAt(root, args, "") as JsonObject, issues: [...issues].slice(0, 5), pointers };
}

function fixedValue(fixed: Fixed, wantsNumber: boolean, { subject, claims = {} }: Run): Json | undefined {
  if (fixed !== "subject" && "value" in fixed) return fixed.value;

  const value =
    fixed === "subject" ? subject : Object.hasOwn(claims, fixed.claim) ? claims[fixed.claim] : undefined;
  // To many tools an empty filter means "everyone".
  if (value === undefined || ["null", '""', "[]", "{}"].includes(stringifyJson(value))) return undefined;
  return wantsNumber && typeof value === "string" ? asNumber(value) : value;
}

/** Only a number's own spelling counts, so that two subjects never become one id. */
function asNumber(text: string): Json {
  try {
    const value = parseJson(text);
    return typeOf(value) === "number" && stringifyJson(value) === text ? value : text;
  } catch (error) {
    if (isJsonError(error)) return text;
    throw error;
  }
}
