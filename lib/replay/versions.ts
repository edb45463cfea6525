import type { Whitelist } from "@/lib/agents/whitelist";
import type { Context } from "@/lib/context";
import { canonicalJson } from "@/lib/json/canonical";
import { codingRules, conditionOf, replacedBy } from "@/lib/policy/coding/rules";
import { type CompiledRule, stageOf } from "@/lib/policy/compile-rule";
import type { Rule } from "@/lib/policy/rule";
import { toolsOf } from "@/lib/policy/scope";
import { ScopeIndex } from "@/lib/policy/scope-index";
import { readRules } from "@/lib/policy/store";

/** A rule as replay compares it with those of other versions. */
export interface ComparedRule {
  rule: Rule;
  tools: Whitelist;
  stage: CompiledRule["stage"];
  /** Two rules with the same question come out the same for a call, whatever verdict each then gives. */
  question: string;
  /** All that bears on a verdict. */
  behaviour: string;
}

export function compared(rule: Rule): ComparedRule {
  const { name, set, clamp, mask, budget, consult, verdict, overrides, zone, content, shadow } = rule;
  const stage = stageOf(rule);
  const spends = budget && [name, budget.per, budget.sum, budget.by];
  const question = keyOf([
    stage,
    conditionOf(rule),
    set,
    clamp,
    mask,
    verdict === "mask",
    spends,
    consult?.url,
  ]);
  const behaviour = keyOf([
    name,
    question,
    budget?.limit,
    verdict,
    overrides,
    zone,
    content,
    shadow,
    replacedBy(rule),
  ]);
  return { rule, tools: toolsOf(rule), stage, question, behaviour };
}

function keyOf(parts: unknown[]): string {
  return canonicalJson(parts.map((part) => (Array.isArray(part) ? keyOf(part) : (part ?? null))));
}

/** The versions of the policy that traces name, each read once. */
export class Versions {
  readonly #context: Context;
  readonly #loaded = new Map<number, { rules: ComparedRule[]; scopes: ScopeIndex<ComparedRule> }>();

  constructor(context: Context) {
    this.#context = context;
  }

  async load(versions: number[]): Promise<void> {
    const { db, keys } = this.#context;
    for (const version of new Set(versions)) {
      if (this.#loaded.has(version)) continue;
      const rules = [...(await readRules(db, keys, version)), ...codingRules].map(compared);
      this.#loaded.set(version, { rules, scopes: new ScopeIndex(rules) });
    }
  }

  rulesOfTool(version: number, tool: string): ComparedRule[] {
    return this.#of(version).scopes.covering(tool);
  }

  /** The budgets that may have spent something before this moment. */
  async budgetsBefore(moment: number): Promise<Rule[]> {
    const { _max } = await this.#context.db.policyVersion.aggregate({
      where: { createdAt: { lt: new Date(moment) } },
      _max: { version: true },
    });
    const version = _max.version ?? 0;
    await this.load([version]);
    return this.#of(version).rules.flatMap(({ rule }) => (rule.budget && !rule.models ? rule : []));
  }

  #of(version: number) {
    const loaded = this.#loaded.get(version);
    if (!loaded) throw new Error("A version was used before it was loaded.");
    return loaded;
  }
}
