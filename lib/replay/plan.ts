import type { CatalogTool } from "@/lib/catalog/load";
import { NO_AGENT } from "@/lib/core/no-agent";
import type { Snapshot } from "@/lib/gate/snapshot";
import { isSameJson } from "@/lib/json/canonical";
import type { RuleLanguage } from "@/lib/policy/cel";
import type { CompiledRule } from "@/lib/policy/compile-rule";
import { Policy } from "@/lib/policy/policy";
import { type Read, readsOf } from "@/lib/policy/reads";
import type { Rule } from "@/lib/policy/rule";
import { type Agent, coversAgent } from "@/lib/policy/scope";
import type { RecordedCall } from "./history";
import { type ComparedRule, compared, type Versions } from "./versions";

/** A rule of the replayed policy, beside the version that a call was judged by. */
export interface PlannedRule extends ComparedRule {
  compiled: CompiledRule;
  reads: Read[];
  /** The recorded rules that asked the same question. */
  twins: Rule[];
  /** Set if it had the same agents and teams then. The trace tells whether they held the call. */
  scopedAs?: Rule;
}

/** What is the same for all the calls of one agent to one tool under one version. */
export interface Plan {
  language: RuleLanguage;
  /** As they are now. Undefined once removed. */
  agent: (Agent & { id: string }) | undefined;
  tool: CatalogTool | undefined;
  rules: Record<CompiledRule["stage"], PlannedRule[]>;
  /** The recorded rules, other than those that only give a verdict. */
  former: Record<"adjust" | "classify" | "budgets", ComparedRule[]>;
  /** A rule that covers these calls was added, changed or removed. */
  differs: boolean;
  needsArguments: boolean;
  budgets: Rule[];
}

const NOBODY = { name: "", team: "" };

export class Plans {
  readonly #policy: Policy;
  readonly #snapshot: Snapshot;
  readonly #versions: Versions;
  readonly #described = new Map<CompiledRule, Omit<PlannedRule, "twins">>();
  readonly #made = new Map<string, Plan>();

  /** A shadow rule changes no verdict, and is left out. */
  constructor(rules: Rule[], snapshot: Snapshot, versions: Versions) {
    this.#policy = new Policy(
      0,
      rules.filter(({ shadow }) => !shadow),
    );
    this.#snapshot = snapshot;
    this.#versions = versions;
  }

  of(call: RecordedCall): Plan {
    const key = `${call.details.policyVersion} ${call.agentId} ${call.tool}`;
    let plan = this.#made.get(key);
    if (!plan) {
      plan = this.#make(call);
      this.#made.set(key, plan);
    }
    return plan;
  }

  #make({ agentId, tool, details }: RecordedCall): Plan {
    const { agents, toolsByName } = this.#snapshot;
    const known = agentId === NO_AGENT.id ? { ...NO_AGENT, team: "" } : agents.get(agentId);
    const isForAgent = ({ rule }: ComparedRule) => coversAgent(rule, known ?? NOBODY);
    const recorded = this.#versions.rulesOfTool(details.policyVersion, tool);
    const byName = new Map(recorded.map(({ rule }) => [rule.name, rule]));
    const byQuestion = new Map<string, Rule[]>();
    for (const { question, rule } of recorded)
      byQuestion.set(question, [...(byQuestion.get(question) ?? []), rule]);

    const planned = this.#policy.rulesOfTool(tool).flatMap((compiled): PlannedRule | [] => {
      const described = this.#describe(compiled);
      const namesake = byName.get(compiled.rule.name);
      const scopedAs = namesake && hasSameScope(namesake, compiled.rule) ? namesake : undefined;
      if (!scopedAs && !isForAgent(described)) return [];
      return { ...described, twins: byQuestion.get(described.question) ?? [], scopedAs };
    });

    const inForce = recorded.filter(({ rule }) => !rule.shadow);
    const behaviours = (rules: ComparedRule[]) => rules.filter(isForAgent).map(({ behaviour }) => behaviour);
    const differs = !isSameJson(behaviours(planned), behaviours(inForce));
    const at = <Each extends ComparedRule>(rules: Each[], stage: CompiledRule["stage"]) =>
      rules.filter((rule) => rule.stage === stage);
    return {
      language: this.#policy.language,
      agent: known && { id: known.id, name: known.name, team: known.team },
      tool: Object.values(toolsByName)
        .map((byName) => byName.get(tool))
        .find(Boolean),
      rules: {
        adjust: at(planned, "adjust"),
        classify: at(planned, "classify"),
        judge: at(planned, "judge"),
      },
      former: {
        adjust: at(inForce, "adjust"),
        classify: at(inForce, "classify"),
        budgets: recorded.filter(({ rule }) => rule.budget),
      },
      differs,
      needsArguments: differs && planned.some(readsArguments),
      budgets: planned.flatMap(({ rule }) => (rule.budget ? rule : [])),
    };
  }

  #describe(compiled: CompiledRule): Omit<PlannedRule, "twins"> {
    const described = this.#described.get(compiled) ?? {
      ...compared(compiled.rule),
      compiled,
      reads: readsOf(compiled.rule),
    };
    this.#described.set(compiled, described);
    return described;
  }
}

export function readsArguments({ stage, reads }: PlannedRule): boolean {
  return stage === "adjust" || reads.some(({ path }) => path[0] === "args" || path[0] === "facts");
}

export function readsFacts({ reads }: PlannedRule): boolean {
  return reads.some(({ path }) => path[0] === "facts");
}

function hasSameScope(a: Rule, b: Rule): boolean {
  return isSameJson([a.agents ?? null, a.teams ?? null], [b.agents ?? null, b.teams ?? null]);
}
