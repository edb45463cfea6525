import type { Json } from "@/lib/json/value";
import { FORMATS } from "../formats";
import type { Keywords } from "../keywords";
import type { Rule } from "../node";
import { readPattern } from "../pattern";
import { assertion, sizeRules } from "./common";

export function stringRules(keywords: Keywords, formats: boolean): Rule[] {
  const rules = sizeRules(keywords, "Length", "character", countCodePoints);

  const format = formats && FORMATS.get(keywords.get("format"));
  if (format) {
    const holds = (value: Json) => typeof value !== "string" || format.test(value);
    rules.push(assertion("format", `must be ${format.description}`, holds));
  }

  const source = keywords.string("pattern");
  if (source !== undefined) {
    const pattern = readPattern(keywords, "pattern", source);
    const advice = "must match the pattern that the schema gives";
    rules.push(
      assertion(
        "pattern",
        advice,
        (value, evaluation) => typeof value !== "string" || pattern(value, evaluation),
      ),
    );
  }
  return rules;
}

function countCodePoints(value: Json): number | undefined {
  if (typeof value !== "string") return undefined;
  if (!/[\ud800-\udbff]/.test(value)) return value.length;
  let count = 0;
  for (const _ of value) count++;
  return count;
}
