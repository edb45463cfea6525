import { Whitelist } from "@/lib/agents/whitelist";
import { namesCodingTools } from "@/lib/catalog/coding/names";
import { RuleLanguage } from "./cel";
import { codingRules } from "./coding/rules";
import { type CompiledRule, compileRule } from "./compile-rule";
import type { StoredRule } from "./rule";
import { type Agent, coversAgent } from "./scope";
import { ScopeIndex } from "./scope-index";

/** One version of the rules, compiled. Version 0 has none. The built-in rules belong to every version, and are not among `rules`. */
export class Policy {
  readonly version: number;
  readonly rules: StoredRule[];
  readonly language = new RuleLanguage();
  readonly #scopes: ScopeIndex<CompiledRule>;
  readonly #aboutModels: { compiled: CompiledRule; models: Whitelist }[];
  #builtIn: CompiledRule[] | undefined;
  readonly #byTool = new Map<string, CompiledRule[]>();

  constructor(version: number, rules: StoredRule[]) {
    this.version = version;
    this.rules = rules;
    const all = rules.map((rule) => compileRule(this.language, rule));
    this.#scopes = new ScopeIndex(all);
    this.#aboutModels = all.flatMap((compiled) => {
      const { models } = compiled.rule;
      return models
        ? { compiled, models: new Whitelist(models.map((pattern) => pattern.toLowerCase())) }
        : [];
    });
  }

  /** Letter case is ignored, since some providers ignore it, and a rule must not be dodged by it. */
  rulesForModel(provider: string, model: string, agent: Agent): CompiledRule[] {
    if (this.#aboutModels.length === 0) return [];
    const name = `${provider}/${model}`.toLowerCase();
    return this.#aboutModels.flatMap(({ compiled, models }) =>
      models.covers(name) && coversAgent(compiled.rule, agent) ? compiled : [],
    );
  }

  /** The rules whose scope holds this tool and agent, in order. Rules about other tools cost a call nothing. */
  rulesFor(exposedName: string, agent: Agent): CompiledRule[] {
    return this.rulesOfTool(exposedName).filter(({ rule }) => coversAgent(rule, agent));
  }

  rulesOfTool(exposedName: string): CompiledRule[] {
    let forTool = this.#byTool.get(exposedName);
    if (!forTool) {
      forTool = this.#scopes.covering(exposedName);
      if (namesCodingTools(exposedName)) {
        this.#builtIn ??= codingRules.map((rule) => compileRule(this.language, rule));
        forTool.push(...this.#builtIn);
      }
      this.#byTool.set(exposedName, forTool);
    }
    return forTool;
  }
}
