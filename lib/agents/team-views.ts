import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import type { Named } from "./agent-views";
import { Whitelist } from "./whitelist";
import { indexActive } from "./whitelist-views";

export interface TeamView extends Named {
  managed: boolean;
  agentCount: number;
  toolCount: number;
}

/** In order of name. */
export async function listTeams(
  context: Context,
  actor: Actor,
  where: { id?: string } = {},
): Promise<TeamView[]> {
  authorize(actor, "see every agent");
  const teams = await context.db.team.findMany({
    where,
    include: { grants: { select: { pattern: true } }, _count: { select: { agents: true } } },
    orderBy: { name: "asc" },
  });
  const active = indexActive((await context.snapshots.confirmed()).tools);
  return teams.map(({ id, name, managed, grants, _count }) => ({
    id,
    name,
    managed,
    agentCount: _count.agents,
    toolCount: active.coveredBy(new Whitelist(grants.map(({ pattern }) => pattern))).length,
  }));
}

export async function getTeam(context: Context, actor: Actor, id: string): Promise<TeamView> {
  const [team] = isId("team", id) ? await listTeams(context, actor, { id }) : [];
  if (!team) throw notFound("team");
  return team;
}

/** The agents that the console can move into this team, each with the team that it would leave. */
export function listRecruits({ db }: Context, actor: Actor, teamId: string) {
  authorize(actor, "manage agents");
  return db.agent.findMany({
    where: { managed: false, OR: [{ teamId: null }, { teamId: { not: teamId } }] },
    select: { id: true, name: true, team: { select: { name: true } } },
    orderBy: { name: "asc" },
  });
}
