import type { Whitelist } from "@/lib/agents/whitelist";
import { isJsonObject, type Json } from "@/lib/json/value";
import { type Expression, RuleLanguage, type Variables } from "./cel";
import { fromCel } from "./cel-values";
import { conditionOf } from "./coding/rules";
import { RuleFailure } from "./failure";
import { impossibleValues } from "./impossible-values";
import { type Rule, type RuleMistake, ruleSchema } from "./rule";
import { toolsOf } from "./scope";

export interface CompiledRule {
  rule: Rule;
  tools: Whitelist;
  when: Expression | undefined;
  /** What each argument under `set` becomes. */
  values: [name: string, value: (variables: Variables) => Json][];
  sum: Expression | undefined;
  by: Expression | undefined;
  /** Rules change arguments first, then set the zone and content, and then judge the outcome. */
  stage: "adjust" | "classify" | "judge";
  mistakes: RuleMistake[];
}

/** An expression with a mistake fails whenever it is evaluated, so a rule that no longer compiles denies. */
export function compileRule(language: RuleLanguage, rule: Rule): CompiledRule {
  const mistakes: RuleMistake[] = [];

  function compile(path: string[], source: string, resultTypes?: string[]): Expression {
    const compiled = (rule.models ? language.forModels : language).compile(source, resultTypes);
    if ("evaluate" in compiled) {
      mistakes.push(...impossibleValues(source).map((mistake) => ({ path, ...mistake })));
      return compiled.evaluate;
    }
    mistakes.push({ path, ...compiled.mistake });
    return () => {
      throw new RuleFailure("invalid", compiled.mistake.message);
    };
  }

  const values = Object.entries(rule.set ?? {}).map(([name, value]): CompiledRule["values"][number] => {
    if (!isJsonObject(value) || typeof value.cel !== "string") return [name, () => value];
    const evaluate = compile(["set", name, "cel"], value.cel);
    return [name, (variables) => fromCel(evaluate(variables))];
  });
  const { sum, by } = rule.budget ?? {};
  // Mistakes are reported by their place in what was written.
  const written = rule.when ? compile(["when"], rule.when, ["bool"]) : undefined;
  const condition = conditionOf(rule);

  return {
    rule,
    tools: toolsOf(rule),
    when:
      condition && condition !== rule.when && mistakes.length === 0 ? compile(["when"], condition) : written,
    values,
    sum: sum ? compile(["budget", "sum"], sum, ["double", "int"]) : undefined,
    by: by ? compile(["budget", "by"], by) : undefined,
    stage: stageOf(rule),
    mistakes,
  };
}

export function stageOf(rule: Rule): CompiledRule["stage"] {
  if (rule.set || rule.clamp || rule.verdict === "mask") return "adjust";
  return rule.zone || rule.content ? "classify" : "judge";
}

/** Reads rules from outside. Each mistake's path starts with the position of its rule. */
export function checkRules(inputs: unknown[]): { rules: Rule[]; mistakes: RuleMistake[] } {
  const language = new RuleLanguage();
  const rules = new Map<string, Rule>();
  const mistakes: RuleMistake[] = [];

  for (const [position, input] of inputs.entries()) {
    const { data: rule, error } = ruleSchema.safeParse(input);
    const found: RuleMistake[] = rule
      ? compileRule(language, rule).mistakes
      : error.issues.map(({ path, message }) => ({ path: path.map(String), message }));
    if (rule && rules.has(rule.name)) found.push({ path: ["name"], message: "is also another rule's" });

    if (rule) rules.set(rule.name, rule);
    mistakes.push(...found.map((mistake) => ({ ...mistake, path: [position, ...mistake.path] })));
  }
  return { rules: [...rules.values()], mistakes };
}
