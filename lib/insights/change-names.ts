import { nameActors } from "@/lib/auth/users";
import type { Context } from "@/lib/context";
import type { ChangeView } from "./changes";

/** Returns a function that names the people, agents and teams in these changes, also those since removed. */
export async function nameThingsIn(context: Context, changes: ChangeView[]): Promise<(id: string) => string> {
  const ids = [...new Set(changes.flatMap(idsIn))];
  const teams = await context.db.team.findMany({ where: { id: { in: ids } } });
  const current = [...context.snapshots.latest.agents.values(), ...teams];
  const names = new Map(current.map(({ id, name }) => [id, name]));

  const removed = ids.filter((id) => /^(agt|team)_/.test(id) && !names.has(id));
  for (const { id, name } of await lastNames(context, removed)) names.set(id, name);

  const nameActor = await nameActors(context, ids);
  return (id) => names.get(id) ?? nameActor(id);
}

function idsIn({ actorId, agentId, data }: ChangeView): string[] {
  const fields = [data, data.before ?? {}, data.after ?? {}] as Record<string, unknown>[];
  const mentioned = fields.flatMap(({ userId, ownerId, teamId }) => [userId, ownerId, teamId]);
  return [actorId, agentId, ...mentioned].filter((id) => typeof id === "string");
}

async function lastNames({ db }: Context, ids: string[]): Promise<{ id: string; name: string }[]> {
  if (ids.length === 0) return [];
  return db.$queryRaw`
    SELECT coalesce(agent_id, data->>'teamId') AS id, data->>'name' AS name FROM records
    WHERE trace_id IS NULL AND kind IN ('agent.removed', 'team.removed')
      AND coalesce(agent_id, data->>'teamId') = ANY (${ids})`;
}
