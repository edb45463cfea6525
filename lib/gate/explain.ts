import type { HoldReason } from "@/lib/approvals/reasons";
import { hasCodeArgument } from "@/lib/catalog/effect-varies";
import type { CatalogTool } from "@/lib/catalog/load";
import { concealArguments } from "@/lib/catalog/overlay/conceal";
import { GatehouseError } from "@/lib/core/errors";
import type { Effect, Zone } from "@/lib/db/generated/enums";
import type { Facts } from "@/lib/facts/facts";
import { holdingConcerns } from "@/lib/flow/concerns";
import type { JsonObject } from "@/lib/json/value";
import type { Decision } from "@/lib/policy/decide";
import type { Evaluation } from "@/lib/policy/evaluate";
import type { Verdict } from "@/lib/policy/rule";
import type { Ruling } from "@/lib/policy/ruling";
import type { FlowDetails } from "@/lib/records/entry";
import { type Judgement, judge } from "./judge";
import type { Lookups } from "./lookups";
import { answerWith, describeIssues } from "./messages";
import type { Snapshot } from "./snapshot";
import { Stopwatch } from "./stopwatch";

export interface SampleCall {
  /** By name. */
  agent: string;
  tool: string;
  arguments: JsonObject;
  subject?: string;
  claims?: JsonObject;
}

export interface RuleExplanation {
  name: string;
  shadow: boolean;
  matched: boolean;
  /** As a trace has it. */
  outcome: string;
  verdict?: Verdict;
  /** Why it could not be evaluated. It may quote the sample's arguments. */
  failure?: string;
  /** `spent` is before this call, which would take `amount`. */
  budget?: { amount: number; spent: number; limit: number; per: string };
}

export interface Explanation {
  verdict: Verdict;
  /** `default` is that of the call's effect, and `history` an identical call whose outcome is unknown. */
  settledBy:
    | "agent"
    | "pause"
    | "grant"
    | "pin"
    | "schema"
    | "pseudonym"
    | "flow"
    | "rule"
    | "default"
    | "history";
  /** The rules in force that gave the verdict. */
  decidingRules: string[];
  /** From what parsers found in the arguments, from the source's state, or from the tool's class in the catalog. */
  effect?: { value: Effect; from: "facts" | "source" | "tool" };
  zone?: { value: Zone; from: "rule" | "facts" | "tool" };
  /** The rows of flow control that it matches. */
  flow?: FlowDetails;
  /** Absent, as are `arguments`, for a call that was turned away before any rule saw it. */
  facts?: Facts;
  /** As they would run. */
  arguments?: JsonObject;
  /** The arguments that rules in force changed. */
  changed: string[];
  /** Every rule whose scope holds the call. */
  rules: RuleExplanation[];
  reasons: HoldReason[];
  /** The default holds that observe mode would skip. */
  observed: HoldReason[];
  shadowVerdict?: Verdict;
  /** A refusal or "pending" has a code and a message. `notices` come with the result, if the call runs. */
  told: { code?: string; message?: string; notices: string[] };
  policyVersion: number;
}

const SAMPLE_ID = "sample";

/**
 * Judges a sample call as the gate would at `lookups.now()`, and says why. Nothing is executed, recorded or spent.
 * For a draft, pass `{ ...snapshot, policy }`. The judgement comes too, for a caller that keeps budgets of its own.
 */
export async function explainCall(
  lookups: Lookups,
  snapshot: Snapshot,
  sample: SampleCall,
): Promise<{ explanation: Explanation; judgement: Judgement }> {
  const agent = [...snapshot.agents.values()].find(({ name }) => name === sample.agent);
  if (!agent) throw new GatehouseError("INVALID_REQUEST", "agent: there is no agent of this name");

  let reported: Effect | undefined;
  const effectOf: Lookups["effectOf"] = async (sourceId, call) => {
    reported = await lookups.effectOf(sourceId, call);
    return reported;
  };
  const { tool, subject, claims } = sample;
  const hasOwnRun = subject !== undefined || claims !== undefined;
  const judgement = await judge(
    { ...lookups, effectOf },
    snapshot,
    {
      id: SAMPLE_ID,
      entry: "test",
      agentId: agent.id,
      run: hasOwnRun ? { id: SAMPLE_ID, subject, claims } : { id: agent.id },
      kind: "tool",
      tool,
      arguments: sample.arguments,
      proposedAt: lookups.now(),
    },
    new Stopwatch(),
  );

  const { decision, examination } = judgement;
  const evaluations = examination?.evaluations ?? [];
  const rules = evaluations.map((each, position) => explainRule(each, decision.rulings[position] as Ruling));
  const decidingRules = rules
    .filter(({ shadow, verdict }) => !shadow && verdict === decision.verdict)
    .map(({ name }) => name);
  const isZonedByRule = evaluations.some(({ rule, matched }) => matched && rule.zone && !rule.shadow);
  const listed = snapshot.toolsByName.tool.get(tool);

  const explanation: Explanation = {
    verdict: decision.verdict,
    settledBy: stepThatSettled(decision, decidingRules),
    decidingRules,
    effect: listed && explainEffect(listed, examination?.tool, reported),
    zone: examination && {
      value: examination.tool.zone,
      from: examination.tool.zone === listed?.zone ? "tool" : isZonedByRule ? "rule" : "facts",
    },
    flow: judgement.details.flow,
    facts: examination?.facts,
    arguments: concealArguments(examination?.arguments, listed?.overlaid?.overlay),
    changed: [...new Set(evaluations.flatMap(({ rule, changed = [] }) => (rule.shadow ? [] : changed)))],
    rules,
    reasons: decision.reasons,
    observed: decision.observed,
    shadowVerdict: decision.shadowVerdict,
    told: toldOf(judgement),
    policyVersion: snapshot.policy.version,
  };
  return { explanation, judgement };
}

function stepThatSettled({ code, reasons }: Decision, decidingRules: string[]): Explanation["settledBy"] {
  if (code === "AGENT_PAUSED" || code === "AGENT_REVOKED") return "agent";
  if (code === "GATE_PAUSED" || code === "SOURCE_PAUSED") return "pause";
  if (code === "TOOL_NOT_GRANTED") return "grant";
  if (code === "TOOL_QUARANTINED") return "pin";
  if (code === "ARGUMENTS_INVALID") return "schema";
  if (code === "PSEUDONYM_UNKNOWN") return "pseudonym";
  if (code === "FLOW_DENIED") return "flow";
  if (decidingRules.length > 0) return "rule";
  if (reasons.some((reason) => reason in holdingConcerns)) return "flow";
  return reasons.includes("follows_unknown") ? "history" : "default";
}

function explainEffect(listed: CatalogTool, judged?: CatalogTool, reported?: Effect): Explanation["effect"] {
  if (reported) return { value: reported, from: "source" };
  if (!judged) return { value: listed.effect, from: "tool" };
  return {
    value: judged.effect,
    from: hasCodeArgument(judged) || judged.effect !== listed.effect ? "facts" : "tool",
  };
}

function explainRule(evaluation: Evaluation, { outcome, verdict }: Ruling): RuleExplanation {
  const { rule, matched, failure, answer, claim, spent = 0n } = evaluation;
  return {
    name: rule.name,
    shadow: rule.shadow === true,
    matched,
    outcome,
    verdict,
    failure: (answer && "failure" in answer ? answer.failure : failure)?.message,
    budget: claim &&
      rule.budget && {
        amount: fromMillionths(claim.amount),
        spent: fromMillionths(spent),
        limit: rule.budget.limit,
        per: rule.budget.per,
      },
  };
}

function fromMillionths(amount: bigint): number {
  return Number(amount) / 1e6;
}

function toldOf({ decision, issues, call }: Judgement): Explanation["told"] {
  const code = decision.verdict === "hold" ? "APPROVAL_PENDING" : decision.code;
  const { message } = answerWith("denied", code, decision.messages.join(" ") || describeIssues(issues));
  return { code, message, notices: call?.notices ?? [] };
}
