import type { Clock } from "@/lib/core/clock";
import type { Transaction } from "@/lib/db/client";
import type { Agent, Grant } from "@/lib/db/generated/client";
import { Whitelist } from "./whitelist";

export interface AgentWhitelist extends Agent {
  team: { name: string } | null;
  owner: { name: string; disabledAt: Date | null } | null;
  /** Its own grants and its team's. */
  whitelist: Whitelist;
}

/** Every agent. Given a clock, a grant stops covering its tools at the moment that it expires. */
export async function loadWhitelists(db: Transaction, clock?: Clock): Promise<AgentWhitelist[]> {
  const select = { agentId: true, teamId: true, pattern: true, expiresAt: true } as const;
  const byHolder = new Map<string | null, Pick<Grant, "pattern" | "expiresAt">[]>();
  for (const grant of await db.grant.findMany({ select })) {
    const holder = grant.agentId ?? grant.teamId;
    if (!byHolder.has(holder)) byHolder.set(holder, []);
    byHolder.get(holder)?.push(grant);
  }

  const agents = await db.agent.findMany({
    include: { team: { select: { name: true } }, owner: { select: { name: true, disabledAt: true } } },
  });
  return agents.map((agent) => {
    const grants = [...(byHolder.get(agent.id) ?? []), ...(byHolder.get(agent.teamId) ?? [])];
    return { ...agent, whitelist: new Whitelist(grants, clock) };
  });
}
