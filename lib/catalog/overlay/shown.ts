import type { Json, JsonObject } from "@/lib/json/value";
import { narrowSchema } from "./narrow";
import type { Overlay } from "./overlay";
import { Shapes } from "./shapes";
import { simplify, withNullForOptional } from "./simplify";

export interface Shown {
  /** The tool as agents are shown it. */
  definition: JsonObject;
  /** Its input schema, except that what OpenAI's form lets be null is optional here. */
  schema: Json;
}

export function show(pinned: JsonObject, overlay: Overlay): Shown {
  const { description, closed, properties, simplifyFor = [] } = overlay;
  const described = description === undefined ? pinned : { ...pinned, description };
  const original = pinned.inputSchema ?? {};
  if (!closed && !properties && simplifyFor.length === 0) return { definition: described, schema: original };

  const shapes = new Shapes(original);
  const narrowed = narrowSchema(shapes, overlay);
  const schema =
    simplifyFor.length > 0 ? simplify(shapes.rootedAt(narrowed), simplifyFor) : shapes.standalone(narrowed);
  const inputSchema = simplifyFor.includes("openai") ? withNullForOptional(schema) : schema;
  return { definition: { ...described, inputSchema }, schema };
}
