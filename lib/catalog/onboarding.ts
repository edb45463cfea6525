import { z } from "zod";
import { editWhitelist } from "@/lib/agents/grants";
import { indexActive } from "@/lib/agents/whitelist-views";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import type { Change } from "@/lib/records/change";
import { freeSourceName, type PastedServers, readPastedServers } from "./import/pasted-servers";
import { prefixOf } from "./names";

const pasted = z.strictObject({ text: z.string().max(500_000, "is too long. Paste only the servers.") });

const sourceGrant = z.strictObject({
  sourceId: z.string(),
  agentId: z.string(),
  scope: z.enum(["all", "reads"]),
});

/** Stores nothing: the servers go back to the person, to be completed and added. */
export async function previewPasted(context: Context, actor: Actor, input: unknown): Promise<PastedServers> {
  authorize(actor, "manage the catalog");
  return readPastedServers(parseInput(pasted, input).text, await sourceNames(context));
}

export async function proposeSourceName(context: Context, actor: Actor, wanted: string): Promise<string> {
  authorize(actor, "manage the catalog");
  return freeSourceName(wanted, await sourceNames(context));
}

async function sourceNames({ db }: Context): Promise<Set<string>> {
  return new Set((await db.source.findMany({ select: { name: true } })).map(({ name }) => name));
}

export interface AgentReach {
  id: string;
  name: string;
  /** How many of the source's active tools it may call. */
  granted: number;
}

/** Every agent that is not revoked, in order of name. */
export async function listAgentReach(
  context: Context,
  actor: Actor,
  sourceId: string,
): Promise<AgentReach[]> {
  authorize(actor, "see every agent");
  const { agents, tools } = await context.snapshots.confirmed();
  const active = indexActive(tools.filter((tool) => tool.sourceId === sourceId));
  return [...agents.values()]
    .filter(({ status }) => status !== "revoked")
    .map(({ id, name, whitelist }) => ({
      id,
      name,
      granted: active.coveredBy(whitelist).length,
    }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

/** Grants a whole source by a wildcard, or each tool that reads by its name. */
export async function grantSource(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage agents");
  const { sourceId, agentId, scope } = parseInput(sourceGrant, input);
  const source = await change.db.source.findUnique({ where: { id: sourceId } });
  if (!source) throw notFound("source");

  const tools = change.context.snapshots.latest.tools.filter((tool) => tool.sourceId === sourceId);
  // A grant goes by name, so a prompt must not bring along a writing tool of the same name.
  const others = new Set(tools.filter(({ effect }) => effect !== "read").map((tool) => tool.exposedName));
  const reads = tools.filter(({ state, exposedName }) => state === "active" && !others.has(exposedName));
  const add = scope === "all" ? [`${prefixOf(source.name)}*`] : reads.map((tool) => tool.exposedName);
  await editWhitelist(change, { holder: { agentId }, add });
}
