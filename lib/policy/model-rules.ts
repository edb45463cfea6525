import type { Context } from "@/lib/context";
import { type Charge, charge, readSpent, refund, toCharges } from "./budgets";
import type { RuleInput } from "./cel";
import type { CompiledRule } from "./compile-rule";
import { amountOf, type Evaluation, evaluateVerdicts } from "./evaluate";
import type { Policy } from "./policy";
import type { Spend } from "./ruling";

/** All that a rule can know of a model call's request. */
export interface ModelRequestFacts {
  /** Of the request's body. */
  bytes: number;
  messages: number;
  stream: boolean;
  /** The names of the tools that it declares. */
  tools: string[];
  /** The text of the latest user turn, as the user wrote it. */
  userText: string;
  /** The most output that it asks for, over all its choices, if it says. */
  maxTokens?: number;
  /** The bytes of `bytes` that are images, audio or files, which say little about tokens. */
  mediaBytes?: number;
  /** What the ingress guard found: kinds of planted instruction, and types of hidden value. */
  findings: { planted: string[]; masked: string[] };
}

/** Over all attempts of a call, cached input and reasoning included. Leave out what the provider never reported. */
export interface TokenUsage {
  input?: number;
  output?: number;
}

export interface ModelCall extends Pick<RuleInput, "agent" | "run"> {
  provider: string;
  model: string;
  facts: ModelRequestFacts;
  now: number;
}

/** Low for English, so that what is reserved usually covers what is used. */
const BYTES_PER_TOKEN = 3;
const ASSUMED_OUTPUT_TOKENS = 4096;

/** The rules that cover one model call, evaluated on the most that it is expected to use. */
export class ModelRules {
  readonly evaluations: Evaluation[];
  readonly #policy: Policy;
  readonly #rules: CompiledRule[];
  readonly #call: ModelCall;

  constructor(policy: Policy, rules: CompiledRule[], call: ModelCall) {
    this.#policy = policy;
    this.#rules = rules;
    this.#call = call;
    this.evaluations = evaluateVerdicts(rules, this.#variables({}), call.agent.id);
  }

  get hasBudgets(): boolean {
    return this.evaluations.some(({ claim }) => claim);
  }

  async readSpent(context: Context): Promise<void> {
    const claiming = this.evaluations.filter(({ claim }) => claim);
    const spent = await readSpent(
      context,
      claiming.flatMap(({ claim }) => claim ?? []),
    );
    for (const [index, evaluation] of claiming.entries()) evaluation.spent = spent[index];
  }

  /** Takes all the spends, or none if one no longer fits. */
  async reserve(context: Context, spends: Spend[]): Promise<Reservation | undefined> {
    const charges = toCharges(context, spends);
    if (!(await charge(context, context.db, charges))) return undefined;

    let isSettled = false;
    return {
      settle: async (usage) => {
        if (isSettled) return;
        isSettled = true;
        if (usage === "unsent") return refund(context, charges);
        const corrections = spends.flatMap(
          (spend, index) => this.#correction(context, spend, charges[index] as Charge, usage) ?? [],
        );
        await charge(context, context.db, corrections).catch((error) =>
          context.log.error("Settling a token budget", error),
        );
      },
    };
  }

  /** A refund goes to the slice that was charged. More is spent now, since a long stream may have outlived that slice. */
  #correction(context: Context, spend: Spend, charged: Charge, usage: TokenUsage): Charge | undefined {
    const rule = this.#rules[this.evaluations.findIndex(({ claim }) => claim?.account === spend.account)];
    const amount = rule && this.#amountUsed(rule, usage);
    if (amount === undefined || amount === spend.amount) return undefined;

    const difference = amount - spend.amount;
    if (difference < 0) return { ...charged, amount: String(difference), ceiling: null };
    return toCharges(context, [{ ...spend, amount: difference, mustFit: false }])[0];
  }

  #amountUsed(rule: CompiledRule, usage: TokenUsage): bigint | undefined {
    try {
      return rule.sum && amountOf(rule, this.#variables(usage));
    } catch {
      // A sum that fails on the real figures keeps what was reserved.
      return undefined;
    }
  }

  #variables(usage: TokenUsage) {
    const { bytes, mediaBytes = 0, maxTokens } = this.#call.facts;
    const input = countOr(usage.input, Math.ceil((bytes - mediaBytes) / BYTES_PER_TOKEN));
    // Some servers read a limit of zero or less as no limit.
    const output = countOr(usage.output, countOr(maxTokens, 0) || ASSUMED_OUTPUT_TOKENS);
    return this.#policy.language.forModels.variablesOfModelCall(this.#call, {
      input,
      output,
      total: input + output,
    });
  }
}

export interface Reservation {
  /**
   * Replaces the estimate by what was used. A figure that is left out stays as reserved, so an aborted stream saves
   * nothing. `"unsent"` refunds a call that never reached its provider. Only the first call counts. Never rejects.
   */
  settle(usage: TokenUsage | "unsent"): Promise<void>;
}

/** Providers and callers write these numbers, and a negative one would refill a budget. */
function countOr(given: number | undefined, otherwise: number): number {
  return given !== undefined && given >= 0 && Number.isFinite(given) ? given : otherwise;
}
