import { z } from "zod";
import { visibleAgents } from "@/lib/auth/visibility";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { agentName } from "@/lib/core/no-agent";
import { filterText, type Page, pageQuery, toPage } from "@/lib/core/page";
import type { Finding as Row } from "@/lib/db/generated/client";
import { quoteSchema } from "@/lib/masking/planted/finding";
import { openQuotes } from "./findings";
import { WINDOW } from "./run-memory";

export const findingQuery = pageQuery.extend({
  status: z.enum(["open", "dismissed"]).optional(),
  agent: filterText.optional().describe("An agent's id or name."),
  tool: filterText.optional().describe("`source__name`."),
  call: filterText.optional().describe("A call's id."),
  run: filterText.optional().describe("A run's id."),
});

export const findingSchema = z.object({
  id: z.string(),
  status: z.enum(["open", "dismissed"]),
  agentId: z.string(),
  agent: z.string().nullable().describe("Its name; null once it has been removed."),
  runId: z.string(),
  callId: z.string().describe("The call whose result held it."),
  tool: z.string(),
  toolId: z.string().nullable().describe("Null once the tool has been removed."),
  quotes: z.array(quoteSchema).describe("Masked, with disguises and hidden text decoded."),
  foundAt: z.iso.datetime(),
  tightensUntil: z.iso.datetime().nullable().describe("Null once it no longer tightens its run."),
  dismissedBy: z.string().nullable(),
  dismissedAt: z.iso.datetime().nullable(),
});

export type FindingView = z.output<typeof findingSchema>;

const WHERE_STATUS = { open: { dismissedAt: null }, dismissed: { dismissedAt: { not: null } } };

/** The newest first. */
export async function listFindings(
  context: Context,
  actor: Actor,
  query: unknown,
): Promise<Page<FindingView>> {
  const { status, agent, tool, call, run, cursor, limit } = parseInput(findingQuery, query);
  const rows = await context.db.finding.findMany({
    where: {
      id: { lt: cursor },
      tool,
      callId: call,
      runId: run,
      ...(status && WHERE_STATUS[status]),
      ...(await visibleAgents(context, actor, agent)),
    },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(rows, limit, { cursor: (row) => row.id, item: (row) => toView(context, row) });
}

export async function getFinding(context: Context, actor: Actor, id: string): Promise<FindingView> {
  const where = { id, ...(await visibleAgents(context, actor)) };
  const row = isId("fnd", id) && (await context.db.finding.findUnique({ where }));
  if (!row) throw notFound("finding");
  return toView(context, row);
}

export async function countOpenFindings(context: Context, actor: Actor): Promise<number> {
  return context.db.finding.count({
    where: { ...WHERE_STATUS.open, ...(await visibleAgents(context, actor)) },
  });
}

function toView({ snapshots, keys, clock }: Context, row: Row): FindingView {
  const { agents, toolsByName } = snapshots.latest;
  const tool = Object.values(toolsByName)
    .find((tools) => tools.has(row.tool))
    ?.get(row.tool);
  const until = row.foundAt.getTime() + WINDOW;
  return {
    id: row.id,
    status: row.dismissedAt ? "dismissed" : "open",
    agentId: row.agentId,
    agent: agentName(agents, row.agentId),
    runId: row.runId,
    callId: row.callId,
    tool: row.tool,
    toolId: tool?.id ?? null,
    quotes: openQuotes(keys, row),
    foundAt: row.foundAt.toISOString(),
    tightensUntil: row.dismissedAt || until <= clock.now() ? null : new Date(until).toISOString(),
    dismissedBy: row.dismissedBy,
    dismissedAt: row.dismissedAt?.toISOString() ?? null,
  };
}
