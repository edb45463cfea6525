import { CLAUDE_CODE_TOOLS } from "@/lib/catalog/coding/names";
import type { Context } from "@/lib/context";
import type { GateAgent, Snapshot } from "@/lib/gate/snapshot";
import { codingListsFor } from "@/lib/policy/coding/hardening";
import type { Profile } from "./profile";

const NO_LISTS = { allowedDomains: [], credentialFiles: [], protectedSettings: [] };

/** An agent that may not use Claude Code's tools learns nothing of their policy. */
export function profileOf({ policy }: Snapshot, agent: GateAgent): Profile {
  const granted = agent.whitelist.wildcardFor(CLAUDE_CODE_TOOLS) !== undefined;
  const lists = granted ? codingListsFor(policy, agent) : NO_LISTS;
  return { agent: agent.name, granted, waitSeconds: agent.waitSeconds, ...lists };
}

/** For the console, once the person has been allowed to see the agent. Undefined unless it is a coding agent. */
export function codingProfileOf({ snapshots: { latest } }: Context, agentId: string): Profile | undefined {
  const agent = latest.agents.get(agentId);
  const profile = agent && profileOf(latest, agent);
  return profile?.granted ? profile : undefined;
}
