import { z } from "zod";
import { cancelHeldCalls } from "@/lib/approvals/end";
import { rowId } from "@/lib/auth/user-fields";
import { authorize } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { refuseIfManaged } from "@/lib/core/managed";
import type { Agent } from "@/lib/db/generated/client";
import type { Change } from "@/lib/records/change";
import { changedFields } from "@/lib/records/changed-fields";
import { byId, nameSchema } from "./fields";
import { recordTeamMove, removeGrants } from "./grants";
import { waitSecondsSchema } from "./wait";
import { grantPatternSchema } from "./whitelist";

const agentFields = z.strictObject({
  name: nameSchema,
  ownerId: rowId.nullable().optional(),
  teamId: rowId.nullable().optional(),
  waitSeconds: waitSecondsSchema.optional(),
  mayRequest: z
    .array(grantPatternSchema)
    .transform((patterns) => [...new Set(patterns)].sort())
    .optional(),
});

const agentUpdate = agentFields.partial().extend({ id: rowId });

/** The agent has no token until one is issued. */
export async function createAgent(change: Change, input: unknown): Promise<{ id: string }> {
  authorize(change.actor, "manage agents");
  const fields = parseInput(agentFields, input);
  await checkReferences(change, fields);

  const id = newId("agt", change.now.getTime());
  await change.db.agent.create({
    data: { ...fields, id, managed: change.actor.via === "file", createdAt: change.now },
  });
  change.record({ kind: "agent.created", agentId: id, data: fields });
  await recordTeamMove(change, id, { from: null, to: fields.teamId ?? null });
  return { id };
}

export async function updateAgent(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage agents");
  const { id, ...fields } = parseInput(agentUpdate, input);
  const agent = await findAgent(change, id);
  const changed = changedFields(agent, fields);
  if (!changed) return;

  // The file does not know the console's users, so an owner is always chosen here.
  const ownerOnly = Object.keys(changed.after).every((field) => field === "ownerId");
  refuseIfManaged(change.actor, agent.managed && !ownerOnly, `The agent ${agent.name}`);
  if ("ownerId" in changed.after) refuseIfPersonal(agent, "It stays with its person.");
  await checkReferences(change, changed.after);
  if (changed.after.name) await refuseIfRulesName(change, agent.name, changed.after.name);

  await change.db.agent.update({ where: { id }, data: fields });
  change.record({ kind: "agent.updated", agentId: id, data: changed });
  const { teamId } = changed.after;
  if (teamId === undefined) return;
  await recordTeamMove(change, id, { from: agent.teamId, to: teamId });
  // A person and their personal agent are always in the same team.
  await change.db.user.updateMany({ where: { agents: { some: { id, personal: true } } }, data: { teamId } });
}

export function refuseIfPersonal({ personal, name }: Agent, consequence: string): void {
  if (personal) throw new GatehouseError("CONFLICT", `${name} is a personal agent. ${consequence}`);
}

/** Takes a source's tools out of every `mayRequest`. Agents of the configuration file are left for it to change. */
export async function forbidRequestsOfSource(change: Change, prefix: string): Promise<void> {
  const where = { managed: false, mayRequest: { isEmpty: false } };
  for (const { id, mayRequest } of await change.db.agent.findMany({ where })) {
    const rest = mayRequest.filter((pattern) => !pattern.startsWith(prefix));
    if (rest.length < mayRequest.length) await updateAgent(change, { id, mayRequest: rest });
  }
}

/** Its traces stay. */
export async function removeAgent(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage agents");
  const agent = await findAgent(change, parseInput(byId, input).id);
  refuseIfManaged(change.actor, agent.managed, `The agent ${agent.name}`);

  await cancelHeldCalls(change, { agentId: agent.id }, "AGENT_REVOKED", change.now);
  await removeGrants(change, { agentId: agent.id }, "agent removed");
  await recordTeamMove(change, agent.id, { from: agent.teamId, to: null });
  await change.db.agent.delete({ where: { id: agent.id } });
  change.record({
    kind: "agent.removed",
    agentId: agent.id,
    data: { name: agent.name, teamId: agent.teamId ?? undefined },
  });
}

export async function findAgent(change: Change, id: string): Promise<Agent> {
  const agent = await change.db.agent.findUnique({ where: { id } });
  if (!agent) throw notFound("agent");
  return agent;
}

/** Rules know an agent by its name, so under another it would silently be free of them. */
async function refuseIfRulesName({ context }: Change, name: string, newName: string): Promise<void> {
  const { policy } = await context.snapshots.confirmed();
  const rule = policy.rules.find(
    (candidate) => namesAgent(candidate, name) && !namesAgent(candidate, newName),
  );
  if (!rule) return;
  throw new GatehouseError(
    "CONFLICT",
    `The rule ${rule.name} names ${name}, and would no longer cover it. Add the new name to the rule first.`,
  );
}

function namesAgent({ agents = [], when = "" }: { agents?: string[]; when?: string }, name: string): boolean {
  const isQuoted = [`"${name}"`, `'${name}'`].some((quoted) => when.includes(quoted));
  return agents.includes(name) || (isQuoted && when.includes("agent.name"));
}

async function checkReferences({ db }: Change, { name, ownerId, teamId }: Partial<Agent>): Promise<void> {
  if (name && (await db.agent.count({ where: { name } }))) {
    throw new GatehouseError("CONFLICT", `An agent named ${name} already exists.`);
  }
  if (typeof ownerId === "string" && !(await db.user.count({ where: { id: ownerId } })))
    throw notFound("user");
  if (typeof teamId === "string" && !(await db.team.count({ where: { id: teamId } }))) throw notFound("team");
}
