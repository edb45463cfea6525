import type { ProposedCall } from "@/lib/connectors/connector";
import type { Context } from "@/lib/context";
import type { Keys } from "@/lib/crypto/keys";
import type { Effect } from "@/lib/db/generated/enums";
import type { RunMemory } from "@/lib/flow/run-memory";
import { readSpent } from "@/lib/policy/budgets";
import type { RuleInput } from "@/lib/policy/cel";
import { consult } from "@/lib/policy/consult";
import type { BudgetClaim, OutsideAnswer } from "@/lib/policy/evaluate";
import type { Rule } from "@/lib/policy/rule";
import type { History, HistoryQuestion } from "./history";

/** What judging a call needs from beyond the snapshot. None of it changes anything. */
export interface Lookups {
  keys: Keys;
  now(): number;
  effectOf(sourceId: string, call: ProposedCall): Promise<Effect | undefined>;
  history(question: HistoryQuestion): Promise<History>;
  /** What the run has read, as of now. */
  recall(runId: string): Promise<RunMemory>;
  spent(claims: BudgetClaim[]): Promise<bigint[]>;
  consult(rule: Rule & Required<Pick<Rule, "consult">>, input: RuleInput): Promise<OutsideAnswer>;
}

export function liveLookups(context: Context): Lookups {
  return {
    keys: context.keys,
    now: () => context.clock.now(),
    effectOf: (sourceId, call) => context.sources.effectOf(sourceId, call),
    history: (question) => context.inFlight.history.read(question),
    recall: (runId) => context.flow.recall(runId),
    spent: (claims) => readSpent(context, claims),
    consult: (rule, input) => consult(rule.consult, input),
  };
}
