import type { PauseCode } from "@/lib/approvals/pause";
import type { HoldReason } from "@/lib/approvals/reasons";
import type { AgentStatus, Effect, ToolState } from "@/lib/db/generated/enums";
import type { Evaluation } from "./evaluate";
import { type Verdict, verdicts } from "./rule";
import { type Ruling, rulingOf, type Spend, spendOf } from "./ruling";

/** Everything that a decision depends on, gathered beforehand. */
export interface Situation {
  agentStatus: AgentStatus;
  /** Everything is paused, or the granted tool's source is. */
  pause?: PauseCode;
  /** The agent is in observe mode. */
  observing: boolean;
  /** Undefined unless the tool exists and the agent's whitelist covers it. `effect` is this call's. */
  grantedTool: { state: ToolState; effect: Effect } | undefined;
  argumentsFitSchema: boolean;
  /** An identical call was sent before, and nobody knows whether it happened. */
  followsUnknown: boolean;
  evaluations: Evaluation[];
}

export type DenialCode =
  | "AGENT_PAUSED"
  | "AGENT_REVOKED"
  | PauseCode
  | "TOOL_NOT_GRANTED"
  | "TOOL_QUARANTINED"
  | "ARGUMENTS_INVALID"
  | "POLICY_DENIED";

export interface Decision {
  verdict: Verdict;
  /** Set exactly when the verdict is `deny`. */
  code?: DenialCode;
  reasons: HoldReason[];
  /** The default holds that observe mode did not make. */
  observed: HoldReason[];
  /** The public messages of the rules that had their way. */
  messages: string[];
  rulings: Ruling[];
  /** What the verdict would have been with the shadow rules in force, if that differs. */
  shadowVerdict?: Verdict;
  /** To be committed before the call runs. */
  spends: Spend[];
}

/** Pure: the same situation always gets the same decision. The strictest verdict that applies wins. */
export function decide(situation: Situation): Decision {
  const rulings = situation.evaluations.map(rulingOf);
  const code = reasonToDeny(situation);
  if (code) return { verdict: "deny", code, reasons: [], observed: [], messages: [], rulings, spends: [] };

  const inForce = rulings.filter(({ rule }) => !rule.shadow);
  const { verdict, reasons, observed } = weigh(situation, inForce);
  const withShadows = inForce.length < rulings.length ? weigh(situation, rulings).verdict : verdict;
  const isHeard = (ruling: Ruling) => ruling.verdict === verdict || (verdict !== "deny" && ruling.actsOnCall);

  return {
    verdict,
    code: verdict === "deny" ? "POLICY_DENIED" : undefined,
    reasons,
    observed,
    messages: [...new Set(inForce.filter(isHeard).flatMap(({ message }) => message ?? []))],
    rulings,
    shadowVerdict: withShadows === verdict ? undefined : withShadows,
    spends:
      verdict === "deny" ? [] : situation.evaluations.flatMap((evaluation) => spendOf(evaluation) ?? []),
  };
}

/** No rule can lift these. */
function reasonToDeny({
  agentStatus,
  pause,
  grantedTool,
  argumentsFitSchema,
}: Situation): DenialCode | undefined {
  if (agentStatus !== "active") return agentStatus === "paused" ? "AGENT_PAUSED" : "AGENT_REVOKED";
  if (pause) return pause;
  if (!grantedTool || grantedTool.state === "missing") return "TOOL_NOT_GRANTED";
  if (grantedTool.state !== "active") return "TOOL_QUARANTINED";
  return argumentsFitSchema ? undefined : "ARGUMENTS_INVALID";
}

function weigh(situation: Situation, rulings: Ruling[]): Pick<Decision, "verdict" | "reasons" | "observed"> {
  const strictest = verdicts.find((verdict) => rulings.some((ruling) => ruling.verdict === verdict));
  if (strictest === "deny") return { verdict: "deny", reasons: [], observed: [] };

  const effect = situation.grantedTool?.effect;
  const isHeldByDefault = effect === "destructive" && !rulings.some((ruling) => ruling.replacesDefault);
  const defaults: HoldReason[] = isHeldByDefault ? ["destructive"] : [];

  const reasons: HoldReason[] = situation.observing ? [] : [...defaults];
  for (const { rule, verdict } of rulings) if (verdict === "hold") reasons.push(`rule:${rule.name}`);
  if (situation.followsUnknown && effect !== "read") reasons.push("follows_unknown");

  const verdict = reasons.length > 0 ? "hold" : (strictest ?? "allow");
  return { verdict, reasons, observed: situation.observing ? defaults : [] };
}
