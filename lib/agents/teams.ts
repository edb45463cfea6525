import { z } from "zod";
import { authorize } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { refuseIfManaged } from "@/lib/core/managed";
import type { Change } from "@/lib/records/change";
import { byId, nameSchema } from "./fields";
import { removeGrants } from "./grants";
import { updateAgent } from "./manage-agents";

const newTeam = z.strictObject({ name: nameSchema });

export async function createTeam(change: Change, input: unknown): Promise<{ id: string }> {
  authorize(change.actor, "manage agents");
  const { name } = parseInput(newTeam, input);
  if (await change.db.team.count({ where: { name } })) {
    throw new GatehouseError("CONFLICT", `A team named ${name} already exists.`);
  }

  const id = newId("team", change.now.getTime());
  await change.db.team.create({
    data: { id, name, managed: change.actor.via === "file", createdAt: change.now },
  });
  change.record({ kind: "team.created", data: { teamId: id, name } });
  return { id };
}

/** Its agents stay, with only their own grants. */
export async function removeTeam(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage agents");
  const { id } = parseInput(byId, input);
  const team = await change.db.team.findUnique({ where: { id }, include: { agents: true } });
  if (!team) throw notFound("team");
  refuseIfManaged(change.actor, team.managed, `The team ${team.name}`);

  for (const agent of team.agents) await updateAgent(change, { id: agent.id, teamId: null });
  await removeGrants(change, { teamId: id }, "team removed");
  await change.db.team.delete({ where: { id } });
  change.record({ kind: "team.removed", data: { teamId: id, name: team.name } });
}
