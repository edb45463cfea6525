import { z } from "zod";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { type Page, pageQuery, toPage } from "@/lib/core/page";
import type { Tool } from "@/lib/db/generated/client";
import { Content, Effect, ToolKind, ToolState, Zone } from "@/lib/db/generated/enums";
import { parseStored } from "@/lib/json/stored";
import type { JsonObject } from "@/lib/json/value";
import type { CatalogTool } from "./load";

export const toolQuery = pageQuery.extend({
  source: z.string().optional().describe("A source's id or name."),
  status: z.enum(ToolState).optional(),
  effect: z.enum(Effect).optional(),
  q: z.string().trim().optional().describe("Part of a name or description."),
});

export const toolSchema = z.object({
  id: z.string(),
  kind: z.enum(ToolKind),
  name: z.string().describe("`source__name`, as grants and traces give it."),
  listedName: z.string().describe("What agents call it."),
  ownName: z.string().describe("What its source calls it."),
  sourceId: z.string(),
  source: z.string(),
  status: z.enum(ToolState),
  description: z.string().nullable(),
  effect: z.enum(Effect),
  effectFrom: z.string(),
  zone: z.enum(Zone),
  content: z.enum(Content),
  pin: z.string().nullable(),
  offeredPin: z.string().nullable().describe("The pin of a definition that has not been accepted."),
  withheldReason: z.string().nullable(),
});

export type ToolView = z.output<typeof toolSchema>;

export interface ToolDetail extends ToolView {
  definition: JsonObject | null;
  offeredDefinition: JsonObject | null;
}

type Unaccepted = Pick<Tool, "id" | "offeredDefinition" | "offeredPin" | "withheldReason">;

/** In order of name. */
export async function listTools(context: Context, actor: Actor, query: unknown): Promise<Page<ToolView>> {
  authorize(actor, "see the catalog");
  const { source, status, effect, q, cursor = "", limit } = parseInput(toolQuery, query);
  const words = q?.toLowerCase().split(/\s+/) ?? [];

  const { tools } = await context.snapshots.confirmed();
  const matching = tools
    .filter((tool) => source === undefined || source === tool.sourceId || source === tool.sourceName)
    .filter((tool) => (status ?? tool.state) === tool.state && (effect ?? tool.effect) === tool.effect)
    .filter((tool) => sortKey(tool) > cursor && words.every((word) => searchText(tool).includes(word)))
    .sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1))
    .slice(0, limit + 1);

  const unaccepted = await readUnaccepted(context, matching);
  return toPage(matching, limit, { cursor: sortKey, item: (tool) => toView(tool, unaccepted.get(tool.id)) });
}

export async function getTool(context: Context, actor: Actor, id: string): Promise<ToolDetail> {
  authorize(actor, "see the catalog");
  const tool = (await context.snapshots.confirmed()).tools.find((candidate) => candidate.id === id);
  if (!tool) throw notFound("tool");

  const unaccepted = (await readUnaccepted(context, [tool])).get(id);
  return {
    ...toView(tool, unaccepted),
    definition: tool.pinned?.definition ?? null,
    offeredDefinition: offeredDefinitionOf(unaccepted),
  };
}

/** A hyphen sorts before every character of a name, and lets a prompt and a tool share one. */
const sortKey = (tool: CatalogTool) => `${tool.exposedName}--${tool.kind}`;

function searchText(tool: CatalogTool): string {
  return `${tool.exposedName} ${tool.name} ${tool.pinned?.definition.description ?? ""}`.toLowerCase();
}

async function readUnaccepted({ db }: Context, tools: CatalogTool[]): Promise<Map<string, Unaccepted>> {
  const rows = await db.tool.findMany({
    where: { id: { in: tools.filter((tool) => tool.state !== "active").map((tool) => tool.id) } },
    select: { id: true, offeredDefinition: true, offeredPin: true, withheldReason: true },
  });
  return new Map(rows.map((row) => [row.id, row]));
}

function offeredDefinitionOf(unaccepted: Unaccepted | undefined): JsonObject | null {
  return unaccepted?.offeredDefinition ? parseStored(unaccepted.offeredDefinition) : null;
}

function toView(tool: CatalogTool, unaccepted: Unaccepted | undefined): ToolView {
  const description = (tool.pinned?.definition ?? offeredDefinitionOf(unaccepted))?.description;
  return {
    id: tool.id,
    kind: tool.kind,
    name: tool.exposedName,
    listedName: tool.listedName,
    ownName: tool.name,
    sourceId: tool.sourceId,
    source: tool.sourceName,
    status: tool.state,
    description: typeof description === "string" ? description : null,
    effect: tool.effect,
    effectFrom: tool.effectFrom,
    zone: tool.zone,
    content: tool.content,
    pin: tool.pinned?.pin ?? null,
    offeredPin: unaccepted?.offeredPin ?? null,
    withheldReason: unaccepted?.withheldReason ?? null,
  };
}
