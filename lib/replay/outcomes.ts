import { isBuiltIn } from "@/lib/policy/coding/rules";
import type { BudgetClaim, Evaluation } from "@/lib/policy/evaluate";
import { type Rule, type Verdict, verdicts } from "@/lib/policy/rule";
import type { RecordedCall } from "./history";
import type { PlannedRule } from "./plan";

// The reverse of `rulingOf`: from the words that a trace keeps of a rule, back to what `decide` takes.

const ONE_CALL: BudgetClaim = { account: "", amount: 1n, limit: 1n, periodMs: 0 };

/** Undefined if the rule's scope did not hold the call. */
export function outcomeOf({ details }: RecordedCall, { name, shadow }: Rule): string | undefined {
  const outcomes = shadow ? details.shadowRules : details.rules;
  if (outcomes && Object.hasOwn(outcomes, name)) return outcomes[name];
  return isBuiltIn({ name }) ? "not matched" : undefined;
}

export function isInScope(call: RecordedCall, { scopedAs }: PlannedRule): boolean {
  return !scopedAs || outcomeOf(call, scopedAs) !== undefined;
}

export function recordedTwin(call: RecordedCall, { twins }: PlannedRule) {
  for (const twin of twins) {
    const outcome = outcomeOf(call, twin);
    if (outcome !== undefined) return { twin, outcome };
  }
  return undefined;
}

/** Whether the rule matched or failed, and what it changed. Budgets and decision points have more to say. */
export function evaluationFrom(rule: Rule, outcome: string): Evaluation {
  if (outcome === "not matched") return { rule, matched: false };
  if (outcome.startsWith("deny (failed: ")) return failing(rule);
  const changed =
    outcome === "changed nothing" ? undefined : /^(?:\w+ \((?=.*\)$))?changed (.*)$/s.exec(outcome);
  if (!changed) return { rule, matched: true };
  const names = outcome.startsWith("changed") ? changed[1] : changed[1]?.slice(0, -1);
  return { rule, matched: true, changed: names?.split(", ") };
}

export function failing(rule: Rule): Evaluation {
  return { rule, matched: false, failure: { code: "error", message: "" } };
}

export function budgetThat(rule: Rule, fits: boolean): Evaluation {
  return { rule, matched: true, claim: ONE_CALL, spent: fits ? 0n : 1n };
}

export function wasWithinBudget(outcome: string): boolean {
  return outcome === "within budget";
}

export function wasOverBudget(outcome: string): boolean {
  return outcome.endsWith("(over budget)");
}

/** An objection reads the same as the decision point giving the rule's verdict as its own. */
export function answersFrom(call: RecordedCall, rule: Rule, twin: Rule, outcome: string): Evaluation[] {
  if (outcome === "no objection") return [{ rule, matched: true, answer: { objects: false } }];
  const verdict = outcome.split(" ")[0] as Verdict;
  const own: Evaluation = { rule, matched: true, answer: { verdict } };
  if (verdict !== (twin.verdict ?? "deny")) return [own];
  const objection: Evaluation = { rule, matched: true, answer: { objects: true } };
  const leftDefault = !twin.shadow && call.details.reasons?.includes("destructive");
  return leftDefault ? [objection] : [objection, own];
}

/** Every way in which a rule that is known to match could come out. */
export function anyMatch(rule: Rule): Evaluation[] {
  if (rule.budget) return [budgetThat(rule, true), budgetThat(rule, false)];
  if (!rule.consult) return [{ rule, matched: true }];
  const answers = [{ objects: false }, ...verdicts.map((verdict) => ({ verdict }))];
  return answers.map((answer) => ({ rule, matched: true, answer }));
}

export function anyOutcome(rule: Rule): Evaluation[] {
  return [{ rule, matched: false }, failing(rule), ...anyMatch(rule)];
}
