import type { Json } from "@/lib/json/value";
import type { Evaluation, Place } from "../evaluation";
import type { Keywords } from "../keywords";
import type { Rule } from "../node";

export const UNDECLARED = "is not a declared argument: remove it";

/** A rule that looks at the value alone, and has one thing to say about it. */
export function assertion(
  keyword: string,
  advice: string,
  holds: (value: Json, evaluation: Evaluation) => boolean,
): Rule {
  return (value, evaluation, place) => holds(value, evaluation) || evaluation.report(place, keyword, advice);
}

/** Like `every`, but goes on past a failure for as long as further issues are wanted. */
export function checkEach<Item>(
  items: readonly Item[],
  evaluation: Evaluation,
  place: Place | undefined,
  check: (item: Item, index: number) => boolean,
): boolean {
  let passes = true;
  for (let index = 0; index < items.length; index++) {
    if (check(items[index] as Item, index)) continue;
    if (!evaluation.wantsMore(place)) return false;
    passes = false;
  }
  return passes;
}

/** The rules of a pair such as `minItems` and `maxItems`. `sizeOf` gives undefined for other types. */
export function sizeRules(
  keywords: Keywords,
  suffix: "Length" | "Items" | "Properties",
  unit: string,
  sizeOf: (value: Json) => number | undefined,
): Rule[] {
  const rules: Rule[] = [];
  const min = keywords.count(`min${suffix}`);
  if (min !== undefined) {
    const advice = `must have at least ${quantity(min, unit)}`;
    rules.push(assertion(`min${suffix}`, advice, (value) => (sizeOf(value) ?? min) >= min));
  }
  const max = keywords.count(`max${suffix}`);
  if (max !== undefined) {
    const advice = `must have at most ${quantity(max, unit)}`;
    rules.push(assertion(`max${suffix}`, advice, (value) => (sizeOf(value) ?? max) <= max));
  }
  return rules;
}

export function quantity(count: number, unit: string): string {
  return `${count} ${unit}${count === 1 ? "" : "s"}`;
}
