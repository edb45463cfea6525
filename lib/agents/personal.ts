import { z } from "zod";
import { cancelHeldCalls } from "@/lib/approvals/end";
import { findUser, setUserDisabled, updateUser } from "@/lib/auth/manage-users";
import { resetPassword } from "@/lib/auth/set-password";
import { rowId } from "@/lib/auth/user-fields";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { applyChange, type Change } from "@/lib/records/change";
import { recordTeamMove } from "./grants";
import { removeAgent, updateAgent } from "./manage-agents";

const personChange = z.looseObject({ id: rowId, teamId: rowId.nullable().optional() });

/**
 * The actor's personal agent, made on first need. All their clients share it, so that connecting again sheds no
 * flow state, budget or pause. Its name goes into records, which name no person.
 */
export async function ensurePersonalAgent(change: Change): Promise<string> {
  const { db, actor, now } = change;
  const existing = await findPersonalAgent(change, actor.id);
  if (existing) return existing.id;

  const { teamId } = await findUser(change, actor.id);
  const id = newId("agt", now.getTime());
  const fields = { name: `personal-${id.slice(-8)}`, ownerId: actor.id, teamId, personal: true };
  await db.agent.create({ data: { ...fields, id, createdAt: now } });
  change.record({ kind: "agent.created", agentId: id, data: fields });
  await recordTeamMove(change, id, { from: null, to: teamId });
  return id;
}

/** Changes a user, and their team, which their personal agent follows. */
export async function updatePerson(change: Change, input: unknown): Promise<void> {
  const { teamId, ...fields } = parseInput(personChange, input);
  await updateUser(change, fields);
  const user = await findUser(change, fields.id);
  if (teamId === undefined || teamId === user.teamId) return;
  if (teamId && !(await change.db.team.count({ where: { id: teamId } }))) throw notFound("team");

  await change.db.user.update({ where: { id: user.id }, data: { teamId } });
  change.record({ kind: "user.team_changed", data: { userId: user.id, teamId } });
  const agent = await findPersonalAgent(change, user.id);
  if (agent) await updateAgent(change, { id: agent.id, teamId });
}

/** Disabling also cancels what their personal agent has left waiting, which would otherwise run once approved. */
export async function setPersonDisabled(change: Change, input: unknown): Promise<void> {
  await setUserDisabled(change, input);
  const { id, disabled } = parseInput(personChange, input);
  if (disabled) await cancelCallsOf(change, id);
}

/** Returns the link. What their personal agent has left waiting is cancelled, since a thief may have asked for it. */
export function createResetLink(context: Context, actor: Actor, input: unknown): Promise<string> {
  return applyChange(context, actor, async (change) => {
    const { userId, link } = await resetPassword(change, input);
    await cancelCallsOf(change, userId);
    return link;
  });
}

/** For an account that may change hands: whoever holds an owned agent's token would act as its next holder. */
export async function giveUpAgentsOf(change: Change, ownerId: string): Promise<void> {
  for (const { id, personal } of await change.db.agent.findMany({ where: { ownerId } }))
    await (personal ? removeAgent(change, { id }) : updateAgent(change, { id, ownerId: null }));
}

export async function cancelCallsOf(change: Change, userId: string): Promise<void> {
  const agent = await findPersonalAgent(change, userId);
  if (agent) await cancelHeldCalls(change, { agentId: agent.id }, "AGENT_REVOKED", change.now);
}

export function findPersonalAgent({ db }: Pick<Change, "db">, ownerId: string) {
  return db.agent.findFirst({ where: { ownerId, personal: true } });
}
