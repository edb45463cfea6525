import { z } from "zod";
import { argumentSchemaOf } from "@/lib/catalog/argument-schema";
import type { Offer } from "@/lib/connectors/connector";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/input";
import { jsonObjectSchema } from "@/lib/json/schema";
import type { JsonObject } from "@/lib/json/value";
import { RuleLanguage } from "./cel";
import { compileRule } from "./compile-rule";
import { jsonText } from "./edit";
import { type RuleMistake, ruleSchema } from "./rule";
import { toolsOf } from "./scope";
import { argumentsOf, mergeArguments, type ToolArgument } from "./tool-arguments";
import { loadScopeNames, unknownNameFinder } from "./unknown-names";
import { type RuleWarning, warningsFor } from "./warnings";

export interface RuleReview {
  mistakes: RuleMistake[];
  warnings: RuleWarning[];
  /** Of the tools that it covers. */
  arguments: ToolArgument[];
}

const fields = ruleSchema.shape;
const orNothing = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

/** Keeps each part that is sound, so that a rule can be reviewed while others are still being typed. */
const soundParts = z.object({
  tools: fields.tools.catch([]),
  models: fields.models.catch([]),
  agents: orNothing(fields.agents),
  teams: orNothing(fields.teams),
  when: orNothing(fields.when),
  verdict: orNothing(fields.verdict),
  mask: orNothing(fields.mask),
  zone: orNothing(fields.zone),
  content: orNothing(fields.content),
  overrides: orNothing(fields.overrides),
  replaces: orNothing(fields.replaces),
  hosts: fields.hosts.catch([]),
  set: orNothing(fields.set),
  clamp: orNothing(fields.clamp),
  budget: orNothing(
    z
      .object({ sum: orNothing(z.string()), by: orNothing(z.string()) })
      .transform((parts) => ({ ...parts, limit: 0, per: "1s" })),
  ),
  consult: orNothing(z.object({ url: z.string() })),
});

/** Finds the mistakes in a rule, given as JSON text, and what its author should know. Saves nothing. */
export async function reviewRule(context: Context, actor: Actor, input: unknown): Promise<RuleReview> {
  authorize(actor, "see the policy");
  const { rule: given } = parseInput(z.strictObject({ rule: jsonText.pipe(jsonObjectSchema) }), input);
  const rule = { ...soundParts.parse(given), name: "" };

  const scope = toolsOf(rule);
  const covered = (await context.snapshots.confirmed()).tools.flatMap((tool) =>
    tool.pinned && tool.state !== "missing" && scope.covers(tool.exposedName)
      ? { tool, arguments: argumentsSeenByRules(tool.pinned, tool.overlaid) }
      : [],
  );
  const unknown = unknownNameFinder(await loadScopeNames(context))(rule);
  return {
    mistakes: [...mistakesOfForm(given), ...compileRule(new RuleLanguage(), rule).mistakes],
    warnings: [
      ...unknown.map(
        (name): RuleWarning => ({ about: "scope", message: `It names ${name}, which does not exist.` }),
      ),
      ...warningsFor(rule, covered),
    ],
    arguments: mergeArguments(covered.map((tool) => tool.arguments)),
  };
}

/** An overlay may require an argument. One that it hides from agents can still be fixed, and so reach rules. */
function argumentsSeenByRules(pinned: Offer, overlaid: Offer | undefined): ToolArgument[] {
  const declared = argumentsOf(argumentSchemaOf(pinned));
  if (!overlaid) return declared;
  const shown = new Map(argumentsOf(argumentSchemaOf(overlaid)).map((each) => [each.path.join("."), each]));
  return declared.map((each) => shown.get(each.path.join(".")) ?? each);
}

function mistakesOfForm(given: JsonObject): RuleMistake[] {
  const issues = ruleSchema.safeParse(given).error?.issues ?? [];
  return issues.map(({ path, message }) => ({ path: path.map(String), message }));
}
