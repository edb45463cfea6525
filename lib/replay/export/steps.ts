import type { CatalogTool } from "@/lib/catalog/load";
import { effectDependsOnState } from "@/lib/connectors/kinds";
import { mapTexts } from "@/lib/flow/texts";
import type { Snapshot } from "@/lib/gate/snapshot";
import type { TraceDetail, TraceRecord } from "@/lib/insights/trace-schemas";
import { parseStored } from "@/lib/json/stored";
import { type Json, type JsonObject, objectOr } from "@/lib/json/value";
import { findMasks } from "@/lib/masking/masks";
import type { Rule } from "@/lib/policy/rule";
import type { Expectation } from "@/lib/policy-test/case-schema";

/** One call of a case. */
export interface Step {
  tool: CatalogTool;
  time: number;
  arguments: JsonObject;
  /** The paths of the arguments that the trace does not keep as they were. An empty one stands for missing ones. */
  altered: string[][];
  result?: Json;
  answers: Record<string, Json>;
  exists: boolean;
  /** It only leads up to the call that the case is about, and is let through if it is held. */
  isEarlier?: boolean;
  repeat?: number;
  expect?: Expectation;
}

/** Undefined if its tool is not one that a case can call. */
export function stepOf(snapshot: Snapshot, trace: TraceDetail, isEarlier: boolean): Step | undefined {
  const tool = snapshot.toolsByName.tool.get(trace.tool ?? "");
  const [first] = trace.records as [TraceRecord];
  if (!tool?.pinned || tool.state === "missing") return undefined;

  const excerpt = first.payload?.arguments;
  const result = trace.records.findLast(({ payload }) => payload?.result)?.payload?.result;
  const asking = snapshot.policy
    .rulesOfTool(tool.exposedName)
    .filter(({ rule }) => rule.consult && !rule.shadow);
  return {
    tool,
    time: Date.parse(first.at),
    arguments: excerpt ? objectOr(parseStored<Json>(excerpt.text)) : {},
    altered: excerpt ? (excerpt.altered ?? []) : [[]],
    result: isEarlier && result ? parseStored<Json>(result.text) : undefined,
    answers: Object.fromEntries(
      asking.map(({ rule }) => [rule.name, answerOf(rule, first.rules?.[rule.name])]),
    ),
    exists: effectDependsOnState(tool.sourceKind) && first.effect === "destructive",
    isEarlier,
  };
}

/** What its decision point must have said. One that was not asked has no objection. */
function answerOf({ verdict = "deny" }: Rule, outcome = ""): Json {
  if (outcome.includes("(failed: ")) return null;
  const given = /^(\w+) \(decision point\)$/.exec(outcome)?.[1];
  if (!given) return true;
  return given === verdict ? false : { verdict: given };
}

/** A mask in a result is no personal value, so flow control would not follow it. An invented one of its shape is. */
export function withInventedValues(step: Step): Step {
  const invent = (value: Json) => mapTexts(value, fillMasks);
  const result = step.result === undefined ? undefined : invent(step.result);
  return { ...step, arguments: invent(step.arguments) as JsonObject, result };
}

function fillMasks(text: string): string {
  let filled = text;
  for (const { start, end } of findMasks(text)) {
    const mask = text.slice(start, end);
    const filler = mask.includes("@") || !/\d/.test(mask) ? "x" : "5";
    filled = filled.slice(0, start) + mask.replaceAll("*", filler) + filled.slice(end);
  }
  return filled;
}
