import { fileAccessOf } from "@/lib/catalog/coding/definition";
import type { ArgumentRules, PinnedDefinition } from "@/lib/catalog/definition";
import type { CatalogTool } from "@/lib/catalog/load";
import { effectDependsOnState } from "@/lib/connectors/kinds";
import { runsReadOnly } from "@/lib/connectors/sql/statement-tools";
import type { Run } from "@/lib/core/run";
import { type Facts, NO_FACTS } from "@/lib/facts/facts";
import { gatherFacts } from "@/lib/facts/gather";
import type { Lineage } from "@/lib/facts/sql/lineage";
import type { JsonObject } from "@/lib/json/value";
import { maskForPeople } from "@/lib/masking/excerpt";
import type { RuleInput } from "@/lib/policy/cel";
import { type Evaluation, evaluateAdjustments, evaluateVerdicts } from "@/lib/policy/evaluate";
import type { ArgumentIssue } from "@/lib/schemas/compile";
import type { Lookups } from "./lookups";
import type { GateAgent, Snapshot } from "./snapshot";
import type { Stopwatch } from "./stopwatch";

const ZONES = ["external", "trusted", "internal"] as const;
const CONTENTS = ["records", "code", "public"] as const;

/** A call whose tool is granted and pinned. Its arguments are valid by the time that it is examined. */
export interface ValidCall {
  agent: GateAgent;
  run: Run;
  tool: CatalogTool;
  offer: PinnedDefinition;
  schema: ArgumentRules;
  arguments: JsonObject;
  /** When it first arrived, so that a held call's arguments do not drift while it waits. */
  proposedAt: number;
}

export interface Examination {
  /** With the effect of this very call. */
  tool: CatalogTool;
  /** As they would run. */
  arguments: JsonObject;
  facts: Facts;
  lineage?: Lineage;
  evaluations: Evaluation[];
  /** What is wrong with the arguments that the rules made. */
  issues: ArgumentIssue[];
}

/** Works out what a call would really do, lets rules change its arguments, and evaluates the other rules on the result. */
export async function examine(
  lookups: Lookups,
  { policy, masking }: Snapshot,
  call: ValidCall,
  stopwatch: Stopwatch,
): Promise<Examination> {
  let examined = await findFacts(lookups, call, call.arguments);
  if (examined.tool !== call.tool) stopwatch.lap("facts", examined.tool.effect);
  const rules = policy.rulesFor(call.tool.exposedName, call.agent);
  if (rules.length === 0) return examined;

  const adjusting = rules.filter((rule) => rule.stage === "adjust");
  const evaluations: Evaluation[] = [];
  if (adjusting.length > 0) {
    const variables = policy.language.variablesOf(inputOf(call, examined, call.proposedAt));
    const adjusted = evaluateAdjustments(adjusting, variables, {
      arguments: examined.arguments,
      declared: call.schema.declared,
      maskSensitive: (args) => maskForPeople(args, masking.full) as JsonObject,
    });
    evaluations.push(...adjusted.evaluations);

    if (adjusted.arguments !== call.arguments) {
      const issues = call.schema.validate(adjusted.arguments);
      if (issues.length > 0) return { ...examined, evaluations, issues };
      examined = await findFacts(lookups, call, adjusted.arguments);
    }
  }

  const classifying = rules.filter((rule) => rule.stage === "classify");
  if (classifying.length > 0) {
    const variables = policy.language.variablesOf(inputOf(call, examined, lookups.now()));
    const classified = evaluateVerdicts(classifying, variables, call.agent.id);
    evaluations.push(...classified);
    examined = { ...examined, tool: reclassify(examined.tool, classified) };
  }

  const input = inputOf(call, examined, lookups.now());
  const others = rules.filter((rule) => rule.stage === "judge");
  evaluations.push(...evaluateVerdicts(others, policy.language.variablesOf(input), call.agent.id));
  await lookUpAnswers(lookups, evaluations, input);
  return { ...examined, evaluations };
}

/** The one kind of call that changes nothing and stays inside, and so needs no record before it runs. */
export function isInternalRead(tool: CatalogTool): boolean {
  return tool.effect === "read" && tool.zone === "internal";
}

/** Where rules disagree, the one that lets least out wins. */
export function reclassify<Tool extends Pick<CatalogTool, "zone" | "content">>(
  tool: Tool,
  evaluations: Evaluation[],
): Tool {
  const rules = evaluations.flatMap(({ rule, matched }) => (matched && !rule.shadow ? rule : []));
  const zone = ZONES.find((strictest) => rules.some((rule) => rule.zone === strictest));
  const content = CONTENTS.find((strictest) => rules.some((rule) => rule.content === strictest));
  return { ...tool, zone: zone ?? tool.zone, content: content ?? tool.content };
}

/** What a call would really do outranks what is said of its tool in general. */
async function findFacts(
  lookups: Lookups,
  { tool, offer }: ValidCall,
  args: JsonObject,
): Promise<Examination> {
  const { sourceKind } = tool;
  const named =
    sourceKind === "postgres" || sourceKind === "mysql" ? await offer.lineage(sourceKind) : undefined;
  const plain = { tool, arguments: args, facts: NO_FACTS, lineage: named, evaluations: [], issues: [] };
  const asksSource = effectDependsOnState(tool.sourceKind);
  if (!asksSource && Object.keys(tool.argumentKinds).length === 0) return plain;

  const {
    facts,
    lineage,
    effect: parsed,
    zone,
  } = await gatherFacts({
    arguments: args,
    kinds: tool.argumentKinds,
    runsReadOnly: runsReadOnly(tool.sourceKind, tool.name),
    access: fileAccessOf(tool),
  });
  const reported = asksSource
    ? await lookups.effectOf(tool.sourceId, { offer, arguments: args, content: tool.content })
    : undefined;
  return {
    ...plain,
    facts,
    lineage: lineage ?? named,
    tool: { ...tool, effect: reported ?? parsed ?? tool.effect, zone: zoneOfCall(tool, zone) },
  };
}

/** A command cannot make its tool's zone laxer. A URL on the developer's own machine can. */
function zoneOfCall({ zone }: CatalogTool, found = zone): CatalogTool["zone"] {
  return found === "trusted" && zone === "external" ? zone : found;
}

function inputOf(
  { agent, run }: ValidCall,
  { tool, arguments: args, facts }: Examination,
  now: number,
): RuleInput {
  return {
    agent: { id: agent.id, name: agent.name, team: agent.team },
    run: { id: run.id, subject: run.subject, claims: run.claims },
    tool: { name: tool.exposedName, source: tool.sourceName, effect: tool.effect, zone: tool.zone },
    args,
    facts,
    now,
  };
}

/** Fills in what budgets have spent and what decision points say, all at once. */
async function lookUpAnswers(lookups: Lookups, evaluations: Evaluation[], input: RuleInput): Promise<void> {
  const work: Promise<void>[] = [];
  const claiming = evaluations.filter(({ claim }) => claim);
  if (claiming.length > 0) {
    work.push(
      lookups.spent(claiming.flatMap(({ claim }) => claim ?? [])).then((amounts) => {
        for (const [position, evaluation] of claiming.entries()) evaluation.spent = amounts[position];
      }),
    );
  }
  for (const evaluation of evaluations) {
    const { rule, matched } = evaluation;
    if (!matched || !rule.consult) continue;
    work.push(
      lookups.consult({ ...rule, consult: rule.consult }, input).then((answer) => {
        evaluation.answer = answer;
      }),
    );
  }
  await Promise.all(work);
}
