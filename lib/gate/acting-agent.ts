import { Whitelist } from "@/lib/agents/whitelist";
import { NO_AGENT } from "@/lib/core/no-agent";
import type { Run } from "@/lib/core/run";
import type { GateAgent, Snapshot } from "./snapshot";

/** The agent whose grants and rules a call is judged by. A trial as no agent holds every tool, and has no token. */
export function actingAgent(snapshot: Snapshot, agentId: string, run: Run): GateAgent | undefined {
  if (agentId !== NO_AGENT.id || !run.triedBy) return snapshot.agents.get(agentId);
  return {
    ...NO_AGENT,
    team: "",
    status: "active",
    observeUntil: 0,
    tokenHash: null,
    waitSeconds: 0,
    whitelist: new Whitelist(["*"]),
  };
}
