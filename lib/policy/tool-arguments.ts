import { isExactNumber, isJsonObject, type Json, type JsonObject } from "@/lib/json/value";

// Browser code may import this file.

/** `texts` is a list of text, and `any` is for a schema that does not settle on one type. */
export type ValueType = "text" | "number" | "bool" | "texts" | "list" | "object" | "any";

export interface ToolArgument {
  /** Its name, after those of the objects that hold it. */
  path: string[];
  type: ValueType;
  /** Every valid call has a value for it. */
  required: boolean;
  description?: string;
  /** The texts that it may be. */
  choices?: string[];
}

const DEEPEST = 3;
const MOST_ARGUMENTS = 500;
const MOST_PARTS = 20;
const MOST_CHOICES = 100;
const LONGEST_DESCRIPTION = 200;

const TYPES = new Map<Json, ValueType>([
  ["string", "text"],
  ["number", "number"],
  ["integer", "number"],
  ["boolean", "bool"],
  ["array", "list"],
  ["object", "object"],
]);

/** A schema's arguments, as far as a form can offer them. It guides people, and decides nothing. */
export function argumentsOf(root: Json): ToolArgument[] {
  const found: ToolArgument[] = [];
  const holders = [{ schema: root, path: [] as string[], required: true }];

  for (const holder of holders) {
    for (const { name, schema, required } of membersOf(root, holder.schema)) {
      if (found.length === MOST_ARGUMENTS) return found;
      const parts = partsOf(root, schema);
      const path = [...holder.path, name];
      const choices = choicesIn(parts).filter((choice) => typeof choice === "string");
      const argument = {
        path,
        type: typeOf(root, parts),
        required: holder.required && required && !mayBeNull(parts),
        description: parts
          .map(({ description }) => description)
          .find((text) => typeof text === "string")
          ?.slice(0, LONGEST_DESCRIPTION),
        choices: choices.length > 0 ? choices.slice(0, MOST_CHOICES) : undefined,
      };
      found.push(argument);
      if (path.length < DEEPEST) holders.push({ schema, path, required: argument.required });
    }
  }
  return found;
}

/** The names of those that may hold text. */
export function textArgumentsOf(root: Json): string[] {
  return argumentsOf(root)
    .filter(({ type, choices }) => !choices && (type === "text" || type === "texts" || type === "any"))
    .map(({ path }) => path.join("."));
}

/** The arguments of several tools together. One is required only if each of them requires it. */
export function mergeArguments(byTool: ToolArgument[][]): ToolArgument[] {
  const merged = new Map<string, { argument: ToolArgument; requiredBy: number }>();
  for (const argument of byTool.flat()) {
    const key = JSON.stringify(argument.path);
    const entry = merged.get(key) ?? { argument: { ...argument }, requiredBy: 0 };
    if (entry.argument.type !== argument.type) entry.argument.type = "any";
    if (argument.required) entry.requiredBy++;
    merged.set(key, entry);
  }
  return [...merged.values()]
    .slice(0, MOST_ARGUMENTS)
    .map(({ argument, requiredBy }) => ({ ...argument, required: requiredBy === byTool.length }));
}

/** Arguments to start a sample call from: the required ones, or else the first few. */
export function sampleArguments(root: Json, holder = root, depth = 0): JsonObject {
  const members = depth < DEEPEST ? membersOf(root, holder) : [];
  const required = members.filter((member) => member.required);
  const chosen = required.length > 0 || depth > 0 ? required : members.slice(0, 5);
  return Object.fromEntries(
    chosen.slice(0, MOST_PARTS).map(({ name, schema }) => [name, sampleOf(root, schema, depth)]),
  );
}

function sampleOf(root: Json, schema: Json, depth: number): Json {
  const parts = partsOf(root, schema);
  const given = parts.flatMap((part) => [part.default, ...listIn(part.examples), part.minimum]);
  const suggested = [...given, ...choicesIn(parts)].find((value) => value !== undefined && value !== null);
  if (suggested !== undefined) return suggested;

  const type = typeOf(root, parts);
  if (type === "object") return sampleArguments(root, schema, depth + 1);
  return { text: "", any: "", number: 1, bool: false, texts: [], list: [] }[type];
}

function membersOf(root: Json, schema: Json) {
  const binding = partsOf(root, schema, ["allOf"]);
  const required = new Set(binding.flatMap((part) => listIn(part.required)));
  const members = partsOf(root, schema).flatMap(({ properties }) =>
    isJsonObject(properties) ? Object.entries(properties) : [],
  );
  return [...new Map(members)].map(([name, member]) => ({
    name,
    schema: member,
    required: required.has(name),
  }));
}

/** A schema with those that it refers to or is composed of. */
function partsOf(root: Json, schema: Json | undefined, keywords = ["allOf", "anyOf", "oneOf"]): JsonObject[] {
  const parts = new Set([schema].filter(isJsonObject));
  for (const part of parts) {
    for (const other of [resolve(root, part.$ref), ...keywords.flatMap((keyword) => listIn(part[keyword]))]) {
      if (isJsonObject(other) && parts.size < MOST_PARTS) parts.add(other);
    }
  }
  return [...parts];
}

function resolve(root: Json, reference: Json | undefined): Json | undefined {
  if (typeof reference !== "string" || !reference.startsWith("#")) return undefined;
  let target: Json | undefined = root;
  for (const step of reference.split("/").slice(1)) {
    target = isJsonObject(target) ? target[step.replaceAll("~1", "/").replaceAll("~0", "~")] : undefined;
  }
  return target;
}

function typeOf(root: Json, parts: JsonObject[]): ValueType {
  const type = plainTypeOf(parts);
  if (type !== "list") return type;
  return plainTypeOf(parts.flatMap(({ items }) => partsOf(root, items))) === "text" ? "texts" : "list";
}

function plainTypeOf(parts: JsonObject[]): ValueType {
  const named = parts.flatMap(({ type }) => [type ?? []].flat());
  const listed = choicesIn(parts).map((choice) =>
    isExactNumber(choice) ? "number" : choice === null ? "null" : typeof choice,
  );
  const [type = "any", other] = new Set([...named, ...listed].flatMap((name) => TYPES.get(name) ?? []));
  return other ? "any" : type;
}

function mayBeNull(parts: JsonObject[]): boolean {
  return parts.some(({ type, nullable }) => nullable === true || [type].flat().includes("null"));
}

function choicesIn(parts: JsonObject[]): Json[] {
  return parts.flatMap((part) => (part.const === undefined ? listIn(part.enum) : [part.const]));
}

function listIn(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}
