import type { z } from "zod";
import type { Entry } from "./check";
import { isMapping, valueAt } from "./document";

/** Where a schema takes any JSON, and so cannot ask for a type, puts back the types that the author wrote. */
export function withJsonValues(schema: z.core.$ZodType | undefined, entry: Entry): unknown {
  const { document, path, value } = entry;
  const def = (schema as z.core.$ZodTypes | undefined)?._zod.def;
  const within = (key: string | number, inner: z.core.$ZodType | undefined) =>
    withJsonValues(inner, { document, path: [...path, key], value: valueAt(value, [key]) });
  const members = (schemaOf: (key: string) => z.core.$ZodType | undefined) =>
    isMapping(value)
      ? Object.fromEntries(Object.keys(value).map((key) => [key, within(key, schemaOf(key))]))
      : value;

  switch (def?.type) {
    case "custom":
      return document.jsonAt(path);
    case "optional":
    case "default":
    case "prefault":
      return value === undefined ? undefined : withJsonValues(def.innerType, entry);
    case "pipe":
      return withJsonValues(def.in._zod.def.type === "transform" ? def.out : def.in, entry);
    case "lazy":
      return withJsonValues(def.getter(), entry);
    case "array":
      return Array.isArray(value) ? value.map((_, index) => within(index, def.element)) : value;
    case "record":
      return members(() => def.valueType);
    case "object":
      return members((key) => (Object.hasOwn(def.shape, key) ? def.shape[key] : undefined));
    default:
      return value;
  }
}
