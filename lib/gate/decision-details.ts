import { isBuiltIn } from "@/lib/policy/coding/rules";
import type { Decision } from "@/lib/policy/decide";
import type { Policy } from "@/lib/policy/policy";
import type { CallDetails } from "@/lib/records/entry";
import type { Examination } from "./examine";

/** What a trace keeps of a decision. */
export function decisionDetails(policy: Policy, decision: Decision): CallDetails {
  const { verdict, code, reasons, observed, rulings, shadowVerdict } = decision;
  const details: CallDetails = { verdict, code, policyVersion: policy.version, shadowVerdict };
  if (reasons.length > 0) details.reasons = reasons;
  if (observed.length > 0) details.observed = observed;

  for (const { rule, outcome } of rulings) {
    if (outcome === "not matched" && isBuiltIn(rule)) continue;
    const group = rule.shadow ? "shadowRules" : "rules";
    details[group] ??= {};
    details[group][rule.name] = outcome;
  }
  return details;
}

/** What the agent is told beside the result. It must not believe that its own arguments ran if they did not. */
export function noticesFor(decision: Decision, { evaluations }: Examination): string[] {
  if (decision.rulings.length === 0) return [];

  const changed = new Set(evaluations.flatMap(({ rule, changed = [] }) => (rule.shadow ? [] : changed)));
  return [
    ...(changed.size > 0
      ? [`ARGUMENTS_ADJUSTED: Policy changed ${[...changed].join(", ")} before the call ran.`]
      : []),
    ...policyNotices(decision),
  ];
}

export function policyNotices({ rulings }: Decision): string[] {
  const messages = rulings.flatMap(
    ({ rule, actsOnCall, message }) => (actsOnCall && !rule.shadow && message) || [],
  );
  return [...new Set(messages.map((message) => `POLICY_NOTICE: ${message}`))];
}
