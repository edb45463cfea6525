import type { BudgetClaim, Evaluation } from "./evaluate";
import type { Rule, Verdict } from "./rule";

/** What one rule has to say about one call. */
export interface Ruling {
  rule: Rule;
  /** For the trace. It holds no value from the call. */
  outcome: string;
  verdict?: Verdict;
  message?: string;
  /** Whether it stands in for the default of the call's effect. */
  replacesDefault?: boolean;
  /** Whether it changes or flags a call that goes ahead. */
  actsOnCall?: boolean;
}

export interface Spend extends BudgetClaim {
  /** The verdict counted on there being room, so the call must be judged again if there no longer is. */
  mustFit: boolean;
}

export function rulingOf(evaluation: Evaluation): Ruling {
  const { rule, matched, failure, changed = [], claim, answer } = evaluation;
  if (failure) return failed(rule, failure.code);
  if (!matched) return { rule, outcome: "not matched" };

  if (rule.zone || rule.content)
    return { rule, outcome: [rule.zone, rule.content].filter(Boolean).join(", ") };

  const { message } = rule;
  // A spent budget or an objection can only make a call stricter: its `warn` releases nothing.
  const objection = (why: string): Ruling => {
    const { verdict = "deny" } = rule;
    return { rule, verdict, message, outcome: `${verdict} (${why})`, actsOnCall: verdict === "warn" };
  };

  if (claim) return fits(evaluation) ? { rule, outcome: "within budget" } : objection("over budget");
  if (rule.consult) {
    if (!answer || "failure" in answer) return failed(rule, answer?.failure.code ?? "not_asked");
    if ("objects" in answer)
      return answer.objects ? objection("decision point") : { rule, outcome: "no objection" };
    const { verdict } = answer;
    const outcome = `${verdict} (decision point)`;
    return {
      rule,
      verdict,
      outcome,
      message: verdict === "allow" ? undefined : message,
      replacesDefault: true,
    };
  }

  const { verdict } = rule;
  const change = changed.length > 0 ? `changed ${changed.join(", ")}` : undefined;
  return {
    rule,
    verdict,
    message,
    outcome: verdict && change ? `${verdict} (${change})` : (verdict ?? change ?? "changed nothing"),
    replacesDefault: verdict !== undefined,
    actsOnCall: verdict === "warn" || change !== undefined,
  };
}

/** A shadow budget is spent as it would have been in force, and never stops a call. */
export function spendOf(evaluation: Evaluation): Spend | undefined {
  const { rule, claim } = evaluation;
  if (!claim) return undefined;
  if (fits(evaluation)) return { ...claim, mustFit: !rule.shadow };
  return (rule.verdict ?? "deny") === "deny" ? undefined : { ...claim, mustFit: false };
}

function fits({ claim, spent }: Evaluation): boolean {
  return claim !== undefined && spent !== undefined && spent + claim.amount <= claim.limit;
}

function failed(rule: Rule, code: string): Ruling {
  return { rule, verdict: "deny", outcome: `deny (failed: ${code})` };
}
