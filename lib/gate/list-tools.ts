import { type CatalogTool, shownOf } from "@/lib/catalog/load";
import { isClientTool } from "@/lib/connectors/client/settings";
import type { OfferKind } from "@/lib/connectors/connector";
import { withoutRoute } from "@/lib/connectors/http/route";
import type { JsonObject } from "@/lib/json/value";
import type { GateAgent, Snapshot } from "./snapshot";
import { builtInDefinitions } from "./wait-tool";

/** What an agent may have the gate run now. Listing protects nothing: each call is checked by itself. */
export function usableTools(snapshot: Snapshot, agent: GateAgent, kind: OfferKind): CatalogTool[] {
  return snapshot.tools.filter((tool) => tool.kind === kind && isUsable(tool, agent));
}

export function isUsable(tool: CatalogTool, agent: GateAgent): boolean {
  return tool.state === "active" && !isClientTool(tool) && agent.whitelist.covers(tool.exposedName);
}

/** The pinned definitions under their overlays, never a source's latest word, by the names that agents use. */
export function listDefinitions(snapshot: Snapshot, agent: GateAgent, kind: "tool" | "prompt"): JsonObject[] {
  const granted = usableTools(snapshot, agent, kind).map(
    (tool): JsonObject => ({
      ...withoutRoute(shownOf(tool)?.defused.definition ?? {}),
      name: tool.listedName,
    }),
  );
  return kind === "tool" ? [...granted, ...builtInDefinitions] : granted;
}
