import { hash } from "node:crypto";
import type { Whitelist } from "@/lib/agents/whitelist";
import type { Context } from "@/lib/context";
import { systemActor } from "@/lib/core/actor";
import { GatehouseError } from "@/lib/core/errors";
import type { Run } from "@/lib/core/run";
import type { ToolState } from "@/lib/db/generated/enums";
import type { JsonObject } from "@/lib/json/value";
import { applyChange } from "@/lib/records/change";
import { createClientSource, listingOf } from "./client-sources";
import { CLAUDE_CODE } from "./coding/names";
import type { Listing } from "./listing";
import type { CatalogTool } from "./load";
import { exposedNameFor, sourceNameSchema } from "./names";
import type { PinnedOffer } from "./pin";
import { syncCatalog } from "./sync";

interface OfferingAgent {
  id: string;
  name: string;
  whitelist: Whitelist;
}

interface Offerer {
  agent: OfferingAgent;
  run: Run;
}

export interface ClientOffer {
  /** Left out for the agent's own source. */
  source?: string;
  /** MCP tool definitions. */
  definitions: JsonObject[];
  offeredBy: Offerer;
}

export interface OfferedTool {
  name: string;
  exposedName: string;
  /** Of the definition that was offered. A call that names it runs only while it is the accepted one. */
  pin: string;
  /** Of that very definition. */
  state: ToolState;
}

const LONGEST_STEM = 15;

/**
 * Brings the tools that a caller runs itself into the catalog. Nothing is written when all of them are known.
 * Tools that are left out stay as they are, since other callers may still have them.
 */
export async function offerClientTools(context: Context, offer: ClientOffer): Promise<OfferedTool[]> {
  const { offeredBy, definitions } = offer;
  const listing = listingOf(definitions);
  const source = offer.source ?? ownSourceName(context, offeredBy.agent.name);
  // Every coding agent depends on these, and a changed definition would put one in quarantine for all of them.
  if (source === CLAUDE_CODE) {
    throw new GatehouseError(
      "FORBIDDEN",
      `The tools of ${CLAUDE_CODE} are built in, so none can be offered to it.`,
    );
  }

  await addNews(context, offeredBy, source, permitted(context, offeredBy.agent, source, listing));
  return describe(context, source, listing);
}

/** The agent's name where that can be a source's, and otherwise its start and a digest of the whole. */
export function ownSourceName(context: Pick<Context, "snapshots">, agentName: string): string {
  const namesake = sourceNamed(context, agentName);
  const isFree = agentName !== CLAUDE_CODE && (!namesake || namesake.kind === "client");
  if (isFree && sourceNameSchema.safeParse(agentName).data === agentName) return agentName;

  const words = agentName.slice(0, LONGEST_STEM).match(/[A-Za-z0-9]+/g) ?? ["app"];
  return `${words.join("-")}-${hash("sha256", agentName, "hex").slice(0, 8)}`;
}

/** Tools that the agent is not granted are left out, so that taking one grant away does not stop its other tools. */
function permitted(context: Context, agent: OfferingAgent, name: string, listing: Listing): Listing {
  if (name === ownSourceName(context, agent.name)) return listing;

  const isClient = sourceNamed(context, name)?.kind === "client";
  const granted = describe(context, name, listing).filter(({ exposedName }) =>
    agent.whitelist.covers(exposedName),
  );
  if (!isClient || granted.length === 0) {
    throw new GatehouseError(
      "FORBIDDEN",
      "An agent may offer tools only to its own source, or to a client source whose tools it is granted.",
    );
  }
  const names = new Set(granted.map((tool) => tool.name));
  const offers = [...listing.offers.values()].filter((offer) => names.has(offer.name));
  return offers.length === listing.offers.size
    ? listing
    : listingOf(offers.map(({ definition }) => definition));
}

async function addNews(
  context: Context,
  { agent, run }: Offerer,
  name: string,
  listing: Listing,
): Promise<void> {
  const known = toolsOf(context, name);
  const news = [...listing.offers.values()].filter((offer) => !isKnown(known.get(offer.name), offer));
  if (news.length === 0) return;

  const { toolsPerSource } = context.limits;
  if (known.size + news.filter((offer) => !known.has(offer.name)).length > toolsPerSource) {
    throw new GatehouseError(
      "INVALID_REQUEST",
      `A source may have at most ${toolsPerSource} tools (limit toolsPerSource).`,
    );
  }

  if (!sourceNamed(context, name))
    await applyChange(context, systemActor, (change) => createClientSource(change, name));
  const source = sourceNamed(context, name);
  // A run token may be in the hands of an end user, who must not decide what a tool is.
  const offering = { agentId: agent.id, needsReview: run.id !== agent.id };
  if (source?.kind === "client") await syncCatalog(context, source, listing, offering);
  // Another process may have heard of them first.
  await context.snapshots.refresh();
}

function isKnown(tool: CatalogTool | undefined, { pin }: PinnedOffer): boolean {
  return tool !== undefined && (tool.pinned?.pin === pin || tool.offeredPin === pin);
}

function describe(context: Context, source: string, listing: Listing): OfferedTool[] {
  const known = toolsOf(context, source);
  return [...listing.offers.values()].map(({ name, pin }) => {
    const tool = known.get(name);
    const exposedName = tool?.exposedName ?? exposedNameFor(source, name, () => false);
    return { name, exposedName, pin, state: tool ? stateOfVersion(tool, pin) : "missing" };
  });
}

/** Old and new versions of an application run side by side, so the accepted one works while the other awaits review. */
export function stateOfVersion(tool: CatalogTool, pin: string): ToolState {
  if (tool.state === "missing") return "missing";
  if (tool.pinned?.pin === pin) return "active";
  return tool.offeredPin === pin ? tool.state : "quarantined";
}

function sourceNamed({ snapshots }: Pick<Context, "snapshots">, name: string) {
  return snapshots.latest.sources.find((source) => source.name === name);
}

function toolsOf({ snapshots }: Context, source: string): Map<string, CatalogTool> {
  const tools = snapshots.latest.tools.filter(({ sourceName }) => sourceName === source);
  return new Map(tools.map((tool) => [tool.name, tool]));
}
