import { z } from "zod";
import { visibleAgents } from "@/lib/auth/visibility";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/input";
import { filterText } from "@/lib/core/page";
import { Prisma } from "@/lib/db/generated/client";
import { Calendar, isTimeZone, type Period } from "./calendar";
import { type Dashboard, type Range, ranges, rangesOf } from "./ranges";

/** What one view of a dashboard covers. */
export interface Scope {
  actor: Actor;
  range: Range;
  /** As they go into a link to the same view. */
  filters: { range?: Range; agent?: string; team?: string; zone: string };
  /** Undefined for every agent. */
  agentIds: string[] | undefined;
  calendar: Calendar;
  /** The last is still going on. */
  periods: Period[];
  since: number;
  now: number;
}

export async function readScope(
  context: Context,
  actor: Actor,
  dashboard: Dashboard,
  query: unknown,
): Promise<Scope> {
  const offered = rangesOf[dashboard];
  const schema = z.object({
    range: z.enum(offered).optional(),
    agent: filterText.optional(),
    team: filterText.optional(),
    zone: filterText.refine(isTimeZone, "must be a time zone such as Asia/Seoul").default("UTC"),
  });
  const filters = parseInput(schema, query);
  const { agentId } = await visibleAgents(context, actor, filters.agent, filters.team);

  const now = context.clock.now();
  const calendar = new Calendar(filters.zone);
  const range = filters.range ?? offered[0];
  const { count, unit } = ranges[range];
  const periods = calendar.last(count, unit, now);
  return {
    actor,
    range,
    filters,
    agentIds: agentId?.in,
    calendar,
    periods,
    since: periods[0]?.since ?? now,
    now,
  };
}

/** For rows with an `agent_id`. */
export function ofAgents(agentIds: string[] | undefined): Prisma.Sql {
  return agentIds ? Prisma.sql`agent_id = ANY (${agentIds}::text[])` : Prisma.sql`true`;
}

/** The agents and teams that the actor can filter by. */
export async function scopeChoices(context: Context, actor: Actor) {
  const id = (await visibleAgents(context, actor)).agentId;
  const named = { select: { id: true, name: true }, orderBy: { name: "asc" } } as const;
  const [agents, teams] = await Promise.all([
    context.db.agent.findMany({ where: { id }, ...named }),
    context.db.team.findMany({ where: { agents: { some: { id } } }, ...named }),
  ]);
  return { agents, teams };
}
