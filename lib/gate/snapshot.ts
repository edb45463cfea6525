import { loadWhitelists } from "@/lib/agents/load-whitelists";
import type { Whitelist } from "@/lib/agents/whitelist";
import { loadPauses, type Pauses } from "@/lib/approvals/pause";
import { type Connections, loadConnections } from "@/lib/auth/connections";
import type { LinkedSource } from "@/lib/catalog/link";
import { type CatalogTool, type Definitions, loadCatalog } from "@/lib/catalog/load";
import type { Overlays } from "@/lib/catalog/overlay/load";
import { firstHeld, tightensHolders } from "@/lib/catalog/planted";
import type { OfferKind } from "@/lib/connectors/connector";
import type { Context } from "@/lib/context";
import { type Limits, limitsSchema } from "@/lib/core/limits";
import type { Transaction } from "@/lib/db/client";
import type { CaptureWindow } from "@/lib/db/generated/client";
import type { AgentStatus } from "@/lib/db/generated/enums";
import { loadMasking } from "@/lib/masking/admin/store";
import type { MaskingPolicy } from "@/lib/masking/policy";
import { loadModels, type Models } from "@/lib/models/models";
import type { Policy } from "@/lib/policy/policy";
import { loadPolicy } from "@/lib/policy/store";

export interface GateAgent {
  id: string;
  name: string;
  /** Its team's name, or empty. */
  team: string;
  status: AgentStatus;
  /** It is in observe mode until this moment. */
  observeUntil: number;
  tokenHash: string | null;
  waitSeconds: number;
  /** For a personal agent, the name of the person whom it stands for. */
  person?: string;
  ownerId?: string;
  /** Its own grants and its team's. */
  whitelist: Whitelist;
  /** A tool that it holds, by exposed name, whose definition has planted instructions that nobody has dismissed. */
  plantedIn?: string;
}

/** Everything that the gate decides from, as it stood at one moment. It is never modified. */
export interface Snapshot {
  version: number;
  limits: Limits;
  policy: Policy;
  masking: MaskingPolicy;
  maskingVersion: number;
  models: Models;
  pauses: Pauses;
  /** By agent. Some may have ended. */
  captureWindows: Map<string, CaptureWindow>;
  agents: Map<string, GateAgent>;
  agentsByTokenHash: Map<string | null, GateAgent>;
  connections: Connections;
  sources: LinkedSource[];
  tools: CatalogTool[];
  /** Under both their exposed and their listed names. */
  toolsByName: Record<OfferKind, Map<string, CatalogTool>>;
  definitions: Definitions;
  overlays: Overlays;
}

/** Definitions and rules that `previous` has already parsed and compiled are reused. */
export function loadSnapshot(
  { db: database, keys, clock }: Pick<Context, "db" | "keys" | "clock">,
  previous?: Snapshot,
): Promise<Snapshot> {
  return database.$transaction(
    async (db) => {
      const { version, limits, sealedRootKey } = await db.installation.findFirstOrThrow();
      keys.confirm(sealedRootKey);
      const agents = await loadAgents(db, clock);
      const catalog = await loadCatalog(db, keys, previous);
      const planted = catalog.tools.filter(tightensHolders);
      for (const agent of agents) agent.plantedIn = firstHeld(planted, agent.whitelist);
      return {
        version,
        limits: limitsSchema.parse(limits),
        policy: await loadPolicy(db, keys, previous?.policy),
        ...(await loadMasking(db, keys, previous)),
        models: await loadModels(db, keys, previous?.models),
        pauses: await loadPauses(db),
        captureWindows: new Map((await db.captureWindow.findMany()).map((row) => [row.agentId, row])),
        agents: new Map(agents.map((agent) => [agent.id, agent])),
        agentsByTokenHash: new Map(agents.map((agent) => [agent.tokenHash, agent])),
        connections: await loadConnections(db, clock.now()),
        ...catalog,
        toolsByName: indexByName(catalog.tools),
      };
    },
    { isolationLevel: "RepeatableRead" },
  );
}

async function loadAgents(db: Transaction, clock: Context["clock"]): Promise<GateAgent[]> {
  const agents = await loadWhitelists(db, clock);
  return agents.map(
    ({
      id,
      name,
      status,
      tokenHash,
      waitSeconds,
      team,
      observeUntil,
      personal,
      owner,
      ownerId,
      whitelist,
    }) => {
      return {
        id,
        name,
        team: team?.name ?? "",
        // A replica that had not yet heard of the disabling may have held one more call.
        status: personal && owner?.disabledAt ? "revoked" : status,
        observeUntil: observeUntil?.getTime() ?? 0,
        tokenHash,
        waitSeconds,
        person: personal ? owner?.name : undefined,
        ownerId: ownerId ?? undefined,
        whitelist,
      };
    },
  );
}

export function indexByName(tools: CatalogTool[]): Snapshot["toolsByName"] {
  const index: Snapshot["toolsByName"] = { tool: new Map(), prompt: new Map(), resources: new Map() };
  for (const tool of tools) index[tool.kind].set(tool.exposedName, tool).set(tool.listedName, tool);
  return index;
}
