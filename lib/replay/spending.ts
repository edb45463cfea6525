import { SECOND } from "@/lib/core/clock";
import { secondsIn } from "@/lib/core/duration";
import { expiryOf } from "@/lib/policy/budgets";
import type { BudgetClaim } from "@/lib/policy/evaluate";
import type { Rule } from "@/lib/policy/rule";
import type { RecordedCall } from "./history";

/** Amounts that count until a moment. They are added in the order of those moments, or nearly so. */
class Tally {
  readonly #amounts = new Map<number, bigint>();

  add(until: number, amount: bigint): void {
    this.#amounts.set(until, (this.#amounts.get(until) ?? 0n) + amount);
  }

  at(now: number): bigint {
    let total = 0n;
    for (const [until, amount] of this.#amounts) {
      if (until > now) total += amount;
      else this.#amounts.delete(until);
    }
    return total;
  }
}

/** `more` and `less` than was recorded may have been spent, or an `unknown` amount that no tally holds. */
type Departure = "more" | "less" | "unknown";

/** What budgets would have spent: how that may depart from the record, and the least and most that it can be. */
export class Spending {
  readonly #departures = new Map<string, number>();
  readonly #accounts = new Map<string, { least: Tally; most: Tally }>();

  /** `earlier` are the budgets that were in force when the replay begins, and so do not start from nothing. */
  constructor(earlier: Rule[], since: number) {
    for (const rule of earlier) this.#departures.set(`unknown ${accountsOf(rule)}`, forgottenAt(rule, since));
  }

  /** Undefined if it cannot be told. `recorded` is how the same claim fared, and against which limit. */
  fits(
    rule: Rule,
    call: RecordedCall,
    claim: BudgetClaim | undefined,
    recorded?: { fits: boolean; limit: number },
  ): boolean | undefined {
    const limit = rule.budget?.limit ?? 0;
    if (recorded?.fits && limit >= recorded.limit && !this.#has("more", rule, call)) return true;
    if (recorded?.fits === false && limit <= recorded.limit && !this.#has("less", rule, call)) return false;
    if (!claim) return undefined;

    const { least, most } = this.#accounts.get(claim.account) ?? {};
    if ((least?.at(call.at) ?? 0n) + claim.amount > claim.limit) return false;
    const hasRoom = (most?.at(call.at) ?? 0n) + claim.amount <= claim.limit;
    return hasRoom && !this.#has("unknown", rule, call) ? true : undefined;
  }

  /** `latest` is the last moment at which it may be spent. */
  spend(
    rule: Rule,
    call: RecordedCall,
    claim: BudgetClaim | undefined,
    isSure: boolean,
    latest: number,
  ): void {
    if (!claim) {
      this.depart("unknown", rule, call, latest);
      return;
    }
    const account = this.#accounts.get(claim.account) ?? { least: new Tally(), most: new Tally() };
    this.#accounts.set(claim.account, account);
    account.most.add(expiryOf(claim, latest), claim.amount);
    if (isSure) account.least.add(expiryOf(claim, call.at), claim.amount);
  }

  depart(departure: Departure, rule: Rule, call: RecordedCall, from: number): void {
    const key = `${departure} ${accountsOf(rule)}${rule.budget?.by ? "" : call.agentId}`;
    this.#departures.set(key, Math.max(this.#departures.get(key) ?? 0, forgottenAt(rule, from)));
  }

  forgetBefore(now: number): void {
    for (const [name, { least, most }] of this.#accounts) {
      if (least.at(now) + most.at(now) === 0n) this.#accounts.delete(name);
    }
  }

  #has(departure: Departure, rule: Rule, { agentId, at }: RecordedCall): boolean {
    if (this.#departures.size === 0) return false;
    const key = `${departure} ${accountsOf(rule)}`;
    return (this.#departures.get(key) ?? 0) > at || (this.#departures.get(key + agentId) ?? 0) > at;
  }
}

/** Budgets that agree in these share what was spent. */
function accountsOf(rule: Rule): string {
  return `${rule.name}\n${periodOf(rule)}\n${rule.budget?.sum ?? ""}\n`;
}

function periodOf({ budget }: Rule): number {
  return (secondsIn(budget?.per ?? "") ?? 0) * SECOND;
}

function forgottenAt(rule: Rule, spentAt: number): number {
  return expiryOf({ periodMs: periodOf(rule) }, spentAt);
}
