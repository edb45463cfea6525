import { Whitelist } from "@/lib/agents/whitelist";
import { NO_PAUSES } from "@/lib/approvals/pause";
import { sourcesOf } from "@/lib/config/built-in-sources";
import type { LoadedConfig } from "@/lib/config/load";
import { type OffersBySource, offlineCatalog } from "@/lib/config/offline-catalog";
import { type GateAgent, indexByName, type Snapshot } from "@/lib/gate/snapshot";
import { MaskingPolicy } from "@/lib/masking/policy";
import { defaultMaskingSettings } from "@/lib/masking/settings";
import { noModels } from "@/lib/models/models";
import { Policy } from "@/lib/policy/policy";

/** What a new installation would decide from, with this file applied and these tools listed. An agent's id is its name. */
export async function offlineSnapshot(config: LoadedConfig, offers: OffersBySource): Promise<Snapshot> {
  const agents = config.agents.map(({ name, team = "", status, tools }): GateAgent => {
    const ofTeam = config.teams.find((declared) => declared.name === team)?.tools ?? [];
    return {
      id: name,
      name,
      team,
      status: status ?? "active",
      observeUntil: 0,
      tokenHash: null,
      waitSeconds: 0,
      whitelist: new Whitelist([...tools, ...ofTeam]),
    };
  });
  const { withheld: _, ...catalog } = await offlineCatalog(sourcesOf(config), offers);
  return {
    version: 0,
    limits: config.limits,
    policy: new Policy(1, config.rules),
    masking: new MaskingPolicy(config.masking ?? defaultMaskingSettings),
    maskingVersion: 0,
    models: noModels(),
    pauses: NO_PAUSES,
    captureWindows: new Map(),
    agents: new Map(agents.map((agent) => [agent.id, agent])),
    agentsByTokenHash: new Map(),
    connections: new Map(),
    sources: [],
    ...catalog,
    toolsByName: indexByName(catalog.tools),
  };
}
