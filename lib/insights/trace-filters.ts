import { z } from "zod";
import { visibleAgents } from "@/lib/auth/visibility";
import type { Context } from "@/lib/context";
import { type Actor, may } from "@/lib/core/actor";
import { finishesWithin, SECOND } from "@/lib/core/clock";
import { isId } from "@/lib/core/ids";
import { filterText } from "@/lib/core/page";
import { Prisma } from "@/lib/db/generated/client";
import { holdingConcerns } from "@/lib/flow/concerns";
import { type TraceStatus, traceStatuses } from "@/lib/records/entry";
import { FIGURES, type Figure } from "./dashboards/tally/figures";
import { countedTowards, idsBetween, unplanned } from "./dashboards/tally/read";
import { tallyRecords } from "./dashboards/tally/tally";
import { recordQuery } from "./record-query";

export const traceQuery = recordQuery.extend({
  status: z.enum(traceStatuses).optional(),
  tool: filterText.optional().describe("`source__name`."),
  team: filterText.optional().describe("A team's id or name: the agents that are in it now."),
  counted: z
    .enum(FIGURES)
    .optional()
    .describe(
      "Calls with this first verdict, with values `masked`, or `stopped` by flow control. It lags by seconds.",
    ),
  difference: z
    .enum(["shadow", "observe"])
    .optional()
    .describe(
      "Calls that shadow rules would have given another verdict, or whose hold observe mode skipped.",
    ),
  flow: z.enum(["stopped"]).optional().describe("Calls that flow control refused or held."),
  cause: filterText.optional().describe("A call's id: the calls that flow control stopped for what it read."),
  q: filterText
    .trim()
    .optional()
    .describe("The id of a call, approval, run or agent, or part of a tool's or agent's name."),
});

// `OFFSET 0` keeps each subquery a probe of the index for each row, instead of a join with the whole log.
const LATER = Prisma.sql`
  records AS later WHERE later.trace_id = records.trace_id AND later.id > records.id AND later.status IS NOT NULL`;

/** Matches one record of each trace: its latest, or the one that was `counted`. */
export async function traceCondition(
  context: Context,
  actor: Actor,
  {
    status,
    tool,
    agent,
    team,
    counted,
    difference,
    flow,
    cause,
    q,
    cursor,
    since,
    until,
  }: z.output<typeof traceQuery>,
): Promise<Prisma.Sql> {
  const agentIds = (await visibleAgents(context, actor, agent, team)).agentId?.in;
  // Reading every stopped call to list a few would be slow, so they come from the tallies, brought up to date.
  const listsStopped = flow && !cause && !counted;
  if (listsStopped) await finishesWithin(context.clock, 2 * SECOND, tallyRecords(context));
  const figure = listsStopped ? "stopped" : counted;

  const conditions = [
    figure ? countedCondition(figure, status) : latestCondition(status),
    (since || until) && (await idsBetween(context, since, until)),
    tool !== undefined && Prisma.sql`tool = ${tool}`,
    agentIds && oneOf("agent_id", agentIds),
    cursor && Prisma.sql`id < ${BigInt(cursor)}`,
    since && unplanned(Prisma.sql`at >= ${since}`),
    until && unplanned(Prisma.sql`at < ${until}`),
    difference && differenceCondition(difference),
    (flow || cause) && !listsStopped && stoppedCondition(cause),
    q && searchCondition(context, q),
  ];
  return Prisma.join(
    conditions.filter((condition) => typeof condition === "object"),
    " AND ",
  );
}

/** The names that the actor can filter by. Without the right to see the catalog, only their agents' tools. */
export async function traceFilterChoices(context: Context, actor: Actor) {
  const snapshot = context.snapshots.latest;
  const visibleIds = (await visibleAgents(context, actor)).agentId?.in;
  const agents = [...snapshot.agents.values()].filter(({ id }) => visibleIds?.includes(id) ?? true);
  const tools = [...new Set(snapshot.tools.map((tool) => tool.exposedName))].filter(
    (name) => may(actor, "see the catalog") || agents.some(({ whitelist }) => whitelist.covers(name)),
  );
  return {
    agents: agents.map(({ id, name }) => ({ id, name })).sort((a, b) => a.name.localeCompare(b.name)),
    tools: tools.sort(),
  };
}

function latestCondition(status: TraceStatus | undefined): Prisma.Sql {
  const matches = status ? statusCondition(status) : Prisma.sql`status IS NOT NULL`;
  return Prisma.sql`${matches} AND NOT EXISTS (SELECT FROM ${LATER} OFFSET 0)`;
}

function countedCondition(figure: Figure, status: TraceStatus | undefined): Prisma.Sql {
  const latestStatus = Prisma.sql`coalesce((SELECT status FROM ${LATER} ORDER BY id + 0 DESC LIMIT 1), status)`;
  return status
    ? Prisma.sql`${countedTowards(figure)} AND ${latestStatus} = ${status}`
    : countedTowards(figure);
}

/** Many calls were once running or pending and few still are, so those are found by their open rows. */
function statusCondition(status: TraceStatus): Prisma.Sql {
  const matches = Prisma.sql`status = ${status}`;
  if (status !== "running" && status !== "pending") return matches;

  const open =
    status === "running"
      ? Prisma.sql`SELECT call_id FROM dispatches WHERE NOT unknown`
      : Prisma.sql`SELECT id FROM held_calls WHERE status IN ('pending', 'approved')`;
  return Prisma.sql`${matches} AND trace_id = ANY (ARRAY(${open}))`;
}

/** Each pattern is that of a partial index, and has to be spelled out for the index to be used. */
function differenceCondition(difference: "shadow" | "observe"): Prisma.Sql {
  const differs =
    difference === "shadow"
      ? Prisma.sql`strpos(data::text, '"shadowVerdict":"') > 0`
      : Prisma.sql`strpos(data::text, '"observed":[') > 0`;
  return Prisma.sql`trace_id IN (SELECT trace_id FROM records WHERE ${differs})`;
}

/** The first pattern is that of a partial index. A row that was overridden or only observed stopped nothing. */
function stoppedCondition(cause: string | undefined): Prisma.Sql {
  const heldByFlow = `"reasons":\\[[^]]*"(${Object.keys(holdingConcerns).join("|")})"`;
  const namesCause = cause
    ? Prisma.sql`run_id = (SELECT run_id FROM records WHERE trace_id = ${cause} LIMIT 1)
        AND strpos(data::text, ${`"traceId":"${cause}"`}) > 0`
    : Prisma.sql`true`;
  return Prisma.sql`trace_id IN (
    SELECT trace_id FROM records
    WHERE strpos(data::text, '"flow":{"concerns":') > 0 AND ${namesCause}
      AND (data::text LIKE '%"code":"FLOW_DENIED"%' OR data::text ~ ${heldByFlow}))`;
}

/** The second condition lets PostgreSQL use an index: that of minted runs, or the agent's for its own run. */
export function runCondition(id: string): Prisma.Sql {
  return isId("run", id)
    ? Prisma.sql`run_id = ${id} AND run_id <> agent_id`
    : Prisma.sql`run_id = ${id} AND agent_id = ${id}`;
}

/** Names are matched in memory, so that the log is only ever searched by exact values. */
function searchCondition({ snapshots }: Context, text: string): Prisma.Sql {
  if (isId("call", text)) return Prisma.sql`trace_id = ${text}`;
  if (isId("apr", text)) return Prisma.sql`trace_id = (SELECT call_id FROM approvals WHERE id = ${text})`;
  if (isId("run", text)) return runCondition(text);
  if (isId("agt", text)) return Prisma.sql`agent_id = ${text}`;

  const matches = (name: string) => name.toLowerCase().includes(text.toLowerCase());
  const tools = snapshots.latest.tools.map((tool) => tool.exposedName).filter(matches);
  const agents = [...snapshots.latest.agents.values()]
    .filter(({ name }) => matches(name))
    .map(({ id }) => id);
  // The text itself finds a tool that has left the catalog.
  return Prisma.sql`(${oneOf("tool", [...new Set([text, ...tools])])} OR ${oneOf("agent_id", agents)})`;
}

/** With a single value the index also gives the order, which it does not for a list. */
function oneOf(column: "tool" | "agent_id", values: string[]): Prisma.Sql {
  if (values.length === 0) return Prisma.sql`false`;
  const name = Prisma.raw(column);
  return values.length === 1 ? Prisma.sql`${name} = ${values[0]}` : Prisma.sql`${name} = ANY (${values})`;
}
