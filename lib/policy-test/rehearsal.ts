import { effectOfChange } from "@/lib/connectors/files/effect";
import { SECOND } from "@/lib/core/clock";
import type { Keys } from "@/lib/crypto/keys";
import { type Explanation, explainCall } from "@/lib/gate/explain";
import type { Lookups } from "@/lib/gate/lookups";
import type { Snapshot } from "@/lib/gate/snapshot";
import { canonicalJson } from "@/lib/json/canonical";
import type { Json } from "@/lib/json/value";
import { expiryOf } from "@/lib/policy/budgets";
import { toAnswer } from "@/lib/policy/consult";
import type { BudgetClaim, OutsideAnswer } from "@/lib/policy/evaluate";
import { toFailure } from "@/lib/policy/failure";
import type { CaseCall } from "./read-cases";
import { RehearsedRun } from "./rehearsed-run";

/** A Monday noon, so that a case with no time gives the same verdict on every day. */
export const DEFAULT_TIME = Date.parse("2026-01-05T12:00:00Z");

/** The calls of one case, judged by the gate's own code against a clock, budgets and runs in memory. Nothing is executed. */
export class Rehearsal {
  readonly #snapshot: Snapshot;
  readonly #keys: Keys;
  readonly #spends = new Map<string, { amount: bigint; expiresAt: number }[]>();
  readonly #runs = new Map<string, RehearsedRun>();
  #now = DEFAULT_TIME;

  constructor(snapshot: Snapshot, keys: Keys) {
    this.#snapshot = snapshot;
    this.#keys = keys;
  }

  moveClock({ time = this.#now, after = 0 }: CaseCall): void {
    this.#now = time + after * SECOND;
  }

  /** `unanswered` lists the rules that asked a decision point for which the case has no answer. */
  async judge(call: CaseCall): Promise<{ explanation: Explanation; unanswered: string[]; shown?: string }> {
    const { answers = {}, exists = false, arguments: args = {} } = call;
    const unanswered: string[] = [];
    const run = this.#runOf(call);
    const lookups: Lookups = {
      keys: this.#keys,
      now: () => this.#now,
      effectOf: (_sourceId, proposed) => effectOfChange(proposed, async () => exists),
      history: async () => ({ heldCallId: null, unknownCallIds: [] }),
      recall: async () => run.memory,
      spent: async (claims) => claims.map((claim) => this.#spent(claim)),
      async consult({ name, shadow }) {
        const isAnswered = Object.hasOwn(answers, name);
        if (!isAnswered && !shadow) unanswered.push(name);
        return readAnswer(isAnswered ? answers[name] : undefined);
      },
    };

    const { explanation, judgement } = await explainCall(lookups, this.#snapshot, {
      ...call,
      arguments: args,
    });
    const { verdict, spends } = judgement.decision;
    if (!judgement.call || (verdict === "hold" && !call.approved)) return { explanation, unanswered };

    for (const spend of spends) this.#spend(spend);
    return { explanation, unanswered, shown: await run.receive(judgement.call, call.result) };
  }

  #runOf({ agent, subject, claims }: CaseCall): RehearsedRun {
    const key = canonicalJson([agent, subject ?? null, claims ?? null]);
    const run = this.#runs.get(key) ?? new RehearsedRun(this.#snapshot, this.#keys, () => this.#now);
    this.#runs.set(key, run);
    return run;
  }

  #spent({ account }: BudgetClaim): bigint {
    const counting = this.#spends.get(account)?.filter(({ expiresAt }) => expiresAt > this.#now) ?? [];
    return counting.reduce((sum, { amount }) => sum + amount, 0n);
  }

  #spend(claim: BudgetClaim): void {
    const spends = this.#spends.get(claim.account) ?? [];
    const expiresAt = expiryOf(claim, this.#now);
    const latest = spends.at(-1);
    if (latest?.expiresAt === expiresAt) latest.amount += claim.amount;
    else this.#spends.set(claim.account, [...spends, { amount: claim.amount, expiresAt }]);
  }
}

function readAnswer(result: Json | undefined): OutsideAnswer {
  try {
    return toAnswer(result);
  } catch (error) {
    return { failure: toFailure(error) };
  }
}
