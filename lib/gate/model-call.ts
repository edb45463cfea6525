import { pauseOver } from "@/lib/approvals/pause";
import type { Context } from "@/lib/context";
import { GatehouseError } from "@/lib/core/errors";
import { type ModelAccess, modelAccessOf } from "@/lib/models/models";
import type { Provider } from "@/lib/models/providers";
import { type Decision, decide } from "@/lib/policy/decide";
import { type ModelRequestFacts, ModelRules, type Reservation } from "@/lib/policy/model-rules";
import type { CallDetails } from "@/lib/records/entry";
import type { Caller } from "./authenticate";
import { decisionDetails, policyNotices } from "./decision-details";
import { answerWith } from "./messages";

export interface ModelCallRequest {
  /** The provider's name, from the URL. */
  provider: string;
  model: string;
  /** Called only if a rule covers the call. */
  facts(): ModelRequestFacts;
}

export interface AdmittedModelCall {
  admitted: true;
  provider: Provider;
  access: ModelAccess;
  /** For the call's record: the verdict, the policy's version and each rule's outcome. */
  details: CallDetails;
  /** The messages of the rules that warned. */
  notices: string[];
  /** What it has taken from budgets. Settle it once, however the call ends. */
  reservation?: Reservation;
}

export interface RefusedModelCall {
  admitted: false;
  code: string;
  message: string;
  httpStatus: 403 | 429;
  details: CallDetails;
}

export type ModelAdmission = AdmittedModelCall | RefusedModelCall;

/** A call is judged again only when others have just used up a budget, which the next judgement sees. */
const MAX_JUDGEMENTS = 5;

const NO_NOTICES: string[] = [];

/**
 * Decides whether a call may go to its provider, and takes what it may spend from its budgets. The caller records
 * the outcome. Unless a budget covers the call, this makes no query and returns no promise.
 */
export function admitModelCall(
  context: Context,
  caller: Caller,
  request: ModelCallRequest,
): ModelAdmission | Promise<ModelAdmission> {
  // Reading the request may have taken long enough for the caller's snapshot to be out of date.
  const snapshot = context.snapshots.confirmed();
  if (snapshot instanceof Promise)
    return snapshot.then((later) => admitBy(context, { ...caller, snapshot: later }, request));
  return admitBy(context, snapshot === caller.snapshot ? caller : { ...caller, snapshot }, request);
}

/** The refusal that no rule can lift, if there is one. It lets the proxy skip reading a prompt that will go nowhere. */
export function refuseModelCall(
  { snapshot, agent }: Pick<Caller, "snapshot" | "agent">,
  { provider, model }: Omit<ModelCallRequest, "facts">,
): RefusedModelCall | undefined {
  const { models, agents, pauses } = snapshot;
  const status = agents.get(agent.id)?.status;
  if (status !== "active") return refusal(status === "paused" ? "AGENT_PAUSED" : "AGENT_REVOKED");
  const pause = pauseOver(pauses, undefined);
  if (pause) return refusal(pause);
  const isGranted =
    models.providers.has(provider) &&
    modelAccessOf(models, agent.id).whitelist.covers(`${provider}/${model}`);
  return isGranted ? undefined : refusal("MODEL_NOT_GRANTED");
}

function admitBy(
  context: Context,
  caller: Caller,
  request: ModelCallRequest,
): ModelAdmission | Promise<ModelAdmission> {
  const refused = refuseModelCall(caller, request);
  if (refused) return refused;

  const { snapshot, run } = caller;
  const { models, policy } = snapshot;
  const agent = snapshot.agents.get(caller.agent.id) ?? caller.agent;
  const admitted: AdmittedModelCall = {
    admitted: true,
    provider: models.providers.get(request.provider) as Provider,
    access: modelAccessOf(models, agent.id),
    details: { verdict: "allow", policyVersion: policy.version },
    notices: NO_NOTICES,
  };
  const covering = policy.rulesForModel(request.provider, request.model, agent);
  if (covering.length === 0) return admitted;

  const call = { ...request, agent, run, facts: request.facts(), now: context.clock.now() };
  const rules = new ModelRules(policy, covering, call);
  const conclude = ({ decision, reservation }: Decided): ModelAdmission => {
    const details = decisionDetails(policy, decision);
    if (decision.verdict !== "deny")
      return { ...admitted, details, notices: policyNotices(decision), reservation };
    return refusal(
      isOverBudget(decision) ? "BUDGET_EXCEEDED" : "POLICY_DENIED",
      details,
      decision.messages.join(" "),
    );
  };
  return rules.hasBudgets
    ? decideAndReserve(context, rules).then(conclude)
    : conclude({ decision: decideModelCall(rules) });
}

interface Decided {
  decision: Decision;
  reservation?: Reservation;
}

async function decideAndReserve(context: Context, rules: ModelRules): Promise<Decided> {
  for (let attempt = 0; attempt < MAX_JUDGEMENTS; attempt++) {
    await rules.readSpent(context);
    const decision = decideModelCall(rules);
    if (decision.spends.length === 0) return { decision };
    const reservation = await rules.reserve(context, decision.spends);
    if (reservation) return { decision, reservation };
  }
  throw new GatehouseError("GATE_UNAVAILABLE", "The gate could not decide this call. Try again.");
}

/** A model call changes nothing, so as for a read only rules can object. */
export function decideModelCall({ evaluations }: ModelRules): Decision {
  return decide({
    agentStatus: "active",
    observing: false,
    grantedTool: { state: "active", effect: "read" },
    argumentsFitSchema: true,
    followsUnknown: false,
    evaluations,
  });
}

/** Only budgets stand in its way, so waiting will help. */
function isOverBudget({ rulings }: Decision): boolean {
  return rulings.every(
    ({ rule, verdict, outcome }) => rule.shadow || verdict !== "deny" || outcome.includes("over budget"),
  );
}

function refusal(
  code: string,
  details: CallDetails = { verdict: "deny" },
  detail?: string,
): RefusedModelCall {
  const { message = "" } = answerWith("denied", code, detail);
  return {
    admitted: false,
    code,
    message,
    httpStatus: code === "BUDGET_EXCEEDED" ? 429 : 403,
    details: { ...details, code },
  };
}
