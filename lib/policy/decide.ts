import type { PauseCode } from "@/lib/approvals/pause";
import type { HoldReason } from "@/lib/approvals/reasons";
import type { AgentStatus, Effect, ToolState } from "@/lib/db/generated/enums";
import { type Concern, denies, holds } from "@/lib/flow/concerns";
import { isBuiltIn, replacedBy } from "./coding/rules";
import type { Evaluation } from "./evaluate";
import { type Rule, type Verdict, verdicts } from "./rule";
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
  /** It would write a pseudonym that its run never received. */
  hasUnknownPseudonym?: boolean;
  /** The rows of the defaults table that it matches, beyond that of its effect. */
  concerns?: Concern[];
  evaluations: Evaluation[];
}

export type DenialCode =
  | "AGENT_PAUSED"
  | "AGENT_REVOKED"
  | PauseCode
  | "TOOL_NOT_GRANTED"
  | "TOOL_QUARANTINED"
  | "ARGUMENTS_INVALID"
  | "PSEUDONYM_UNKNOWN"
  | "FLOW_DENIED"
  | "POLICY_DENIED";

export interface Decision {
  verdict: Verdict;
  /** Set exactly when the verdict is `deny`. */
  code?: DenialCode;
  reasons: HoldReason[];
  /** The default holds that observe mode did not make. */
  observed: HoldReason[];
  /** The concerns that yielded to a rule. */
  overridden: Concern[];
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
  const all = situation.evaluations.map(rulingOf);
  const rulings = withReplacements(all, ({ shadow }) => !shadow);
  const code = reasonToDeny(situation);
  if (code) return { ...refusal(code), messages: [], rulings, spends: [] };

  const inForce = rulings.filter(({ rule }) => !rule.shadow);
  const weighed = weigh(situation, inForce);
  const { verdict } = weighed;
  const withShadows =
    inForce.length < rulings.length
      ? weigh(
          situation,
          withReplacements(all, () => true),
        ).verdict
      : verdict;
  const isHeard = (ruling: Ruling) => ruling.verdict === verdict || (verdict !== "deny" && ruling.actsOnCall);

  return {
    verdict,
    code: weighed.code,
    reasons: weighed.reasons,
    observed: weighed.observed,
    overridden: weighed.overridden,
    messages: [...new Set(inForce.filter(isHeard).flatMap(({ message }) => message ?? []))],
    rulings,
    shadowVerdict: withShadows === verdict ? undefined : withShadows,
    spends:
      verdict === "deny" ? [] : situation.evaluations.flatMap((evaluation) => spendOf(evaluation) ?? []),
  };
}

/** A built-in rule has no say where a rule that replaces it matches. */
function withReplacements(rulings: Ruling[], counts: (rule: Rule) => boolean): Ruling[] {
  if (!rulings.some(({ rule, verdict }) => verdict && isBuiltIn(rule))) return rulings;
  const replaced = new Set<string>(
    rulings.flatMap(({ rule, replacesDefault }) => (replacesDefault && counts(rule) ? replacedBy(rule) : [])),
  );
  return rulings.map((ruling) => {
    const { rule, replacesDefault } = ruling;
    return replacesDefault && replaced.has(rule.name) ? { rule, outcome: "replaced" } : ruling;
  });
}

/** No rule can lift these. */
function reasonToDeny(situation: Situation): DenialCode | undefined {
  const { agentStatus, pause, grantedTool, argumentsFitSchema } = situation;
  if (agentStatus !== "active") return agentStatus === "paused" ? "AGENT_PAUSED" : "AGENT_REVOKED";
  if (pause) return pause;
  if (!grantedTool || grantedTool.state === "missing") return "TOOL_NOT_GRANTED";
  if (grantedTool.state !== "active") return "TOOL_QUARANTINED";
  if (!argumentsFitSchema) return "ARGUMENTS_INVALID";
  return situation.hasUnknownPseudonym ? "PSEUDONYM_UNKNOWN" : undefined;
}

type Weighed = Pick<Decision, "verdict" | "code" | "reasons" | "observed" | "overridden">;

function refusal(code: DenialCode, overridden: Concern[] = []): Weighed {
  return { verdict: "deny", code, reasons: [], observed: [], overridden };
}

function strictestOf(rulings: Ruling[]): Verdict | undefined {
  return verdicts.find((verdict) => rulings.some((ruling) => ruling.verdict === verdict));
}

function weigh(situation: Situation, rulings: Ruling[]): Weighed {
  if (strictestOf(rulings) === "deny") return refusal("POLICY_DENIED");

  const { concerns = [] } = situation;
  const yields = (concern: Concern) =>
    rulings.some(({ rule, replacesDefault }) => replacesDefault && rule.overrides?.includes(concern));
  const overridden = concerns.filter(yields);
  const standing = concerns.filter((concern) => !overridden.includes(concern));
  if (standing.some(denies)) return refusal("FLOW_DENIED", overridden);

  const effect = situation.grantedTool?.effect;
  const isHeldByDefault = effect === "destructive" && !rulings.some((ruling) => ruling.replacesDefault);
  const defaults: HoldReason[] = standing.filter(holds);
  if (isHeldByDefault) defaults.unshift("destructive");

  const byRules: HoldReason[] = [];
  for (const { rule, verdict } of rulings) {
    if (verdict === "hold") (isBuiltIn(rule) ? defaults : byRules).push(`rule:${rule.name}`);
  }

  const reasons = situation.observing ? byRules : [...defaults, ...byRules];
  if (situation.followsUnknown && effect !== "read") reasons.push("follows_unknown");

  const verdict =
    reasons.length > 0
      ? "hold"
      : (strictestOf(rulings.filter((ruling) => ruling.verdict !== "hold")) ?? "allow");
  return { verdict, reasons, overridden, observed: situation.observing ? defaults : [] };
}
