import { isJsonObject, type Json } from "@/lib/json/value";
import { type Evaluation, type Place, placeOf } from "./evaluation";
import { allowsExtras } from "./extras";
import type { SchemaNode } from "./node";
import { Outline } from "./outline";
import type { Step } from "./pointer";
import { UNDECLARED } from "./rules/common";

/**
 * Reports keys that the schema does not declare, at any depth. This is a pass of its own that can only add
 * issues. Closing the subschemas themselves would turn some failures into passes, under `not`, `oneOf` and `if`.
 */
export function undeclaredKeyCheck(root: SchemaNode): (args: Json, evaluation: Evaluation) => void {
  const rootOutline = new Outline([root]);

  return (args, evaluation) => {
    const path: Step[] = [];

    function visit(value: Json, outline: Outline): void {
      if (Array.isArray(value)) {
        for (let index = 0; index < value.length; index++) enter(index, value[index] as Json, outline);
      } else if (isJsonObject(value)) {
        const keys = Object.keys(value);
        if (outline.listsProperties) reportUndeclared(keys, outline);
        for (const key of keys) enter(key, value[key] as Json, outline);
      }
    }

    function enter(step: Step, member: Json, parent: Outline): void {
      if (typeof member !== "object" || !evaluation.wantsMore("root")) return;
      const outline = parent.child(step, evaluation);
      if (outline.nodes.length === 0) return;
      path.push(step);
      visit(member, outline);
      path.pop();
    }

    function reportUndeclared(keys: string[], outline: Outline): void {
      const undeclared = keys.filter((key) => !outline.declares(key, evaluation));
      if (undeclared.length === 0 || allowsExtras(root, args, path, evaluation)) return;
      const place = path.reduce<Place | undefined>(placeOf, "root");
      for (const key of undeclared)
        evaluation.report(placeOf(place, key), "additionalProperties", UNDECLARED);
    }

    visit(args, rootOutline);
  };
}
