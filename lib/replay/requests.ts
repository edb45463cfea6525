import { z } from "zod";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { GatehouseError } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { checkRules } from "@/lib/policy/compile-rule";
import { findUnchanged, resolveEdit, ruleEdit, seenRule } from "@/lib/policy/edit";
import type { Rule, StoredRule } from "@/lib/policy/rule";
import { describeMistake, latestVersion, readRules, restoredRules, withDeclared } from "@/lib/policy/store";
import { replayPolicy } from "./replay";
import { type Report, rangeOf, rangeSchema, replayRequestSchema } from "./schemas";
import type { Watcher } from "./walk";

const USUAL_DAYS = 7;

/** What the console is about to save. */
const pendingChange = z.discriminatedUnion("kind", [
  ruleEdit.extend({ kind: z.literal("edit") }),
  seenRule.extend({ kind: z.literal("removal") }),
  z.strictObject({ kind: z.literal("roll-back"), version: z.int().min(0).max(1e9) }),
]);

export type PendingChange = z.input<typeof pendingChange>;

export async function rulesInForce({ db, keys }: Context): Promise<{ version: number; rules: StoredRule[] }> {
  const version = await latestVersion(db);
  return { version, rules: await readRules(db, keys, version) };
}

/** Replays a whole file's rules. */
export async function replayRules(
  context: Context,
  actor: Actor,
  input: unknown,
  watcher?: Watcher,
): Promise<Report> {
  authorize(actor, "manage the policy");
  const { rules: given, replaces, ...times } = parseInput(replayRequestSchema, input);
  const { rules: declared, mistakes } = checkRules(given);
  if (mistakes.length > 0) {
    const described = mistakes.map((each) => describeMistake({ ...each, path: ["rules", ...each.path] }));
    throw new GatehouseError("INVALID_REQUEST", described.join("; "));
  }

  const rules = replaces === "all" ? declared : withDeclared((await rulesInForce(context)).rules, declared);
  const range = rangeOf(times, context.clock.now(), USUAL_DAYS);
  return replayPolicy(context, actor, { rules, range }, watcher);
}

/** Replays the policy as a change in the console would leave it. */
export async function replayChange(
  context: Context,
  actor: Actor,
  input: unknown,
  watcher?: Watcher,
): Promise<Report> {
  authorize(actor, "manage the policy");
  const { change, ...times } = parseInput(rangeSchema.extend({ change: pendingChange }), input);
  const rules = await rulesAfter(context, actor, change);
  const range = rangeOf(times, context.clock.now(), USUAL_DAYS);
  return replayPolicy(context, actor, { rules, range }, watcher);
}

async function rulesAfter(
  context: Context,
  actor: Actor,
  change: z.output<typeof pendingChange>,
): Promise<Rule[]> {
  const { db, keys } = context;
  const { rules } = await rulesInForce(context);
  if (change.kind === "roll-back") return restoredRules(rules, await readRules(db, keys, change.version));
  if (change.kind === "removal") {
    const removed = findUnchanged(keys, rules, change);
    return rules.filter((rule) => rule !== removed);
  }

  const { rule, old } = resolveEdit({ keys, actor }, rules, change);
  // In shadow it would change nothing, and whoever replays it wants to see what it would.
  const inForce = { ...rule, shadow: undefined };
  return old ? rules.map((other) => (other === old ? inForce : other)) : [...rules, inForce];
}
