import { z } from "zod";
import type { Context } from "@/lib/context";
import { type Actor, authorize, may } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { type Page, pageQuery, toPage } from "@/lib/core/page";
import type { Prisma } from "@/lib/db/generated/client";
import { AgentStatus } from "@/lib/db/generated/enums";
import { byId } from "./fields";
import { indexActive } from "./whitelist-views";

export interface Named {
  id: string;
  name: string;
}

export interface AgentView extends Named {
  status: AgentStatus;
  owner: Named | null;
  team: Named | null;
  waitSeconds: number;
  mayRequest: string[];
  managed: boolean;
  token: "none" | "console" | "file" | "personal";
  /** The tools, prompts and resources that it can use now. */
  toolCount: number;
  lastCallAt: Date | null;
  /** When its observe mode ends, if it is in it. */
  observeUntil: Date | null;
}

const agentQuery = pageQuery.extend({
  search: z
    .string()
    .trim()
    .regex(/^[^\0]{0,200}$/, "must be short text")
    .optional(),
  status: z.enum(AgentStatus).optional(),
  team: byId.shape.id.optional(),
});

const named = { select: { id: true, name: true } };

/** In order of name. A member gets only the agents that they own. */
export async function listAgents(context: Context, actor: Actor, query: unknown): Promise<Page<AgentView>> {
  const { search, status, team, cursor, limit } = parseInput(agentQuery, query);
  // Prisma passes `_` and `%` through to LIKE as wildcards.
  const name = { contains: search?.replace(/[\\%_]/g, "\\$&"), mode: "insensitive" } as const;
  const agents = await readAgents(context, actor, {
    where: {
      status,
      teamId: team,
      OR: search ? [{ name }, { owner: { name } }, { team: { name } }] : undefined,
    },
    take: limit + 1,
    ...(cursor && { cursor: { id: cursor }, skip: 1 }),
  });
  return toPage(agents, limit, { cursor: ({ id }) => id, item: (agent) => agent });
}

/** To a member, someone else's agent does not exist. */
export async function getAgent(context: Context, actor: Actor, id: string): Promise<AgentView> {
  const [agent] = isId("agt", id) ? await readAgents(context, actor, { where: { id } }) : [];
  if (!agent) throw notFound("agent");
  return agent;
}

/** The agent's latest call, if it has made one with its present token. A refused call counts. */
export async function findCallWithToken(
  context: Context,
  actor: Actor,
  input: unknown,
): Promise<{ traceId: string; at: Date } | null> {
  const { id } = await getAgent(context, actor, parseInput(byId, input).id);
  const latest = await context.db.record.findFirst({
    where: { agentId: id, OR: [{ traceId: { not: null }, actorId: null }, { kind: "agent.token_issued" }] },
    orderBy: { id: "desc" },
    select: { traceId: true, at: true },
  });
  return latest?.traceId ? { traceId: latest.traceId, at: latest.at } : null;
}

export interface AgentChoices {
  owners: Named[];
  teams: Named[];
}

/** Whom and what an admin can assign an agent to. */
export async function listAgentChoices({ db }: Context, actor: Actor): Promise<AgentChoices> {
  authorize(actor, "manage agents");
  const orderBy = { name: "asc" } as const;
  const users = await db.user.findMany({ select: { id: true, name: true, email: true }, orderBy });
  return {
    owners: users.map(({ id, name, email }) => ({ id, name: `${name} (${email})` })),
    teams: await db.team.findMany({ ...named, orderBy }),
  };
}

async function readAgents(
  context: Context,
  actor: Actor,
  query: Pick<Prisma.AgentFindManyArgs, "where" | "take" | "cursor" | "skip">,
): Promise<AgentView[]> {
  const rows = await context.db.agent.findMany({
    ...query,
    where: { ...query.where, ownerId: may(actor, "see every agent") ? undefined : actor.id },
    include: { owner: named, team: named },
    orderBy: { name: "asc" },
  });
  const lastCalls = await readLastCalls(context, rows);
  const { agents, tools } = await context.snapshots.confirmed();
  const active = indexActive(tools);

  return rows.map(
    ({
      id,
      name,
      status,
      owner,
      team,
      waitSeconds,
      mayRequest,
      managed,
      tokenHash,
      tokenManaged,
      personal,
      observeUntil,
    }) => ({
      id,
      name,
      status,
      owner,
      team,
      waitSeconds,
      mayRequest,
      managed,
      token: personal ? "personal" : tokenManaged ? "file" : tokenHash ? "console" : "none",
      toolCount: active.coveredBy(agents.get(id)?.whitelist).length,
      lastCallAt: lastCalls.get(id) ?? null,
      observeUntil: observeUntil && observeUntil.getTime() > context.clock.now() ? observeUntil : null,
    }),
  );
}

/** One step down the index for each agent, however long its history. */
async function readLastCalls({ db }: Context, agents: Named[]): Promise<Map<string, Date | null>> {
  const rows = await db.$queryRaw<{ id: string; at: Date | null }[]>`
    SELECT agent.id, (
      SELECT at FROM records
      WHERE agent_id = agent.id AND trace_id IS NOT NULL AND actor_id IS NULL
      ORDER BY records.id DESC LIMIT 1
    ) AS at
    FROM unnest(${agents.map(({ id }) => id)}::text[]) AS agent (id)`;
  return new Map(rows.map(({ id, at }) => [id, at]));
}
