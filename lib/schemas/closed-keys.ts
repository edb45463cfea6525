import { isJsonObject, type Json } from "@/lib/json/value";
import { type Evaluation, type Place, placeOf } from "./evaluation";
import { allowsExtras, type Position } from "./extras";
import type { SchemaNode } from "./node";
import { Outline } from "./outline";
import type { Step } from "./pointer";
import { UNDECLARED } from "./rules/common";

/**
 * Reports keys that the schema does not declare, at any depth. This is a pass of its own that can only add
 * issues. Closing the subschemas themselves would turn some failures into passes, under `not`, `oneOf` and `if`.
 */
export function undeclaredKeyCheck(root: SchemaNode): (args: Json, evaluation: Evaluation) => void {
  const outline = new Outline([root]);
  return (value, evaluation) => visit({ value, outline }, evaluation);
}

function visit(position: Position, evaluation: Evaluation): void {
  const { value, outline } = position;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++)
      enter(position, index, value[index] as Json, evaluation);
  } else if (isJsonObject(value)) {
    const keys = Object.keys(value);
    if (outline.listsProperties) reportUndeclared(position, keys, evaluation);
    for (const key of keys) enter(position, key, value[key] as Json, evaluation);
  }
}

function enter(parent: Position, step: Step, value: Json, evaluation: Evaluation): void {
  if (typeof value !== "object" || !evaluation.wantsMore("root")) return;
  const outline = parent.outline.child(step, evaluation);
  if (outline.nodes.length > 0) visit({ value, outline, from: { parent, step } }, evaluation);
}

function reportUndeclared(position: Position, keys: string[], evaluation: Evaluation): void {
  const undeclared = keys.filter((key) => !position.outline.declares(key, evaluation));
  if (undeclared.length === 0 || allowsExtras(position, evaluation)) return;
  const place = placeAt(position);
  for (const key of undeclared) evaluation.report(placeOf(place, key), "additionalProperties", UNDECLARED);
}

function placeAt({ from }: Position): Place {
  return from ? { parent: placeAt(from.parent), step: from.step } : "root";
}
