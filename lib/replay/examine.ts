import type { Zone } from "@/lib/db/generated/enums";
import { reclassify } from "@/lib/gate/examine";
import { type BudgetClaim, type Evaluation, evaluateVerdicts } from "@/lib/policy/evaluate";
import type { Rule } from "@/lib/policy/rule";
import { once, replayAdjustments } from "./adjustments";
import type { Doubt } from "./doubts";
import type { Shift, Treatment } from "./flow";
import type { RecordedCall } from "./history";
import {
  answersFrom,
  anyMatch,
  anyOutcome,
  budgetThat,
  evaluationFrom,
  isInScope,
  outcomeOf,
  recordedTwin,
  wasWithinBudget,
} from "./outcomes";
import { type Plan, type PlannedRule, readsArguments, readsFacts } from "./plan";
import type { Spending } from "./spending";
import { Viewpoint } from "./viewpoint";

/** How one rule could have come out. There is one way exactly if there is no doubt. */
export interface RuleWays {
  rule: Rule;
  ways: Evaluation[];
  doubt?: Doubt;
  /** What it would take from its budget, if that is known. */
  claim?: BudgetClaim;
  /** The recorded rule whose outcome holds for it. */
  twin?: Rule;
}

export interface Reexamination extends Shift {
  rules: RuleWays[];
}

/** The gate's three stages of rules, over what a trace kept. Gives a doubt if not even the call that they judge is known. */
export async function reexamine(
  plan: Plan,
  call: RecordedCall,
  spending: Spending,
): Promise<Reexamination | Doubt> {
  if (!plan.tool && plan.differs) return "removed";
  const { own, before } = treatmentsOf(plan, call);
  const adjustment = await replayAdjustments(plan, call, own.zone);
  if (typeof adjustment === "string") return adjustment;

  const { change } = adjustment;
  const kept = once(adjustment.kept);
  const rules = adjustment.evaluations.map((each): RuleWays => ({ rule: each.rule, ways: [each] }));

  async function runStage(stage: PlannedRule[], zone: Zone, recordedZone: Zone): Promise<RuleWays[]> {
    const viewpoint = once(() => new Viewpoint(plan, call, kept(), zone));
    const found: RuleWays[] = [];
    for (const planned of stage) {
      if (!isInScope(call, planned)) continue;
      const seesChange =
        (change && (planned.rule.consult || readsArguments(planned))) ||
        (zone !== recordedZone && (planned.rule.consult || readsZone(planned)));
      const recorded = seesChange ? undefined : recordedTwin(call, planned);
      const reused = recorded && evaluationFrom(planned.rule, recorded.outcome);
      const isSettled = reused && !(reused.matched && planned.rule.budget);
      if (!isSettled && readsFacts(planned)) await viewpoint().findFacts();
      const fresh = isSettled ? reused : evaluate(viewpoint(), planned, call);
      found.push(waysOf(planned.rule, call, spending, { recorded, reused, fresh }));
    }
    return found;
  }

  let after = own;
  if (plan.rules.classify.length > 0) {
    const classified = await runStage(plan.rules.classify, own.zone, own.zone);
    const doubt = classified.find((each) => each.doubt)?.doubt;
    if (doubt) return doubt;
    rules.push(...classified);
    after = reclassify(
      own,
      classified.flatMap(({ ways }) => ways),
    );
  }
  // Pseudonyms are restored in a read only if it is internal.
  if (call.details.restored && after.zone !== before.zone) return "zone";

  rules.push(...(await runStage(plan.rules.judge, after.zone, before.zone)));
  return { rules, before, after, change };
}

/** The tool's `own`, and what the recorded rules made of that. The catalog stands in only where the trace is silent. */
export function treatmentsOf(
  { tool, former }: Plan,
  call: RecordedCall,
): Record<"own" | "before", Treatment> {
  const listed = { zone: (call.details.zone ?? "internal") as Zone, content: tool?.content ?? "records" };
  if (former.classify.length === 0) return { own: listed, before: listed };

  const matched = former.classify
    .map(({ rule }) => evaluationFrom(rule, outcomeOf(call, rule) ?? "not matched"))
    .filter((evaluation) => evaluation.matched);
  const zone = tool && matched.some(({ rule }) => rule.zone) ? tool.zone : listed.zone;
  return { own: { ...listed, zone }, before: reclassify(listed, matched) };
}

function readsZone({ reads }: PlannedRule): boolean {
  return reads.some(({ path: [variable, field = "zone"] }) => variable === "tool" && field === "zone");
}

function evaluate(viewpoint: Viewpoint, planned: PlannedRule, { agentId }: RecordedCall) {
  const result = viewpoint.evaluate([planned], (variables) => ({
    evaluations: evaluateVerdicts([planned.compiled], variables, agentId),
  }));
  return typeof result === "string" ? result : (result.evaluations[0] as Evaluation);
}

interface Findings {
  recorded: ReturnType<typeof recordedTwin>;
  reused: Evaluation | undefined;
  fresh: Evaluation | Doubt;
}

function waysOf(rule: Rule, call: RecordedCall, spending: Spending, findings: Findings): RuleWays {
  const { recorded, reused, fresh } = findings;
  const evaluation = reused ?? fresh;
  if (typeof evaluation === "string") return { rule, ways: anyOutcome(rule), doubt: evaluation };
  const twin = recorded?.twin;
  if (!evaluation.matched || !(rule.budget || rule.consult)) return { rule, twin, ways: [evaluation] };

  if (rule.consult) {
    const ways = recorded ? answersFrom(call, rule, recorded.twin, recorded.outcome) : anyMatch(rule);
    return { rule, ways, doubt: ways.length > 1 ? "decision_point" : undefined };
  }

  const claim = typeof fresh === "string" ? undefined : fresh.claim;
  const then = recorded && { fits: wasWithinBudget(recorded.outcome), limit: twin?.budget?.limit ?? 0 };
  const fits = spending.fits(rule, call, claim, then);
  return fits === undefined
    ? { rule, twin, claim, ways: anyMatch(rule), doubt: "budget" }
    : { rule, twin, claim, ways: [budgetThat(rule, fits)] };
}
