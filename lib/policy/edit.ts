import { z } from "zod";
import { type Actor, authorize } from "@/lib/core/actor";
import { GatehouseError } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { refuseIfManaged } from "@/lib/core/managed";
import type { Keys } from "@/lib/crypto/keys";
import { canonicalJson } from "@/lib/json/canonical";
import { isJsonError, parseJson } from "@/lib/json/parse";
import type { Change } from "@/lib/records/change";
import type { Rule, StoredRule } from "./rule";
import { latestVersion, parseRules, readRules, removeRule, rollBack, saveRule } from "./store";

// Edits from a page, which may be out of date and never holds a decision point's token.

/** A browser sends JSON as text, which keeps its numbers exact. */
export const jsonText = z.string().transform((text, context): unknown => {
  try {
    return parseJson(text);
  } catch (error) {
    if (!isJsonError(error)) throw error;
    context.addIssue(error.message);
    return z.NEVER;
  }
});

/** A rule as the page saw it. */
export const seenRule = z.strictObject({ name: z.string(), stamp: z.string() });

export const ruleEdit = z.strictObject({
  rule: jsonText,
  replacing: seenRule.optional(),
  /** Otherwise a blank token keeps the stored one, as long as the decision point's origin is the same. */
  dropToken: z.boolean().optional(),
});

/** Changes whenever the rule does. It is keyed, so it tells nothing of a token. */
export function stampOf(keys: Keys, rule: StoredRule): string {
  return keys.digest("payload", canonicalJson(rule));
}

/** The rule that an edit amounts to, and the one of `rules` that it replaces. */
export function resolveEdit(
  { keys, actor }: { keys: Keys; actor: Actor },
  rules: StoredRule[],
  edit: z.output<typeof ruleEdit>,
): { rule: Rule; old?: StoredRule } {
  const [rule] = parseRules([edit.rule]) as [Rule];
  const old = edit.replacing && findUnchanged(keys, rules, edit.replacing);
  refuseIfManaged(actor, old?.managed === true, `The rule ${old?.name}`);
  if (rules.some((other) => other !== old && other.name === rule.name)) {
    throw new GatehouseError("CONFLICT", "name: is also another rule's");
  }

  const [before, after] = [old?.consult, rule.consult];
  const keepsToken = before?.token && after && !after.token && !edit.dropToken;
  if (keepsToken && new URL(before.url).origin === new URL(after.url).origin) after.token = before.token;
  return { rule, old };
}

export async function saveEditedRule(change: Change, input: unknown): Promise<void> {
  const rules = await rulesToEdit(change);
  const editor = { keys: change.context.keys, actor: change.actor };
  const { rule, old } = resolveEdit(editor, rules, parseInput(ruleEdit, input));
  await saveRule(change, { rule, replacing: old?.name });
}

export async function removeSeenRule(change: Change, input: unknown): Promise<void> {
  const rules = await rulesToEdit(change);
  await removeRule(change, findUnchanged(change.context.keys, rules, parseInput(seenRule, input)));
}

/** `from` is the version that the page took to be in force. */
export async function rollBackFrom(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage the policy");
  const { version, from } = parseInput(z.strictObject({ version: z.int(), from: z.int() }), input);
  if (from !== (await latestVersion(change.db))) {
    throw new GatehouseError(
      "CONFLICT",
      "The policy has changed since this page was loaded. Look again first.",
    );
  }
  await rollBack(change, { version });
}

async function rulesToEdit({ actor, db, context }: Change): Promise<StoredRule[]> {
  authorize(actor, "manage the policy");
  return readRules(db, context.keys, await latestVersion(db));
}

export function findUnchanged(keys: Keys, rules: StoredRule[], seen: z.output<typeof seenRule>): StoredRule {
  const rule = rules.find(({ name }) => name === seen.name);
  if (rule && stampOf(keys, rule) === seen.stamp) return rule;
  const event = rule ? "changed" : "removed or renamed";
  throw new GatehouseError("CONFLICT", `Someone has ${event} this rule since you opened it.`);
}
