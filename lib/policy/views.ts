import { z } from "zod";
import { CLAUDE_CODE } from "@/lib/catalog/coding/names";
import type { Context } from "@/lib/context";
import { type Actor, authorize, may } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/input";
import { filterText, type Page } from "@/lib/core/page";
import { stringifyJson } from "@/lib/json/stringify";
import { type CodingPolicyView, viewCodingPolicy } from "./coding/view";
import { stampOf } from "./edit";
import { type Rule, type StoredRule, type Verdict, verdicts } from "./rule";
import { toolPatternsOf } from "./scope";
import { loadScopeNames, type ScopeNames, unknownNameFinder } from "./unknown-names";

export interface ListedRule {
  rule: StoredRule;
  /** What it names that does not exist. */
  unknown: string[];
}

export interface PolicyView {
  version: number;
  /** Before any filter. */
  total: number;
  flagged: number;
  rules: Page<ListedRule>;
  /** Only where the built-in source exists. */
  coding?: CodingPolicyView;
  observed: { id: string; name: string; until: Date }[];
}

export interface OpenedRule {
  name: string;
  /** The rule as JSON, without its decision point's token. */
  text: string;
  stamp: string;
  managed: boolean;
  hasToken: boolean;
}

const PAGE_SIZE = 100;

/** How many items come before a page. */
export const offset = z.coerce.number().int().min(0).default(0);

const policyQuery = z.strictObject({
  search: filterText.default(""),
  verdict: z.enum(verdicts).optional(),
  mark: z.enum(["shadow", "managed", "flagged"]).optional(),
  cursor: offset,
});

/** The rules in force, in the order of their evaluation. */
export async function viewPolicy(context: Context, actor: Actor, query: unknown): Promise<PolicyView> {
  authorize(actor, "see the policy");
  const { search, verdict, mark, cursor } = parseInput(policyQuery, query);
  const { policy, agents, sources } = await context.snapshots.confirmed();
  const unknownIn = unknownNameFinder(await loadScopeNames(context));
  const listed = policy.rules.map((rule) => ({ rule: withoutToken(rule), unknown: unknownIn(rule) }));

  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const matching = listed.filter(
    ({ rule, unknown }) =>
      (!verdict || verdictOf(rule) === verdict) &&
      (!mark || (mark === "flagged" ? unknown.length > 0 : rule[mark])) &&
      words.every((word) => hasWord(rule, word)),
  );
  return {
    version: policy.version,
    total: listed.length,
    flagged: listed.filter(({ unknown }) => unknown.length > 0).length,
    rules: pageAt(matching, cursor),
    coding: sources.some(({ name }) => name === CLAUDE_CODE) ? viewCodingPolicy(policy.rules) : undefined,
    observed: [...agents.values()]
      .filter(({ observeUntil }) => observeUntil > context.clock.now())
      .map(({ id, name, observeUntil }) => ({ id, name, until: new Date(observeUntil) })),
  };
}

/** Undefined if no rule in force has the name. */
export async function openRule(
  context: Context,
  actor: Actor,
  name: string,
): Promise<OpenedRule | undefined> {
  authorize(actor, "see the policy");
  const stored = (await context.snapshots.confirmed()).policy.rules.find((rule) => rule.name === name);
  if (!stored) return undefined;

  const { managed = false, ...rule } = withoutToken(stored);
  const hasToken = stored.consult?.token !== undefined;
  return { name, text: stringifyJson(rule), stamp: stampOf(context.keys, stored), managed, hasToken };
}

export interface EditorNames extends ScopeNames {
  /** The groups of each admin and approver, without their names. */
  memberships: string[][];
}

export async function listScopeNames(context: Context, actor: Actor): Promise<EditorNames> {
  authorize(actor, "see the policy");
  const users = await context.db.user.findMany({
    where: { disabledAt: null },
    select: { role: true, groups: true },
  });
  const memberships = users.filter((user) => may(user, "decide approvals")).map(({ groups }) => groups);
  return { ...(await loadScopeNames(context)), memberships };
}

/** Undefined for a rule that only changes arguments. */
export function verdictOf({ verdict, budget, consult }: Rule): Verdict | undefined {
  return verdict ?? (budget || consult ? "deny" : undefined);
}

export function pageAt<Item>(items: Item[], start: number): Page<Item> {
  const end = start + PAGE_SIZE;
  return { items: items.slice(start, end), next: end < items.length ? String(end) : null };
}

function withoutToken(rule: StoredRule): StoredRule {
  if (!rule.consult) return rule;
  const { token: _, ...consult } = rule.consult;
  return { ...rule, consult };
}

/** A tool's name also finds the rules whose patterns cover it. */
function hasWord(rule: Rule, word: string): boolean {
  const isCovered = (pattern: string) =>
    pattern.endsWith("*") && word.startsWith(pattern.slice(0, -1).toLowerCase());
  return (
    stringifyJson(Object.values(rule)).toLowerCase().includes(word) ||
    (word.includes("__") && toolPatternsOf(rule).some(isCovered))
  );
}
