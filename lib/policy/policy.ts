import { RuleLanguage } from "./cel";
import { type CompiledRule, compileRule } from "./compile-rule";
import type { StoredRule } from "./rule";
import { type Agent, coversAgent } from "./scope";

/** One version of the rules, compiled. Version 0 has none. */
export class Policy {
  readonly version: number;
  readonly rules: StoredRule[];
  readonly language = new RuleLanguage();
  readonly #compiled: CompiledRule[];
  readonly #byTool = new Map<string, CompiledRule[]>();

  constructor(version: number, rules: StoredRule[]) {
    this.version = version;
    this.rules = rules;
    this.#compiled = rules.map((rule) => compileRule(this.language, rule));
  }

  /** The rules whose scope holds this tool and agent, in order. Rules about other tools cost a call nothing. */
  rulesFor(exposedName: string, agent: Agent): CompiledRule[] {
    return this.rulesOfTool(exposedName).filter(({ rule }) => coversAgent(rule, agent));
  }

  rulesOfTool(exposedName: string): CompiledRule[] {
    let forTool = this.#byTool.get(exposedName);
    if (!forTool) {
      forTool = this.#compiled.filter(({ tools }) => tools.covers(exposedName));
      this.#byTool.set(exposedName, forTool);
    }
    return forTool;
  }
}
