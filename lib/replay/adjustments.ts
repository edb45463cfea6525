import { effectVaries } from "@/lib/catalog/effect-varies";
import { canonicalJson } from "@/lib/json/canonical";
import type { JsonObject } from "@/lib/json/value";
import { type Evaluation, evaluateAdjustments } from "@/lib/policy/evaluate";
import type { Rule } from "@/lib/policy/rule";
import type { Doubt } from "./doubts";
import type { RecordedCall } from "./history";
import { type Gap, gapAround, type Kept, keptArguments } from "./kept";
import { evaluationFrom, isInScope, outcomeOf, recordedTwin } from "./outcomes";
import { type Plan, type PlannedRule, readsFacts } from "./plan";
import { Viewpoint } from "./viewpoint";

/** What the rules that change arguments would make of a recorded call. */
export interface Adjustment {
  evaluations: Evaluation[];
  /** The arguments as they would run. */
  kept(): Kept;
  /** Set if they are not those that the recorded rules made. */
  change?: { onlyClamps: boolean; fitsSchema: boolean };
}

const hasActed = ({ changed = [] }: Evaluation) => changed.length > 0;
const masksWhatIsSensitive = (rule: Rule) => rule.verdict === "mask" && !rule.mask;
const targetsOf = ({ set, clamp, mask = [] }: Rule) => [...Object.keys({ ...set, ...clamp }), ...mask];

export function wasAdjusted(plan: Plan, call: RecordedCall): boolean {
  return actedThen(plan, call).length > 0;
}

export async function replayAdjustments(
  plan: Plan,
  call: RecordedCall,
  zone: string,
): Promise<Adjustment | Doubt> {
  const before = actedThen(plan, call);
  const proposed = once(() => keptArguments(call, plan.tool));
  const rules = plan.rules.adjust.filter((rule) => isInScope(call, rule));
  if (rules.length + before.length === 0) return { evaluations: [], kept: proposed };

  // The recorded effect is that of the arguments as they ran.
  const isEffectLost = before.length > 0 && plan.tool && effectVaries(plan.tool);
  const gaps: Gap[] = isEffectLost ? [{ path: ["tool", "effect"], hides: "value", doubt: "adjusted" }] : [];
  const viewpoint = once(() => new Viewpoint(plan, call, proposed(), zone, gaps));
  async function apply(some: PlannedRule[]) {
    const declared = (await plan.tool?.pinned?.argumentRules())?.declared ?? new Set<string>();
    // Where nothing was masked for the trace, there is nothing sensitive to mask.
    const adjusted = { arguments: proposed().args, declared, maskSensitive: (args: JsonObject) => args };
    const compiled = some.map((rule) => rule.compiled);
    if (some.some(readsFacts)) await viewpoint().findFacts();
    return viewpoint().evaluate(some, (variables) => evaluateAdjustments(compiled, variables, adjusted));
  }

  const evaluations: Evaluation[] = [];
  const acting: string[] = [];
  for (const planned of rules) {
    const { rule } = planned;
    const recorded = recordedTwin(call, planned);
    const alone = recorded
      ? { evaluations: [evaluationFrom(rule, recorded.outcome)] }
      : await apply([planned]);
    if (typeof alone === "string") return alone;
    const evaluation = alone.evaluations[0] as Evaluation;
    evaluations.push(evaluation);

    const isNewlyApplied = !recorded && (evaluation.matched || evaluation.failure !== undefined);
    const mayAct = isNewlyApplied && (before.length > 0 || gapAmong(proposed(), rule) !== undefined);
    // What a shadow rule changed never ran.
    if (hasActed(evaluation) || mayAct) acting.push(recorded?.twin.shadow ? "" : planned.question);
  }

  const isSame =
    acting.length === before.length && before.every(({ question }, at) => question === acting[at]);
  if (isSame && (before.length === 0 || !plan.needsArguments))
    return { evaluations, kept: () => withoutTargets(proposed(), before) };

  const matching = evaluations.flatMap(({ rule, matched, failure }) => (matched || failure ? rule : []));
  const gap = matching.map((rule) => gapAmong(proposed(), rule)).find(Boolean);
  const applied = gap?.doubt ?? (await apply(rules));
  if (typeof applied === "string")
    return isSame ? { evaluations, kept: () => withoutTargets(proposed(), before) } : applied;

  const kept = { args: applied.arguments, gaps: proposed().gaps };
  if (isSame) return { evaluations, kept: () => kept };

  const schema = await schemaOf(plan, call);
  if (!schema || (applied.arguments !== proposed().args && kept.gaps.length > 0)) return "adjusted";
  const changers = [...before, ...applied.evaluations.filter(hasActed)].map(({ rule }) => rule);
  const change = {
    onlyClamps: changers.every((rule) => !rule.set && rule.verdict !== "mask"),
    fitsSchema: applied.arguments === proposed().args || schema.validate(kept.args).length === 0,
  };
  // A changed limit may well leave this call as it was.
  const isAsSent = before.length === 0 && canonicalJson(kept.args) === canonicalJson(proposed().args);
  return { evaluations: applied.evaluations, kept: () => kept, change: isAsSent ? undefined : change };
}

/** The recorded rules that changed this call. */
function actedThen({ former }: Plan, call: RecordedCall) {
  return former.adjust.filter(({ rule }) => hasActed(evaluationFrom(rule, outcomeOf(call, rule) ?? "")));
}

function gapAmong(kept: Kept, rule: Rule): Gap | undefined {
  if (masksWhatIsSensitive(rule) && kept.gaps.length > 0) return kept.gaps[0];
  return targetsOf(rule)
    .map((name) => gapAround(kept, name))
    .find(Boolean);
}

/** What masks the sensitive values changes only what is a gap already. */
function withoutTargets({ args, gaps }: Kept, acted: { rule: Rule }[]): Kept {
  const names = acted.flatMap(({ rule }) => targetsOf(rule)).flatMap((name) => [name, ...name.split(".", 1)]);
  const filled = names.map((name): Gap => ({ path: ["args", name], hides: "presence", doubt: "filled" }));
  return { args, gaps: [...gaps, ...filled] };
}

/** Undefined unless other arguments can be checked as the gate would have, and would have the same effect. */
function schemaOf({ tool }: Plan, { details }: RecordedCall) {
  if (!tool || tool.overlaid || effectVaries(tool) || tool.pinned?.pin !== details.pin) return undefined;
  return tool.pinned?.argumentRules();
}

export function once<Value>(make: () => Value): () => Value {
  let made: Value | undefined;
  return () => {
    made ??= make();
    return made;
  };
}
