import { canonicalJson } from "@/lib/json/canonical";
import { compareDecimals, toDecimal } from "@/lib/json/decimal";
import { isExactNumber, isJsonObject, type Json, type JsonObject, setMember } from "@/lib/json/value";
import type { Variables } from "./cel";
import type { CompiledRule } from "./compile-rule";
import { RuleFailure } from "./failure";

const MASK = "[masked]";

/** Undefined stands for an argument that is absent, or is to stay so. */
type Edit = (value: Json | undefined) => Json | undefined;

export type Edits = [argument: string, edit: Edit][];

export interface AdjustedCall {
  arguments: JsonObject;
  declared: Set<string>;
  maskSensitive(args: JsonObject): JsonObject;
}

/** What a rule's `set` does. */
export function settingsOf({ values }: CompiledRule, variables: Variables): Edits {
  return values.map(([name, value]) => [name, () => value(variables)]);
}

/** What a rule's `clamp` and `mask` do. */
export function restrictionsOf({ rule }: CompiledRule, call: AdjustedCall): Edits {
  const { declared } = call;
  const masksWhatIsSensitive = rule.verdict === "mask" && !rule.mask;
  return [
    ...(masksWhatIsSensitive ? Object.keys(call.arguments) : []).map((name): [string, Edit] => [
      name,
      (value) => (value === undefined ? value : call.maskSensitive({ [name]: value })[name]),
    ]),
    ...Object.entries(rule.clamp ?? {}).map(([name, bounds]): [string, Edit] => [
      name,
      // Leaving a limit out often means "no limit", so a tool that takes one is given the highest.
      (value) =>
        value === undefined || value === null
          ? (defaultFor(name, declared, bounds.max) ?? value)
          : clamp(value, bounds),
    ]),
    ...(rule.mask ?? []).map((name): [string, Edit] => [
      name,
      (value) => (value === undefined ? value : mask(value)),
    ]),
  ];
}

/** Applies edits to a copy. `changed` names the arguments that now differ. */
export function adjust(
  edits: Edits,
  args: JsonObject,
  declared: Set<string>,
): { arguments: JsonObject; changed: string[] } {
  const changed: string[] = [];
  let adjusted = args;
  for (const [name, edit] of edits) {
    const path = declared.has(name) || Object.hasOwn(args, name) ? [name] : name.split(".");
    const edited = editAt(adjusted, path, edit) as JsonObject;
    if (edited !== adjusted) changed.push(name);
    adjusted = edited;
  }
  return { arguments: adjusted, changed };
}

function defaultFor(name: string, declared: Set<string>, max: number | undefined): number | undefined {
  return declared.has(name) || declared.has(name.split(".")[0] ?? "") ? max : undefined;
}

/** Returns the same value if nothing in it changed. A list on the way stands for each of its items. */
function editAt(value: Json | undefined, path: string[], edit: Edit): Json | undefined {
  const [name, ...rest] = path;
  if (name === undefined) {
    const edited = edit(value);
    return edited !== undefined && value !== undefined && canonicalJson(edited) === canonicalJson(value)
      ? value
      : edited;
  }
  if (Array.isArray(value)) {
    const items = value.map((item) => editAt(item, path, edit) ?? item);
    return items.some((item, position) => item !== value[position]) ? items : value;
  }

  const holder = value ?? {};
  if (!isJsonObject(holder)) throw new RuleFailure("not_an_object", `${name} is not within an object.`);
  const member = Object.hasOwn(holder, name) ? holder[name] : undefined;
  const edited = editAt(member, rest, edit);
  if (edited === member || edited === undefined) return value;

  const copy = { ...holder };
  setMember(copy, name, edited);
  return copy;
}

function clamp(value: Json, { min, max }: { min?: number; max?: number }): Json {
  if (typeof value !== "number" && !isExactNumber(value)) {
    throw new RuleFailure("not_a_number", "Only a number can be clamped.");
  }
  if (max !== undefined && compareDecimals(toDecimal(value), toDecimal(max)) > 0) return max;
  if (min !== undefined && compareDecimals(toDecimal(value), toDecimal(min)) < 0) return min;
  return value;
}

/** Keeps the shape and the types, so that the call may still fit its schema. */
function mask(value: Json): Json {
  if (typeof value === "string") return MASK;
  if (typeof value === "number" || isExactNumber(value)) return 0;
  if (Array.isArray(value)) return value.map(mask);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, mask(member)]));
}
