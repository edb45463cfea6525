import { Whitelist } from "@/lib/agents/whitelist";
import type { LinkedSource } from "@/lib/catalog/link";
import { type CatalogTool, type Definitions, loadCatalog } from "@/lib/catalog/load";
import type { OfferKind } from "@/lib/connectors/connector";
import { type Limits, limitsSchema } from "@/lib/core/limits";
import type { Database, Transaction } from "@/lib/db/client";
import type { AgentStatus } from "@/lib/db/generated/enums";

export interface GateAgent {
  id: string;
  name: string;
  status: AgentStatus;
  tokenHash: string | null;
  waitSeconds: number;
  /** Its own grants and its team's. */
  whitelist: Whitelist;
}

/** Everything that the gate decides from, as it stood at one moment. It is never modified. */
export interface Snapshot {
  version: number;
  limits: Limits;
  agents: Map<string, GateAgent>;
  agentsByTokenHash: Map<string | null, GateAgent>;
  sources: LinkedSource[];
  tools: CatalogTool[];
  /** Under both their exposed and their listed names. */
  toolsByName: Record<OfferKind, Map<string, CatalogTool>>;
  definitions: Definitions;
}

/** Definitions that `previous` has already parsed and compiled are reused. */
export function loadSnapshot(database: Database, previous?: Snapshot): Promise<Snapshot> {
  return database.$transaction(
    async (db) => {
      const { version, limits } = await db.installation.findFirstOrThrow();
      const agents = await loadAgents(db);
      const catalog = await loadCatalog(db, previous?.definitions);
      return {
        version,
        limits: limitsSchema.parse(limits),
        agents: new Map(agents.map((agent) => [agent.id, agent])),
        agentsByTokenHash: new Map(agents.map((agent) => [agent.tokenHash, agent])),
        ...catalog,
        toolsByName: indexByName(catalog.tools),
      };
    },
    { isolationLevel: "RepeatableRead" },
  );
}

async function loadAgents(db: Transaction): Promise<GateAgent[]> {
  const patterns = new Map<string | null, string[]>();
  for (const grant of await db.grant.findMany({ select: { agentId: true, teamId: true, pattern: true } })) {
    const holder = grant.agentId ?? grant.teamId;
    if (!patterns.has(holder)) patterns.set(holder, []);
    patterns.get(holder)?.push(grant.pattern);
  }

  const agents = await db.agent.findMany();
  return agents.map(({ id, name, status, tokenHash, waitSeconds, teamId }) => {
    const whitelist = new Whitelist([...(patterns.get(id) ?? []), ...(patterns.get(teamId) ?? [])]);
    return { id, name, status, tokenHash, waitSeconds, whitelist };
  });
}

function indexByName(tools: CatalogTool[]): Snapshot["toolsByName"] {
  const index: Snapshot["toolsByName"] = { tool: new Map(), prompt: new Map(), resources: new Map() };
  for (const tool of tools) index[tool.kind].set(tool.exposedName, tool).set(tool.listedName, tool);
  return index;
}
