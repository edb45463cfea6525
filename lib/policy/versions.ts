import { diffLines } from "diff";
import { z } from "zod";
import { type FieldDiff, toParts } from "@/lib/catalog/definition-diff";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { type Page, toPage } from "@/lib/core/page";
import type { Prisma } from "@/lib/db/generated/client";
import type { StoredRule } from "./rule";
import { ruleText } from "./rule-text";
import { compareRules, latestVersion, readRules, restoredRules } from "./store";
import { offset, pageAt } from "./views";

/** The names of the rules that differ. */
export type RuleChanges = ReturnType<typeof compareRules>;

export interface VersionView extends RuleChanges {
  version: number;
  actorId: string;
  via?: Actor["via"];
  at: Date;
  restoredFrom: number | null;
}

export interface VersionDetail extends VersionView {
  latest: number;
  /** The version that `diffs` starts from. */
  against: number;
  diffs: Page<FieldDiff>;
  /** Every rule of it. */
  text: string;
  /** What rolling back to it would do now. */
  rollBack: RuleChanges;
}

const PAGE_SIZE = 50;
const versionNumber = z.coerce.number().int().min(0).max(1e9);

/** The newest first. */
export async function listVersions(
  context: Context,
  actor: Actor,
  query: unknown,
): Promise<Page<VersionView>> {
  authorize(actor, "see the policy");
  const { cursor } = parseInput(z.strictObject({ cursor: versionNumber.optional() }), query);
  const versions = await readVersions(context, { version: { lt: cursor } });
  return toPage(versions, PAGE_SIZE, {
    cursor: ({ version }) => String(version),
    item: (version) => version,
  });
}

/** Compared with the version before it, unless `against` names another. */
export async function getVersion(
  context: Context,
  actor: Actor,
  id: string,
  query: unknown,
): Promise<VersionDetail> {
  authorize(actor, "see the policy");
  const { db, keys } = context;
  const [view] = /^\d{1,9}$/.test(id) ? await readVersions(context, { version: Number(id) }) : [];
  if (!view) throw notFound("policy version");

  const diffQuery = z.strictObject({ against: versionNumber.default(view.version - 1), cursor: offset });
  const { against, cursor } = parseInput(diffQuery, query);
  const latest = await latestVersion(db);
  const [before, rules, current] = await Promise.all([
    readRules(db, keys, against),
    readRules(db, keys, view.version),
    readRules(db, keys, latest),
  ]);
  return {
    ...view,
    latest,
    against,
    diffs: diffRules(before, rules, cursor),
    text: rules.map((rule) => ruleText(rule)).join("\n"),
    rollBack: compareRules(current, restoredRules(current, rules)),
  };
}

function diffRules(before: StoredRule[], after: StoredRule[], start: number): Page<FieldDiff> {
  const { added, changed, removed } = compareRules(before, after);
  const { items, next } = pageAt([...changed, ...added, ...removed], start);
  const diffs = items.map((name): FieldDiff => {
    const [old, rule] = [before, after].map((rules) => rules.find((each) => each.name === name));
    const isReplaced = old?.consult?.token && old.consult.token !== rule?.consult?.token;
    const oldText = old ? ruleText(old) : "";
    const newText = rule ? ruleText(rule, isReplaced ? "hidden, replaced" : undefined) : "";
    return { field: name, unit: "lines", parts: toParts(diffLines(oldText, newText), oldText, newText) };
  });
  return { items: diffs, next };
}

/** A version's record has its route and the names that it changed, so no rules need be decrypted. */
async function readVersions({ db }: Context, where: Prisma.PolicyVersionWhereInput): Promise<VersionView[]> {
  const rows = await db.policyVersion.findMany({
    where,
    omit: { sealedRules: true },
    orderBy: { version: "desc" },
    take: PAGE_SIZE + 1,
  });
  if (rows.length === 0) return [];

  const records = await db.record.findMany({
    where: { traceId: null, kind: "policy.saved", at: { gte: rows.at(-1)?.createdAt } },
    select: { data: true },
  });
  const saves = records.map(({ data }) => data as unknown as VersionView);
  return rows.map(({ createdAt, ...row }) => {
    const {
      via,
      added = [],
      changed = [],
      removed = [],
    } = saves.find(({ version }) => version === row.version) ?? {};
    return { ...row, at: createdAt, via, added, changed, removed };
  });
}
