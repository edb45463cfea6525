import { z } from "zod";
import { rowId } from "@/lib/auth/user-fields";
import { authorize } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { refuseIfManaged } from "@/lib/core/managed";
import type { Grant, Prisma } from "@/lib/db/generated/client";
import type { Change } from "@/lib/records/change";
import { grantPatternSchema } from "./whitelist";

const whitelistEdit = z.strictObject({
  holder: z.union([z.strictObject({ agentId: rowId }), z.strictObject({ teamId: rowId })]),
  add: z.array(grantPatternSchema).default([]),
  remove: z.array(z.string()).default([]),
});

export type Holder = z.output<typeof whitelistEdit>["holder"];

/** Adds and removes grants of one agent or team. Each one that really changes is a grant event. */
export async function editWhitelist(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage agents");
  const { holder, add, remove } = parseInput(whitelistEdit, input);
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

  const kept = new Set(current.map((grant) => grant.pattern).filter((pattern) => !unwanted.has(pattern)));
  const added = [...new Set(add)]
    .filter((pattern) => !kept.has(pattern))
    .map((pattern) => ({
      agentId: null,
      teamId: null,
      ...holder,
      id: newId("grt", change.now.getTime()),
      pattern,
      managed: change.actor.via === "file",
      createdAt: change.now,
    }));
  await change.db.grant.createMany({ data: added });
  for (const grant of added) recordGrant(change, "added", grant, "edited");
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
  "edited" | "source removed" | "agent removed" | "team removed" | "joined team" | "left team";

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

function recordGrant(change: Change, event: "added" | "removed", grant: Grant, cause: GrantCause): void {
  change.record({
    kind: `grant.${event}`,
    agentId: grant.agentId ?? undefined,
    data: { pattern: grant.pattern, teamId: grant.teamId ?? undefined, cause },
  });
}
