import { z } from "zod";
import { editWhitelist } from "@/lib/agents/grants";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { GatehouseError } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { Effect, Zone } from "@/lib/db/generated/enums";
import type { Change } from "@/lib/records/change";
import { classifyTools } from "./classify-tools";
import { ownSourceName } from "./client-tools";
import { reviewTools } from "./review";
import { findTools, type ToolView } from "./tool-views";

const MOST_AT_ONCE = 200;

/** What an application has offered to its agent's own source, and nobody has decided. */
export interface NewOwnTools {
  agent: { id: string; name: string };
  sourceId: string;
  tools: ToolView[];
}

const acceptance = z.strictObject({
  agentId: z.string(),
  sourceId: z.string(),
  tools: z.array(
    z.strictObject({
      id: z.string(),
      offeredPin: z.string(),
      effect: z.enum(Effect).optional(),
      zone: z.enum(Zone).optional(),
    }),
  ),
});

/** Undefined if there are none. A tool that has changed is left out, since its review needs the difference. */
export async function findNewOwnTools(
  context: Context,
  actor: Actor,
  of: { agentId: string } | { sourceId: string },
): Promise<NewOwnTools | undefined> {
  authorize(actor, "manage the catalog");
  const { agents, sources } = await context.snapshots.confirmed();
  const clientSources = new Map(
    sources.filter(({ kind }) => kind === "client").map(({ name, id }) => [name, id]),
  );

  for (const { id, name, status } of agents.values()) {
    const sourceId = clientSources.get(ownSourceName(context, name));
    const isWanted = "agentId" in of ? of.agentId === id : of.sourceId === sourceId;
    if (!isWanted || !sourceId || status === "revoked") continue;

    const { items } = await findTools(context, actor, {
      source: sourceId,
      status: "quarantined",
      limit: 5000,
    });
    const tools = items.filter(({ pin }) => pin === null).slice(0, MOST_AT_ONCE);
    return tools.length > 0 ? { agent: { id, name }, sourceId, tools } : undefined;
  }
  return undefined;
}

/** Accepts the definitions that the admin saw, classifies them, and grants each by its name: all or nothing. */
export async function acceptAndGrant(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage the catalog");
  const { agentId, sourceId, tools } = parseInput(acceptance, input);
  const rows = await change.db.tool.findMany({
    where: { sourceId, id: { in: tools.map(({ id }) => id) } },
    select: { id: true, name: true, exposedName: true },
  });
  if (rows.length !== tools.length)
    throw new GatehouseError("CONFLICT", "These are not all tools of this source.");

  const names = new Map(rows.map(({ id, name }) => [id, name]));
  await reviewTools(change, {
    decision: "accept",
    tools: tools.map(({ id, offeredPin }) => ({ id, offeredPin })),
  });
  await classifyTools(change, {
    sourceId,
    tools: tools.map(({ id, offeredPin: _, ...settings }) => ({ name: names.get(id), ...settings })),
  });
  await editWhitelist(change, { holder: { agentId }, add: rows.map(({ exposedName }) => exposedName) });
}
