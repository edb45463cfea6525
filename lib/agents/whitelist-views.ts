import type { Context } from "@/lib/context";
import { type Actor, authorize, may } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import type { Effect, ToolKind, ToolState } from "@/lib/db/generated/enums";
import type { Holder } from "./grants";
import { NameIndex } from "./name-index";
import { Whitelist } from "./whitelist";

/** A whole catalog goes to the browser, and a row shows no more than this. */
const DESCRIPTION_LENGTH = 140;

export interface GrantView {
  pattern: string;
  /** Only what was granted in the `console` can be removed on this whitelist's page. */
  from: "console" | "file" | "team";
  expiresAt?: Date;
}

export interface GrantableTool {
  /** `source__name` */
  name: string;
  source: string;
  kind: ToolKind;
  effect: Effect;
  state: ToolState;
  description: string;
}

export interface WhitelistView {
  grants: GrantView[];
  /** In order of name. Whoever cannot edit the whitelist gets only the accepted tools that it covers. */
  tools: GrantableTool[];
}

export async function getWhitelist(context: Context, actor: Actor, holder: Holder): Promise<WhitelistView> {
  const inheritsFrom = await checkHolder(context, actor, holder);
  const rows = await context.db.grant.findMany({
    where: { OR: inheritsFrom ? [holder, { teamId: inheritsFrom }] : [holder] },
    orderBy: { pattern: "asc" },
  });
  const grants = rows.map(({ pattern, managed, teamId, expiresAt }): GrantView => {
    const inherited = teamId !== null && teamId === inheritsFrom;
    return {
      pattern,
      from: inherited ? "team" : managed ? "file" : "console",
      expiresAt: expiresAt ?? undefined,
    };
  });

  const whitelist = new Whitelist(rows.map(({ pattern }) => pattern));
  const tools = (await context.snapshots.confirmed()).tools
    .filter((tool) => may(actor, "manage agents") || (tool.pinned && whitelist.covers(tool.exposedName)))
    .map(({ exposedName, sourceName, kind, effect, state, pinned }): GrantableTool => {
      const text = pinned?.definition.description;
      const description = typeof text === "string" ? opening(text) : "";
      return { name: exposedName, source: sourceName, kind, effect, state, description };
    });
  return { grants, tools: tools.sort((a, b) => (a.name < b.name ? -1 : 1)) };
}

/** A read that the agent can try first, under the name by which it calls it. */
export async function findSampleTool(
  context: Context,
  actor: Actor,
  agentId: string,
): Promise<string | undefined> {
  await checkHolder(context, actor, { agentId });
  const { agents, tools } = await context.snapshots.confirmed();
  const whitelist = agents.get(agentId)?.whitelist;
  const reads = tools.filter(
    (tool) =>
      tool.kind === "tool" &&
      tool.effect === "read" &&
      tool.state === "active" &&
      whitelist?.covers(tool.exposedName),
  );
  const needsNothing = reads.find(({ pinned }) => !Object(pinned?.definition.inputSchema).required?.length);
  return (needsNothing ?? reads[0])?.listedName;
}

/** Refuses an actor who may not see this agent or team. Returns the id of the team that an agent is in. */
export async function checkHolder({ db }: Context, actor: Actor, holder: Holder): Promise<string | null> {
  if ("teamId" in holder) {
    authorize(actor, "see every agent");
    return null;
  }
  const agent = await db.agent.findUnique({ where: { id: holder.agentId } });
  if (!agent || (agent.ownerId !== actor.id && !may(actor, "see every agent"))) throw notFound("agent");
  return agent.teamId;
}

/** What can be used now, by whoever is granted it. */
export function indexActive<Tool extends { exposedName: string; state: ToolState }>(
  tools: Tool[],
): NameIndex<Tool> {
  return new NameIndex(tools.filter(({ state }) => state === "active"));
}

function opening(text: string): string {
  const line = text
    .slice(0, 4 * DESCRIPTION_LENGTH)
    .replace(/\s+/g, " ")
    .trim();
  return line.length > DESCRIPTION_LENGTH ? `${[...line].slice(0, DESCRIPTION_LENGTH).join("")}…` : line;
}
