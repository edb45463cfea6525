import { z } from "zod";
import { argumentSchemaOf } from "@/lib/catalog/argument-schema";
import { shownOf } from "@/lib/catalog/load";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/input";
import { RunMemory } from "@/lib/flow/run-memory";
import { jsonObjectSchema } from "@/lib/json/schema";
import { stringifyJson } from "@/lib/json/stringify";
import { jsonText, resolveEdit, ruleEdit } from "@/lib/policy/edit";
import { Policy } from "@/lib/policy/policy";
import type { Rule } from "@/lib/policy/rule";
import { sampleArguments } from "@/lib/policy/tool-arguments";
import { type Explanation, explainCall } from "./explain";
import { liveLookups } from "./lookups";
import type { Snapshot } from "./snapshot";

/** With its arguments as JSON text, which keeps numbers exact on the way to a browser. */
export type ShownExplanation = Omit<Explanation, "arguments"> & { arguments?: string };

const objectText = jsonText.pipe(jsonObjectSchema);

const trial = z.strictObject({
  agent: z.string().min(1, "is required"),
  tool: z.string().min(1, "is required"),
  arguments: objectText,
  subject: z.string().optional(),
  claims: objectText.optional(),
  at: z.iso.datetime().optional(),
  /** An unsaved rule, to be judged as if it were saved. */
  draft: ruleEdit.optional(),
});

/** The console's tester. It is for admins, since it asks real decision points and sources. */
export async function tryCall(context: Context, actor: Actor, input: unknown): Promise<ShownExplanation> {
  authorize(actor, "manage the policy");
  const { draft, at, ...sample } = parseInput(trial, input);
  let snapshot = await context.snapshots.confirmed();
  if (draft) {
    const edit = resolveEdit({ keys: context.keys, actor }, snapshot.policy.rules, draft);
    snapshot = withRule(snapshot, edit);
  }

  const lookups = liveLookups(context);
  // A sample belongs to no real run, whose pseudonyms would otherwise show their values here.
  lookups.recall = async () => new RunMemory(context.flow.seed);
  if (at) lookups.now = () => Date.parse(at);
  const { explanation } = await explainCall(lookups, snapshot, sample);
  return { ...explanation, arguments: explanation.arguments && stringifyJson(explanation.arguments, 2) };
}

/** JSON text to start a tool's sample arguments from. */
export async function startArguments(context: Context, actor: Actor, input: unknown): Promise<string> {
  authorize(actor, "manage the policy");
  const { tool } = parseInput(z.strictObject({ tool: z.string() }), input);
  const listed = (await context.snapshots.confirmed()).toolsByName.tool.get(tool);
  const shown = listed && shownOf(listed);
  return stringifyJson(shown ? sampleArguments(argumentSchemaOf(shown)) : {}, 2);
}

export function withRule(snapshot: Snapshot, { rule, old }: { rule: Rule; old?: Rule }): Snapshot {
  const { version, rules } = snapshot.policy;
  const edited = old ? rules.map((other) => (other === old ? rule : other)) : [...rules, rule];
  return { ...snapshot, policy: new Policy(version, edited) };
}
