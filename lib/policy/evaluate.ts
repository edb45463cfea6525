import { SECOND } from "@/lib/core/clock";
import { secondsIn } from "@/lib/core/duration";
import { canonicalJson } from "@/lib/json/canonical";
import type { JsonObject } from "@/lib/json/value";
import { type AdjustedCall, adjust, type Edits, restrictionsOf, settingsOf } from "./adjust";
import type { Variables } from "./cel";
import { fromCel } from "./cel-values";
import type { CompiledRule } from "./compile-rule";
import { type Failure, RuleFailure, toFailure } from "./failure";
import type { Rule, Verdict } from "./rule";

/** What a call would take from a budget. Amounts are whole millionths, so that sums are exact. */
export interface BudgetClaim {
  /** Names the rule and whoever shares the budget. It may hold a personal value. */
  account: string;
  amount: bigint;
  limit: bigint;
  periodMs: number;
}

/** A decision point's word: a verdict of its own, whether it objects, or why it gave neither. */
export type OutsideAnswer = { verdict: Verdict } | { objects: boolean } | { failure: Failure };

/** One rule, evaluated on one call. Whoever gathers a decision's inputs fills in `spent` and `answer`. */
export interface Evaluation {
  rule: Rule;
  matched: boolean;
  failure?: Failure;
  /** The arguments that it changed, or in shadow would have. */
  changed?: string[];
  claim?: BudgetClaim;
  /** How much of the claim's budget was already spent. */
  spent?: bigint;
  answer?: OutsideAnswer;
}

/**
 * Evaluates the rules that change arguments, each on the call as the agent made it. Every `set` is applied first,
 * so that none can undo another rule's `clamp` or `mask`.
 */
export function evaluateAdjustments(
  rules: CompiledRule[],
  variables: Variables,
  call: AdjustedCall,
): { evaluations: Evaluation[]; arguments: JsonObject } {
  let args = call.arguments;
  function apply({ rule }: CompiledRule, edits: Edits): string[] {
    const adjusted = adjust(edits, args, call.declared);
    if (!rule.shadow) args = adjusted.arguments;
    return adjusted.changed;
  }

  const nameInTrace = (name: string) => (call.declared.has(name) ? name : "another argument");
  const afterSetting = rules.map((compiled) => ({
    compiled,
    evaluation: evaluate(compiled, variables, () => ({
      changed: apply(compiled, settingsOf(compiled, variables)),
    })),
  }));
  const evaluations = afterSetting.map(({ compiled, evaluation }) => {
    const { rule, matched, changed = [] } = evaluation;
    if (!matched) return evaluation;
    return orFailure(rule, () => {
      const restricted = apply(compiled, restrictionsOf(compiled, call));
      // The name of an undeclared argument is the agent's own text, which no trace keeps.
      const named = rule.mask || rule.verdict !== "mask" ? restricted : restricted.map(nameInTrace);
      return { rule, matched, changed: [...new Set([...changed, ...named])] };
    });
  });
  return { evaluations, arguments: args };
}

/** Evaluates the other rules, on the call as it would run. */
export function evaluateVerdicts(rules: CompiledRule[], variables: Variables, agentId: string): Evaluation[] {
  return rules.map((compiled) =>
    evaluate(compiled, variables, () => ({ claim: claimOf(compiled, variables, agentId) })),
  );
}

function evaluate(
  { rule, when }: CompiledRule,
  variables: Variables,
  onMatch: () => Partial<Evaluation>,
): Evaluation {
  return orFailure(rule, () => {
    const matched = when ? when(variables) : true;
    if (typeof matched !== "boolean")
      throw new RuleFailure("not_a_bool", "`when` gave neither true nor false.");
    return matched ? { rule, matched, ...onMatch() } : { rule, matched };
  });
}

function orFailure(rule: Rule, work: () => Evaluation): Evaluation {
  try {
    return work();
  } catch (error) {
    return { rule, matched: false, failure: toFailure(error) };
  }
}

function claimOf(compiled: CompiledRule, variables: Variables, agentId: string): BudgetClaim | undefined {
  const { rule, by } = compiled;
  if (!rule.budget) return undefined;

  const amount = amountOf(compiled, variables);
  const periodMs = (secondsIn(rule.budget.per) ?? 0) * SECOND;
  const sharedBy = by ? fromCel(by(variables)) : agentId;
  return {
    // The limit is no part of it, so that changing a limit does not forget what was spent.
    account: canonicalJson([rule.name, rule.budget.sum ?? null, periodMs, sharedBy]),
    amount,
    limit: toMillionths(rule.budget.limit),
    periodMs,
  };
}

/** What a call spends of the rule's budget. */
export function amountOf({ sum }: CompiledRule, variables: Variables): bigint {
  const spends = sum ? sum(variables) : 1;
  const amount = typeof spends === "number" || typeof spends === "bigint" ? Number(spends) : Number.NaN;
  // A negative amount would refill the budget.
  if (!(amount >= 0 && amount <= 1e18))
    throw new RuleFailure("bad_amount", "`sum` gave no number from zero up.");
  return toMillionths(amount);
}

function toMillionths(amount: number): bigint {
  return BigInt(amount.toFixed(6).replace(".", ""));
}
