import type { OfferKind } from "@/lib/connectors/connector";
import type { ToolState } from "@/lib/db/generated/enums";
import { offerKey, type PinnedOffer } from "./pin";

export interface KnownTool {
  id: string;
  kind: OfferKind;
  name: string;
  exposedName: string;
  state: ToolState;
  pin: string | null;
  offeredPin: string | null;
}

export type Difference =
  | { kind: "appeared"; offer: PinnedOffer }
  | { kind: "changed"; offer: PinnedOffer; tool: KnownTool }
  /** The source offers the accepted definition again. */
  | { kind: "restored"; tool: KnownTool }
  | { kind: "vanished"; tool: KnownTool };

/** How a source's offers differ from what the catalog has seen. A definition that was already seen is no news. */
export function findDifferences(known: KnownTool[], offers: Map<string, PinnedOffer>): Difference[] {
  const differences: Difference[] = [];

  for (const tool of known) {
    const offer = offers.get(offerKey(tool));
    if (!offer) {
      if (tool.state !== "missing") differences.push({ kind: "vanished", tool });
    } else if (offer.pin === tool.pin) {
      if (tool.state !== "active") differences.push({ kind: "restored", tool });
    } else if (offer.pin !== tool.offeredPin) {
      differences.push({ kind: "changed", offer, tool });
    }
  }

  const knownKeys = new Set(known.map(offerKey));
  for (const [key, offer] of offers) {
    if (!knownKeys.has(key)) differences.push({ kind: "appeared", offer });
  }
  return differences;
}
