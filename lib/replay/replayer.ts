import type { HoldReason } from "@/lib/approvals/reasons";
import type { Context } from "@/lib/context";
import type { Effect } from "@/lib/db/generated/enums";
import { type Decision, decide } from "@/lib/policy/decide";
import type { Evaluation } from "@/lib/policy/evaluate";
import type { Rule, Verdict } from "@/lib/policy/rule";
import { wasAdjusted } from "./adjustments";
import { type Fate, fateOf, followFlow, followSpending, UNKNOWN_FATE } from "./consequences";
import type { Doubt } from "./doubts";
import { type Reexamination, type RuleWays, reexamine, treatmentsOf } from "./examine";
import { type Concerns, FlowDrift } from "./flow";
import { fetchArguments, fetchRefunds, type RecordedCall } from "./history";
import { anyOutcome } from "./outcomes";
import { type Plan, Plans } from "./plan";
import { Spending } from "./spending";
import { Versions } from "./versions";

/** With more ways than this for its rules to come out, a call is not worked through. */
const MOST_WAYS = 256;
/** The refusals that come after rules have been evaluated. */
const JUDGED_CODES = ["POLICY_DENIED", "FLOW_DENIED", "PSEUDONYM_UNKNOWN"];

/** What the replayed policy makes of one call: a verdict, or why it cannot be told. */
export type Replayed =
  | { verdict: Verdict; reasons: HoldReason[]; asksPeople: boolean; doubt?: undefined }
  | { verdict?: undefined; doubt: Doubt };

/** Judges recorded calls by other rules. It must be given them in order, since each can bear on those after it. */
export class Replayer {
  readonly #plans: Plans;
  readonly #spending: Spending;
  readonly #flow = new FlowDrift();

  constructor(plans: Plans, spending: Spending) {
    this.#plans = plans;
    this.#spending = spending;
  }

  planOf(call: RecordedCall): Plan {
    return this.#plans.of(call);
  }

  async judge(call: RecordedCall): Promise<Replayed> {
    const { verdict, code = "" } = call.details;
    const plan = this.planOf(call);
    const wasMadeInvalid = code === "ARGUMENTS_INVALID" && wasAdjusted(plan, call);
    const wasTurnedAway = verdict === "deny" && !JUDGED_CODES.includes(code) && !wasMadeInvalid;
    if (wasTurnedAway) return { verdict, reasons: [], asksPeople: false };

    const examined = await reexamine(plan, call, this.#spending);
    if (typeof examined === "string") return this.#giveUp(plan, call, examined);
    if (this.#flow.mayChangePseudonyms(call)) return this.#giveUp(plan, call, "flow");
    // Its later rules and its flow were never checked.
    if (wasMadeInvalid && examined.change?.fitsSchema) return this.#giveUp(plan, call, "adjusted");

    const concerns = this.#flow.concernsOf(plan, call, examined);
    const doubt = examined.rules.find((rule) => rule.doubt)?.doubt ?? concerns.doubt ?? "flow";
    const decisions = decideEveryWay(
      call,
      examined,
      concerns,
      examined.change?.fitsSchema ?? !wasMadeInvalid,
    );
    const [first] = decisions;
    if (!first) return this.#giveUp(plan, call, doubt);

    const fate = fateOf(call, decisions);
    this.#follow(plan, call, examined, fate);
    return decisions.every((decision) => decision.verdict === first.verdict)
      ? { verdict: first.verdict, reasons: first.reasons, asksPeople: fate.asksPeople }
      : { doubt };
  }

  /** Keeps memory in step with what can still matter, however long the range. */
  forgetBefore(now: number): void {
    this.#flow.forgetBefore(now);
    this.#spending.forgetBefore(now);
  }

  #giveUp(plan: Plan, call: RecordedCall, doubt: Doubt): Replayed {
    const rules = plan.budgets.map((rule) => ({ rule, ways: anyOutcome(rule) }));
    const { before } = treatmentsOf(plan, call);
    const after = { zone: "internal", content: "records" } as const;
    const change = { onlyClamps: false, fitsSchema: true };
    this.#follow(plan, call, { rules, before, after, change }, UNKNOWN_FATE);
    return { doubt };
  }

  #follow(plan: Plan, call: RecordedCall, examined: Reexamination, fate: Fate): void {
    followFlow(this.#flow, plan, call, examined, fate);
    followSpending(this.#spending, plan, call, examined.rules, fate);
  }
}

/** One replayer for each policy, and how to fetch what they need of a batch of calls. */
export async function startReplayers(context: Context, policies: Rule[][], since: number) {
  const versions = new Versions(context);
  const budgets = await versions.budgetsBefore(since);
  const replayers = policies.map(
    (rules) =>
      new Replayer(new Plans(rules, context.snapshots.latest, versions), new Spending(budgets, since)),
  );

  async function complete(calls: RecordedCall[]): Promise<void> {
    await versions.load(calls.map(({ details }) => details.policyVersion));
    const where = (test: (plan: Plan) => boolean) =>
      calls.filter((call) => replayers.some((replayer) => test(replayer.planOf(call))));
    await fetchArguments(
      context,
      where((plan) => plan.needsArguments),
    );
    await fetchRefunds(
      context,
      where((plan) => plan.budgets.length > 0),
    );
  }
  return { replayers, complete };
}

/** More rows of flow control only ever make a verdict stricter, so the fewest and the most bound all the rest. */
function decideEveryWay(
  { details }: RecordedCall,
  { rules }: Reexamination,
  { sure, unsure }: Concerns,
  argumentsFitSchema: boolean,
): Decision[] {
  const rows = unsure.length > 0 ? [sure, [...sure, ...unsure]] : [sure];
  return combinationsOf(rules).flatMap((evaluations) =>
    rows.map((concerns) =>
      decide({
        agentStatus: "active",
        observing: details.observing === true,
        grantedTool: { state: "active", effect: details.effect as Effect },
        argumentsFitSchema,
        followsUnknown: details.followsUnknown === true,
        hasUnknownPseudonym: details.code === "PSEUDONYM_UNKNOWN",
        concerns,
        evaluations,
      }),
    ),
  );
}

/** Empty if there are too many. */
function combinationsOf(rules: RuleWays[]): Evaluation[][] {
  let combinations = [rules.filter(({ ways }) => ways.length === 1).map(({ ways }) => ways[0] as Evaluation)];
  for (const { ways } of rules) {
    if (ways.length === 1) continue;
    if (combinations.length * ways.length > MOST_WAYS) return [];
    combinations = combinations.flatMap((others) => ways.map((way) => [...others, way]));
  }
  return combinations;
}
