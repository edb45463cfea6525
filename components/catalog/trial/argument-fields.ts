import { parseJson, tryParseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { isExactNumber, type Json, type JsonObject, objectOr } from "@/lib/json/value";

export interface ArgumentField {
  name: string;
  /** A `text` is taken as it is typed. The others are typed, or chosen, as JSON. */
  control: "text" | "number" | "choice" | "json";
  /** Each as JSON text. */
  choices: string[];
  required: boolean;
  description: string;
  /** The schema's default, as it would be typed. */
  example: string;
}

/** What is in each field. A blank field is left out of the call. */
export type Typed = ReadonlyMap<string, string>;

/** A field for each of the schema's own properties. Whatever else it allows is given in the JSON view. */
export function fieldsOf(inputSchema: string): ArgumentField[] {
  const { properties, required } = objectOr(parseJson(inputSchema, { maxDepth: 1000 }));
  const fields = Object.entries(objectOr(properties)).map(([name, written]): ArgumentField => {
    const schema = objectOr(written);
    const listed = schema.type === "boolean" ? [true, false] : schema.enum;
    const choices = Array.isArray(listed) ? listed.map((choice) => stringifyJson(choice)) : [];
    const control = choices.length > 0 ? "choice" : controlFor(schema.type);
    return {
      name,
      control,
      choices,
      required: Array.isArray(required) && required.includes(name),
      description: typeof schema.description === "string" ? schema.description : "",
      example: schema.default === undefined ? "" : spell(control, schema.default),
    };
  });
  return fields.sort((a, b) => Number(b.required) - Number(a.required));
}

/** The arguments, and what is wrong with each field that could not be read. */
export function fromFields(fields: ArgumentField[], typed: Typed): { value: JsonObject; faults: Typed } {
  const members: [string, Json][] = [];
  const faults = new Map<string, string>();
  for (const { name, control } of fields) {
    const text = typed.get(name) ?? "";
    if (text === "") continue;
    const value = control === "text" ? text : tryParseJson(text);
    const isNumber = typeof value === "number" || isExactNumber(value);
    if (control === "number" && !isNumber) faults.set(name, "Must be a number, such as 12 or 0.5");
    else if (value === undefined) faults.set(name, "Must be JSON. Put a text in double quotes");
    else members.push([name, value]);
  }
  return { value: Object.fromEntries(members), faults };
}

/** Undefined if the fields cannot hold exactly these arguments. */
export function toFields(fields: ArgumentField[], args: JsonObject): Typed | undefined {
  const typed = new Map<string, string>();
  for (const [name, value] of Object.entries(args)) {
    const field = fields.find((candidate) => candidate.name === name);
    if (!field) return undefined;
    const text = spell(field.control, value);
    const readBack = fromFields([field], new Map([[name, text]])).value;
    if (stringifyJson(Object.values(readBack)) !== stringifyJson([value])) return undefined;
    if (field.control === "choice" && !field.choices.includes(text)) return undefined;
    typed.set(name, text);
  }
  return typed;
}

function controlFor(type: Json | undefined): ArgumentField["control"] {
  const [only, other] = [type].flat().filter((name) => name !== "null");
  if (other) return "json";
  if (only === "string") return "text";
  return only === "number" || only === "integer" ? "number" : "json";
}

function spell(control: ArgumentField["control"], value: Json): string {
  return control === "text" && typeof value === "string" ? value : stringifyJson(value);
}
