import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import { argumentsOf } from "./arguments";
import { typesOf, valuesOf } from "./keywords";
import { BOUNDS, type Bound, type Place } from "./overlay";
import { Shapes, TooComplexError } from "./shapes";

/** What the tool itself says of one argument, for a form. */
export interface ArgumentRow {
  place: Place;
  isProperty: boolean;
  required: boolean;
  /** Empty if it takes any value. */
  types: string[];
  description: string;
  /** The tool's own bounds and pattern, and its listed values, as text. */
  own: Partial<Record<Bound | "pattern" | "enum", string>>;
}

/** None for a schema that is too complex to read. */
export function rowsOf(definition: JsonObject): ArgumentRow[] {
  try {
    const shapes = new Shapes(definition.inputSchema ?? {});
    return argumentsOf(shapes)
      .slice(1)
      .map(({ place, name, required, forms, schema }) => {
        const schemas = forms.map((form) => form.schema);
        const { description } = shapes.annotationsOf(schema);
        return {
          place,
          isProperty: name !== undefined,
          required,
          types: schemas.every(typesOf) ? [...new Set(schemas.flatMap((form) => typesOf(form) ?? []))] : [],
          description: typeof description === "string" ? description : "",
          own: ownSettings(schemas),
        };
      });
  } catch (error) {
    if (error instanceof TooComplexError || error instanceof RangeError) return [];
    throw error;
  }
}

function ownSettings(schemas: JsonObject[]): ArgumentRow["own"] {
  const own: ArgumentRow["own"] = {};
  for (const keyword of [...BOUNDS, "pattern"] as const) {
    const value = schemas.find((schema) => schema[keyword] !== undefined)?.[keyword];
    if (value !== undefined) own[keyword] = String(value);
  }
  const values = schemas.flatMap((schema) => valuesOf(schema) ?? []);
  own.enum = values.map((value) => (typeof value === "string" ? value : stringifyJson(value))).join("\n");
  return own;
}
