import { authorize } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { refuseIfManaged } from "@/lib/core/managed";
import type { Keys } from "@/lib/crypto/keys";
import type { Transaction } from "@/lib/db/client";
import { canonicalJson } from "@/lib/json/canonical";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import type { Change } from "@/lib/records/change";
import { checkRules } from "./compile-rule";
import { Policy } from "./policy";
import { MAX_RULES, type Rule, type RuleMistake, type StoredRule } from "./rule";

const boundTo = (version: number) => `policy version ${version}`;

/** The policy in force. `known` is reused if it still is. */
export async function loadPolicy(db: Transaction, keys: Keys, known?: Policy): Promise<Policy> {
  const version = await latestVersion(db);
  return known?.version === version ? known : new Policy(version, await readRules(db, keys, version));
}

export async function readRules(db: Transaction, keys: Keys, version: number): Promise<StoredRule[]> {
  if (version === 0) return [];
  const row = await db.policyVersion.findUnique({ where: { version } });
  if (!row) throw notFound("policy version");
  return parseStored(keys.open(boundTo(version), row.sealedRules));
}

/** Adds a rule, or with `replacing` puts it in the place of the rule of that name. */
export async function saveRule(change: Change, input: { rule: unknown; replacing?: string }): Promise<void> {
  const [rule] = parseRules([input.rule]) as [Rule];
  await revise(change, (rules) => {
    const old = input.replacing === undefined ? undefined : editableRule(change, rules, input.replacing);
    if (rules.some((other) => other !== old && other.name === rule.name)) {
      throw new GatehouseError("CONFLICT", `A rule named ${rule.name} already exists.`);
    }
    return old ? rules.map((other) => (other === old ? rule : other)) : [...rules, rule];
  });
}

export function removeRule(change: Change, input: { name: string }): Promise<void> {
  return revise(change, (rules) => {
    const old = editableRule(change, rules, input.name);
    return rules.filter((rule) => rule !== old);
  });
}

/** Makes these the configuration file's rules. They come first, and take over any of the console's by name. */
export function declareRules(change: Change, declared: Rule[]): Promise<void> {
  return revise(change, (rules) => withDeclared(rules, declared));
}

export function withDeclared(current: StoredRule[], declared: Rule[]): StoredRule[] {
  return merge(
    declared.map((rule) => ({ ...rule, managed: true })),
    current,
  );
}

/** Brings back an earlier version as a new one. The configuration file's rules stay as they are now. */
export async function rollBack(change: Change, input: { version: number }): Promise<void> {
  authorize(change.actor, "manage the policy");
  if (
    !Number.isInteger(input.version) ||
    input.version < 0 ||
    input.version > (await latestVersion(change.db))
  ) {
    throw notFound("policy version");
  }
  const earlier = await readRules(change.db, change.context.keys, input.version);
  await revise(change, (rules) => restoredRules(rules, earlier), input.version);
}

export function restoredRules(current: StoredRule[], earlier: StoredRule[]): StoredRule[] {
  return merge(
    current.filter((rule) => rule.managed),
    earlier,
  );
}

export function describeMistake({ path, message, start }: RuleMistake): string {
  const place = start === undefined ? "" : `, at character ${start + 1}`;
  return path.length > 0 ? `${path.join(".")}${place}: ${message}` : message;
}

export function parseRules(inputs: unknown[]): Rule[] {
  const { rules, mistakes } = checkRules(inputs);
  if (mistakes.length === 0) return rules;
  const described = mistakes.map((mistake) => describeMistake({ ...mistake, path: mistake.path.slice(1) }));
  throw new GatehouseError("INVALID_REQUEST", described.join("; "));
}

function merge(managed: StoredRule[], others: StoredRule[]): StoredRule[] {
  const taken = new Set(managed.map((rule) => rule.name));
  return [...managed, ...others.filter((rule) => !rule.managed && !taken.has(rule.name))];
}

function editableRule({ actor }: Change, rules: StoredRule[], name: string): StoredRule {
  const rule = rules.find((candidate) => candidate.name === name);
  if (!rule) throw notFound("rule");
  refuseIfManaged(actor, rule.managed === true, `The rule ${name}`);
  return rule;
}

/** Stores a new version, unless the edit changes nothing. */
async function revise(change: Change, edit: (rules: StoredRule[]) => StoredRule[], restoredFrom?: number) {
  authorize(change.actor, "manage the policy");
  const { db, actor, now, context } = change;
  const latest = await latestVersion(db);
  const before = await readRules(db, context.keys, latest);
  const after = edit(before);
  if (canonicalJson(before) === canonicalJson(after)) return;
  if (after.length > MAX_RULES)
    throw new GatehouseError("INVALID_REQUEST", `A policy may have at most ${MAX_RULES} rules.`);

  const version = latest + 1;
  const sealedRules = context.keys.seal(boundTo(version), stringifyJson(after));
  await db.policyVersion.create({
    data: { version, sealedRules, actorId: actor.id, restoredFrom, createdAt: now },
  });
  change.record({ kind: "policy.saved", data: { version, restoredFrom, ...compareRules(before, after) } });
}

/** By name. */
export function compareRules(
  before: Rule[],
  after: Rule[],
): { added: string[]; changed: string[]; removed: string[] } {
  const textsOf = (rules: Rule[]) => new Map(rules.map((rule) => [rule.name, canonicalJson(rule)]));
  const [old, current] = [textsOf(before), textsOf(after)];
  return {
    added: [...current.keys()].filter((name) => !old.has(name)),
    changed: [...current.keys()].filter((name) => old.has(name) && old.get(name) !== current.get(name)),
    removed: [...old.keys()].filter((name) => !current.has(name)),
  };
}

export async function latestVersion(db: Transaction): Promise<number> {
  return (await db.policyVersion.aggregate({ _max: { version: true } }))._max.version ?? 0;
}
