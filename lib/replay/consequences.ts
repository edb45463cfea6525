import type { Decision } from "@/lib/policy/decide";
import { spendOf } from "@/lib/policy/ruling";
import type { Reexamination, RuleWays } from "./examine";
import type { FlowDrift } from "./flow";
import type { RecordedCall } from "./history";
import { budgetThat, outcomeOf, wasOverBudget, wasWithinBudget } from "./outcomes";
import type { Plan } from "./plan";
import type { Spending } from "./spending";

/** What could become of a call under the replayed policy. */
export interface Fate {
  mayRunAtOnce: boolean;
  /** It may be held as it was, and then run when people let it. */
  mayRunAsRecorded: boolean;
  mayNotRun: boolean;
  asksPeople: boolean;
}

export const UNKNOWN_FATE: Fate = {
  mayRunAtOnce: true,
  mayRunAsRecorded: true,
  mayNotRun: true,
  asksPeople: false,
};

/** People are taken to answer a request as they did. One that they never saw they may approve or not. */
export function fateOf({ details, answer, ranAt }: RecordedCall, decisions: Decision[]): Fate {
  const fate = { mayRunAtOnce: false, mayRunAsRecorded: false, mayNotRun: false, asksPeople: false };
  for (const { verdict, reasons } of decisions) {
    const isAsRecorded =
      answer !== undefined ||
      (details.verdict === "hold" && reasons.every((reason) => details.reasons?.includes(reason)));
    if (verdict === "deny") fate.mayNotRun = true;
    else if (verdict !== "hold") fate.mayRunAtOnce = true;
    else if (!isAsRecorded) Object.assign(fate, { mayRunAtOnce: true, mayNotRun: true, asksPeople: true });
    else {
      fate[ranAt === undefined ? "mayNotRun" : "mayRunAsRecorded"] = true;
      fate.asksPeople ||= answer !== undefined;
    }
  }
  return fate;
}

/** Notes how the call's run would remember something else than it did. */
export function followFlow(
  flow: FlowDrift,
  plan: Plan,
  call: RecordedCall,
  { before, after, change }: Reexamination,
  { mayRunAtOnce, mayRunAsRecorded, mayNotRun }: Fate,
): void {
  const { at, ranAt, answer } = call;
  const isOtherResult =
    change !== undefined ||
    before.content !== after.content ||
    (mayRunAtOnce && answer?.decision === "edited");
  const isOtherZone = (before.zone === "external") !== (after.zone === "external");
  const mayRun = mayRunAtOnce || mayRunAsRecorded;
  if (ranAt === undefined) {
    if (mayRun) flow.gain(plan, call, after);
    return;
  }

  if (mayRunAtOnce && ranAt > at) {
    flow.gain(plan, call, after, { until: ranAt, known: answer?.isResultClean });
    flow.lose(plan, call, before, at);
  }
  if (mayNotRun || isOtherResult || isOtherZone) flow.lose(plan, call, before);
  if (!mayRun || !(isOtherResult || isOtherZone)) return;
  for (const moment of [at, ranAt])
    flow.gain(plan, { ...call, at: moment }, after, { known: !isOtherResult });
}

/** Notes what the call would spend, and how that departs from what it did. */
export function followSpending(
  spending: Spending,
  plan: Plan,
  call: RecordedCall,
  rules: RuleWays[],
  { mayRunAtOnce, mayRunAsRecorded, mayNotRun }: Fate,
): void {
  if (plan.budgets.length + plan.former.budgets.length === 0) return;
  const { at, ranAt = at } = call;
  const spent = plan.former.budgets.map(({ rule }) => rule).filter((rule) => didSpend(call, rule));
  const unchanged = new Set<unknown>();

  for (const { rule, ways, claim, twin } of rules) {
    const spends = ways.map((way) => spendOf(way) !== undefined);
    if (!spends.includes(true) || !(mayRunAtOnce || mayRunAsRecorded)) continue;

    const isSure = !mayNotRun && !spends.includes(false);
    const isRecorded = twin && spent.includes(twin) && !(mayRunAtOnce && ranAt > at);
    const isSpentNow = isSure && !mayRunAsRecorded && !call.mayBeRefunded;
    spending.spend(rule, call, claim, isSpentNow, mayRunAsRecorded ? ranAt : at);
    if (!isRecorded) spending.depart("more", rule, call, ranAt);
    else if (isSure) unchanged.add(twin);
  }
  for (const rule of spent) if (!unchanged.has(rule)) spending.depart("less", rule, call, ranAt);
}

function didSpend(call: RecordedCall, rule: RuleWays["rule"]): boolean {
  const outcome = outcomeOf(call, rule) ?? "";
  const fits = wasWithinBudget(outcome);
  return call.ranAt !== undefined && (fits || wasOverBudget(outcome)) && !!spendOf(budgetThat(rule, fits));
}
