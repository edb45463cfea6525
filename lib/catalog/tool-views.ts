import { z } from "zod";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { type Page, pageQuery, toPage } from "@/lib/core/page";
import { Content, Effect, ToolKind, ToolState, Zone } from "@/lib/db/generated/enums";
import { parseStored } from "@/lib/json/stored";
import type { JsonObject } from "@/lib/json/value";
import { isBuiltInTool } from "./coding/names";
import type { CatalogTool } from "./load";
import { describeFault } from "./overlay/overlay";
import { plantedSchema, plantedView } from "./planted";
import { suggestRecipients } from "./suggest/recipients";
import { type Suggestion, suggestEffect } from "./suggest/suggest";
import { type Classification, classify, EFFECT_ORIGINS } from "./tool-settings";

export const toolQuery = pageQuery.extend({
  source: z.string().optional().describe("A source's id or name."),
  status: z.enum(ToolState).optional(),
  effect: z.enum(Effect).optional(),
  effectFrom: z.enum(EFFECT_ORIGINS).optional(),
  kind: z.enum(ToolKind).optional(),
  planted: z.enum(["open", "dismissed"]).optional().describe("Of a finding in its accepted definition."),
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
  effectFrom: z
    .enum(EFFECT_ORIGINS)
    .describe("`default` means that nobody has said, so it counts as destructive."),
  suggestion: z
    .object({ effect: z.enum(Effect), reason: z.string() })
    .nullable()
    .describe(
      "What its name, description and arguments suggest. It has no force until an admin confirms it.",
    ),
  suggestedRecipients: z
    .array(z.string())
    .describe("Arguments that an admin may want to mark as `recipient`."),
  zone: z.enum(Zone),
  content: z.enum(Content),
  pin: z.string().nullable(),
  offeredPin: z.string().nullable().describe("The pin of a definition that has not been accepted."),
  offeredEffect: z.enum(Effect).nullable().describe("Its effect if that definition were accepted."),
  offeredZone: z.enum(Zone).nullable().describe("Likewise, its zone."),
  offeredContent: z.enum(Content).nullable().describe("Likewise, its content."),
  withheldReason: z.string().nullable(),
  planted: plantedSchema.nullable().describe("Planted instructions in its definition."),
});

export type ToolView = z.output<typeof toolSchema>;

export interface ToolDetail extends ToolView {
  definition: JsonObject | null;
  offeredDefinition: JsonObject | null;
}

interface Unaccepted {
  definition: JsonObject;
  pin: string | null;
  classification: Classification;
  withheldReason: string | null;
}

/** In order of name. */
export async function listTools(context: Context, actor: Actor, query: unknown): Promise<Page<ToolView>> {
  const { items, next } = await findTools(context, actor, query);
  return { items, next };
}

/** The same, with the number that match on all pages together. */
export async function findTools(
  context: Context,
  actor: Actor,
  query: unknown,
): Promise<Page<ToolView> & { total: number }> {
  authorize(actor, "see the catalog");
  const { cursor = "", limit, ...filter } = parseInput(toolQuery, query);
  const matching = (await context.snapshots.confirmed()).tools.filter(matcherOf(filter));
  const rows = matching
    .filter((tool) => sortKey(tool) > cursor)
    .sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1))
    .slice(0, limit + 1);

  const unaccepted = await readUnaccepted(context, rows);
  const page = toPage(rows, limit, {
    cursor: sortKey,
    item: (tool) => toView(tool, unaccepted.get(tool.id)),
  });
  return { ...page, total: matching.length };
}

export async function getTool(context: Context, actor: Actor, id: string): Promise<ToolDetail> {
  authorize(actor, "see the catalog");
  const tool = (await context.snapshots.confirmed()).tools.find((candidate) => candidate.id === id);
  if (!tool) throw notFound("tool");

  const unaccepted = (await readUnaccepted(context, [tool])).get(id);
  return {
    ...toView(tool, unaccepted),
    definition: tool.pinned?.definition ?? null,
    offeredDefinition: unaccepted?.definition ?? null,
  };
}

/** A hyphen sorts before every character of a name, and lets a prompt and a tool share one. */
const sortKey = (tool: CatalogTool) => `${tool.exposedName}--${tool.kind}`;

function matcherOf(filter: Omit<z.output<typeof toolQuery>, "limit">): (tool: CatalogTool) => boolean {
  const { source, status, q } = filter;
  const words = q?.toLowerCase().split(/\s+/) ?? [];
  const hasWords = (text: string) => words.every((word) => text.includes(word));
  return (tool) =>
    (source === undefined || source === tool.sourceId || source === tool.sourceName) &&
    (status ?? tool.state) === tool.state &&
    (["effect", "effectFrom", "kind", "planted"] as const).every(
      (field) => (filter[field] ?? tool[field]) === tool[field],
    ) &&
    (words.length === 0 || hasWords(searchText(tool)));
}

function searchText(tool: CatalogTool): string {
  return `${tool.exposedName} ${tool.name} ${descriptionOf(tool.pinned?.definition) ?? ""}`.toLowerCase();
}

function descriptionOf(definition: JsonObject | undefined): string | null {
  return typeof definition?.description === "string" ? definition.description : null;
}

async function readUnaccepted({ db }: Context, tools: CatalogTool[]): Promise<Map<string, Unaccepted>> {
  const ids = tools.filter((tool) => tool.state !== "active").map((tool) => tool.id);
  if (ids.length === 0) return new Map();

  const offered = { id: { in: ids } };
  const sources = await db.source.findMany({
    where: { tools: { some: offered } },
    include: { tools: { where: offered, omit: { definition: true } } },
  });
  const found = new Map<string, Unaccepted>();
  for (const source of sources) {
    for (const { id, kind, name, offeredDefinition, offeredPin, withheldReason } of source.tools) {
      if (!offeredDefinition) continue;
      const definition: JsonObject = parseStored(offeredDefinition);
      const classification = classify(source, { kind, name, definition });
      found.set(id, { definition, pin: offeredPin, classification, withheldReason });
    }
  }
  return found;
}

/** Given where nobody has said, and where the effect that would apply is a read that does not look like one. */
function suggestionFor(tool: CatalogTool, unaccepted: Unaccepted | undefined): Suggestion | null {
  const definition = unaccepted?.definition ?? tool.pinned?.definition;
  if (tool.kind !== "tool" || tool.state === "withheld" || !definition || isBuiltInTool(tool)) return null;

  const { effect, effectFrom } = unaccepted?.classification ?? tool;
  const suggestion = suggestEffect(tool.name, definition) ?? null;
  const isUnchecked = effectFrom === "annotations" || unaccepted !== undefined;
  // A database runs its reads in a read-only transaction, however they are described.
  const isEnforced = tool.sourceKind === "postgres" || tool.sourceKind === "mysql";
  const isDoubtful = isUnchecked && !isEnforced && effect === "read" && suggestion?.effect !== "read";
  return effectFrom === "default" || isDoubtful ? suggestion : null;
}

function misfitOf({ overlaid, state }: CatalogTool): string | null {
  const fault = state === "withheld" && overlaid?.faults.find(({ widens }) => !widens);
  return fault ? `Its overlay does not fit. ${describeFault(fault)}` : null;
}

function toView(tool: CatalogTool, unaccepted: Unaccepted | undefined): ToolView {
  return {
    id: tool.id,
    kind: tool.kind,
    name: tool.exposedName,
    listedName: tool.listedName,
    ownName: tool.name,
    sourceId: tool.sourceId,
    source: tool.sourceName,
    status: tool.state,
    description: descriptionOf(tool.pinned?.definition ?? unaccepted?.definition),
    effect: tool.effect,
    effectFrom: tool.effectFrom,
    suggestion: suggestionFor(tool, unaccepted),
    suggestedRecipients:
      tool.pinned && tool.zone !== "internal" && Object.keys(tool.argumentKinds).length === 0
        ? suggestRecipients(tool.name, tool.pinned.definition)
        : [],
    zone: tool.zone,
    content: tool.content,
    pin: tool.pinned?.pin ?? null,
    offeredPin: unaccepted?.pin ?? null,
    offeredEffect: unaccepted?.classification.effect ?? null,
    offeredZone: unaccepted?.classification.zone ?? null,
    offeredContent: unaccepted?.classification.content ?? null,
    withheldReason: unaccepted?.withheldReason ?? misfitOf(tool),
    planted: plantedView(tool, unaccepted?.definition),
  };
}
