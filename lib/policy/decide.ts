import type { AgentStatus, Effect, ToolState } from "@/lib/db/generated/enums";

/** Everything that a decision depends on, gathered beforehand. */
export interface Situation {
  agentStatus: AgentStatus;
  /** Undefined unless the tool exists and the agent's whitelist covers it. */
  grantedTool: { state: ToolState; effect: Effect } | undefined;
  argumentsFitSchema: boolean;
  /** An identical call was sent before, and nobody knows whether it happened. */
  followsUnknown: boolean;
}

export type DenialCode =
  "AGENT_PAUSED" | "AGENT_REVOKED" | "TOOL_NOT_GRANTED" | "TOOL_QUARANTINED" | "ARGUMENTS_INVALID";

export type HoldReason = "destructive" | "follows_unknown";

export type Decision =
  { verdict: "deny"; code: DenialCode } | { verdict: "hold"; reasons: HoldReason[] } | { verdict: "allow" };

/** Pure: the same situation always gets the same decision. The strictest verdict that applies wins. */
export function decide(situation: Situation): Decision {
  const code = reasonToDeny(situation);
  if (code) return { verdict: "deny", code };

  const reasons = reasonsToHold(situation);
  return reasons.length > 0 ? { verdict: "hold", reasons } : { verdict: "allow" };
}

function reasonToDeny({ agentStatus, grantedTool, argumentsFitSchema }: Situation): DenialCode | undefined {
  if (agentStatus !== "active") return agentStatus === "paused" ? "AGENT_PAUSED" : "AGENT_REVOKED";
  if (!grantedTool || grantedTool.state === "missing") return "TOOL_NOT_GRANTED";
  if (grantedTool.state !== "active") return "TOOL_QUARANTINED";
  return argumentsFitSchema ? undefined : "ARGUMENTS_INVALID";
}

function reasonsToHold({ grantedTool, followsUnknown }: Situation): HoldReason[] {
  const reasons: HoldReason[] = [];
  if (grantedTool?.effect === "destructive") reasons.push("destructive");
  if (followsUnknown) reasons.push("follows_unknown");
  return reasons;
}
