import { z } from "zod";
import { rowId } from "@/lib/auth/user-fields";
import { authorize } from "@/lib/core/actor";
import { DAY, SECOND } from "@/lib/core/clock";
import { notFound } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { refuseIfManaged } from "@/lib/core/managed";
import type { Grant, Prisma } from "@/lib/db/generated/client";
import type { Change } from "@/lib/records/change";
import { grantPatternSchema } from "./whitelist";

const holderSchema = z.union([z.strictObject({ agentId: rowId }), z.strictObject({ teamId: rowId })]);

/** How long a grant lasts from now. Null is for good. */
export const grantSecondsSchema = z
  .number()
  .int()
  .min(1)
  .max((366 * DAY) / SECOND, "may be at most 366 days")
  .nullable();

const expiryEdit = z.strictObject({ holder: holderSchema, pattern: z.string(), seconds: grantSecondsSchema });

const whitelistEdit = z.strictObject({
  holder: holderSchema,
  /** For the grants that are added. */
  seconds: grantSecondsSchema.default(null),
  add: z.array(grantPatternSchema).default([]),
  remove: z.array(z.string()).default([]),
});

export type Holder = z.output<typeof holderSchema>;

/** Adds and removes grants of one agent or team. Each one that really changes is recorded. */
export async function editWhitelist(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage agents");
  const { holder, add, remove, seconds } = parseInput(whitelistEdit, input);
  const exists =
    "agentId" in holder
      ? await change.db.agent.count({ where: { id: holder.agentId } })
      : await change.db.team.count({ where: { id: holder.teamId } });
  if (!exists) throw notFound("agentId" in holder ? "agent" : "team");

  const current = await change.db.grant.findMany({ where: holder });
  const unwanted = new Set(remove);
  const removed = current.filter((grant) => unwanted.has(grant.pattern));
  for (const grant of removed) refuseIfManaged(change.actor, grant.managed, `The grant ${grant.pattern}`);
  await deleteGrants(change, removed, "edited");

  await addGrants(change, holder, add, { seconds, cause: "edited" });
}

/** The caller has checked who may. Returns when the agent's grant now ends. */
export async function grantOnRequest(
  change: Change,
  agentId: string,
  tool: string,
  terms: { seconds: number | null; approvalId?: string },
): Promise<Date | null> {
  const cause = terms.approvalId ? "request approved" : "requested within mayRequest";
  await addGrants(change, { agentId }, [tool], { ...terms, cause });
  return (await change.db.grant.findFirstOrThrow({ where: { agentId, pattern: tool } })).expiresAt;
}

/** Takes away a grant that covers unused tools, and grants `keep` by name for as long. The caller has checked who may. */
export async function narrowGrant(
  change: Change,
  holder: Holder,
  grant: Grant,
  keep: string[],
): Promise<void> {
  const seconds = grant.expiresAt && Math.ceil((grant.expiresAt.getTime() - change.now.getTime()) / SECOND);
  await deleteGrants(change, [grant], "unused tools revoked");
  await addGrants(change, holder, keep, { seconds, cause: "kept from a wildcard" });
}

/** A grant that the holder already has is never shortened, but lasts at least as long as a new one would. */
async function addGrants(
  change: Change,
  holder: Holder,
  patterns: string[],
  { seconds, cause, approvalId }: { seconds: number | null; cause: GrantCause; approvalId?: string },
): Promise<void> {
  const expiresAt = expiryAfter(change, seconds);
  const missing = new Set(patterns);
  for (const grant of await change.db.grant.findMany({ where: holder })) {
    const endsSooner = grant.expiresAt && (!expiresAt || grant.expiresAt < expiresAt);
    if (missing.delete(grant.pattern) && endsSooner) await moveExpiry(change, grant, expiresAt);
  }

  const added = [...missing].map((pattern) => ({
    agentId: null,
    teamId: null,
    ...holder,
    id: newId("grt", change.now.getTime()),
    pattern,
    managed: change.actor.via === "file",
    createdAt: change.now,
    expiresAt,
  }));
  await change.db.grant.createMany({ data: added });
  for (const grant of added) recordGrant(change, "added", grant, cause, approvalId);
}

export async function setGrantExpiry(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage agents");
  const { holder, pattern, seconds } = parseInput(expiryEdit, input);
  const grant = await change.db.grant.findFirst({ where: { ...holder, pattern } });
  if (!grant) throw notFound("grant");
  refuseIfManaged(change.actor, grant.managed, `The grant ${pattern}`);
  if (grant.expiresAt || seconds !== null) await moveExpiry(change, grant, expiryAfter(change, seconds));
}

function expiryAfter({ now }: Change, seconds: number | null): Date | null {
  return seconds === null ? null : new Date(now.getTime() + seconds * SECOND);
}

async function moveExpiry(change: Change, grant: Grant, expiresAt: Date | null): Promise<void> {
  await change.db.grant.update({ where: { id: grant.id }, data: { expiresAt } });
  recordGrant(change, "retimed", { ...grant, expiresAt }, "edited");
}

/** Makes `patterns` the grants that the configuration file manages. Others made in the console stay. */
export async function declareWhitelist(change: Change, holder: Holder, patterns: string[]): Promise<void> {
  const declared = new Set(patterns);
  const current = await change.db.grant.findMany({ where: holder });
  const remove = current.filter((grant) => grant.managed && !declared.has(grant.pattern));
  await editWhitelist(change, { holder, add: patterns, remove: remove.map((grant) => grant.pattern) });

  await change.db.grant.updateMany({
    where: { ...holder, managed: false, pattern: { in: patterns } },
    data: { managed: true },
  });
}

/** Whether `declareWhitelist` would leave these grants of one holder as they are. */
export function isDeclared(grants: Grant[], patterns: string[]): boolean {
  const declared = new Set(patterns);
  const managed = grants.filter((grant) => grant.managed);
  return (
    managed.length === declared.size &&
    managed.every(({ pattern, expiresAt }) => declared.has(pattern) && !expiresAt)
  );
}

/** Grants in the configuration file are left for it to remove. */
export function removeGrantsOfSource(change: Change, prefix: string): Promise<void> {
  // Prisma passes `_` through to LIKE as a wildcard.
  const startsWith = prefix.replaceAll("_", "\\_");
  return removeGrants(change, { managed: false, pattern: { startsWith } }, "source removed");
}

export async function removeGrants(
  change: Change,
  where: Prisma.GrantWhereInput,
  cause: GrantCause,
): Promise<void> {
  await deleteGrants(change, await change.db.grant.findMany({ where }), cause);
}

export type GrantCause =
  | "edited"
  | "source removed"
  | "agent removed"
  | "team removed"
  | "joined team"
  | "left team"
  | "requested within mayRequest"
  | "request approved"
  | "unused tools revoked"
  | "kept from a wildcard"
  | "expired";

/** The data of a `grant.` record. */
export type GrantRecord = {
  pattern: string;
  teamId?: string;
  cause: GrantCause;
  expiresAt?: string;
  approvalId?: string;
};

async function deleteGrants(change: Change, grants: Grant[], cause: GrantCause): Promise<void> {
  await change.db.grant.deleteMany({ where: { id: { in: grants.map((grant) => grant.id) } } });
  for (const grant of grants) recordGrant(change, "removed", grant, cause);
}

/** Joining or leaving a team changes an agent's whitelist as much as an edit does. */
export async function recordTeamMove(
  change: Change,
  agentId: string,
  teams: { from: string | null; to: string | null },
): Promise<void> {
  const teamIds = [teams.from, teams.to].filter((id) => id !== null);
  for (const grant of await change.db.grant.findMany({ where: { teamId: { in: teamIds } } })) {
    if (grant.teamId === teams.to) recordGrant(change, "added", { ...grant, agentId }, "joined team");
    else recordGrant(change, "removed", { ...grant, agentId }, "left team");
  }
}

function recordGrant(
  change: Change,
  event: "added" | "removed" | "retimed",
  { agentId, teamId, pattern, expiresAt }: Grant,
  cause: GrantCause,
  approvalId?: string,
): void {
  const data: GrantRecord = {
    pattern,
    teamId: teamId ?? undefined,
    cause,
    expiresAt: expiresAt?.toISOString(),
    approvalId,
  };
  change.record({ kind: `grant.${event}`, agentId: agentId ?? undefined, data });
}
