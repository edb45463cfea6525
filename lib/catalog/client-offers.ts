import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import type { ChangeEntry } from "@/lib/records/entry";
import { prefixOf } from "./names";

const KIND = "source.offered";
const MOST_SHOWN = 20;

interface NamedSource {
  id: string;
  name: string;
}

export interface OfferView {
  id: string;
  at: Date;
  /** Undefined if it has been removed. */
  agent: { id: string; name: string } | undefined;
  /** How many of its definitions were new or different. */
  count: number;
}

/** Records are indexed by tool, so these are filed under the pattern of all the source's tools. */
const allToolsOf = (source: NamedSource) => `${prefixOf(source.name)}*`;

export function offerEntry(source: NamedSource, agentId: string, count: number): ChangeEntry {
  return {
    kind: KIND,
    agentId,
    tool: allToolsOf(source),
    data: { sourceId: source.id, name: source.name, count },
  };
}

/** Who brought definitions to a client source, the latest first. */
export async function listOffers(context: Context, actor: Actor, source: NamedSource): Promise<OfferView[]> {
  authorize(actor, "see the catalog");
  const { agents } = await context.snapshots.confirmed();
  const records = await context.db.record.findMany({
    where: { kind: KIND, tool: allToolsOf(source) },
    orderBy: { id: "desc" },
    take: MOST_SHOWN,
  });
  return records.flatMap(({ id, at, agentId, data }) => {
    const { sourceId, count } = data as { sourceId: string; count: number };
    const agent = agents.get(agentId ?? "");
    // An earlier source may have had the same name.
    return sourceId === source.id
      ? { id: String(id), at, agent: agent && { id: agent.id, name: agent.name }, count }
      : [];
  });
}
