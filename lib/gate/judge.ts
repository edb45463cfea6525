import type { Run } from "@/lib/agents/runs";
import { openKeyOf } from "@/lib/approvals/open";
import type { CatalogTool } from "@/lib/catalog/load";
import type { OfferKind } from "@/lib/connectors/connector";
import type { Context } from "@/lib/context";
import type { JsonObject } from "@/lib/json/value";
import { type DenialCode, decide, type HoldReason } from "@/lib/policy/decide";
import type { CallDetails, CallIdentity } from "@/lib/records/entry";
import type { ArgumentIssue } from "@/lib/schemas/compile";
import type { AdmittedCall } from "./call";
import type { History } from "./history";
import type { Snapshot } from "./snapshot";
import type { Stopwatch } from "./stopwatch";
import { summarizeArguments } from "./summaries";

export interface Proposal {
  id: string;
  entry: string;
  agentId: string;
  run: Run;
  kind: OfferKind;
  tool: string;
  arguments: JsonObject;
}

export interface Denial {
  verdict: "deny";
  code: DenialCode;
  identity: CallIdentity;
  details: CallDetails;
  issues: ArgumentIssue[];
}

export interface Clearance {
  verdict: "allow" | "hold";
  reasons: HoldReason[];
  call: AdmittedCall;
  argumentsDigest: string;
  history: History;
}

const NO_HISTORY: History = { heldCallId: null, unknownCallIds: [] };

/** Gathers what `decide` needs, and calls it. Changes nothing, so a held call can be judged again. */
export async function judge(
  context: Context,
  snapshot: Snapshot,
  proposal: Proposal,
  stopwatch: Stopwatch,
): Promise<Denial | Clearance> {
  const { agentId, run } = proposal;
  const agent = snapshot.agents.get(agentId);
  const tool = snapshot.toolsByName[proposal.kind].get(proposal.tool);
  const grantedTool = tool && agent?.whitelist.covers(tool.exposedName) ? tool : undefined;
  stopwatch.lap("grant", grantedTool ? "granted" : tool ? "not granted" : "no such tool");

  const offer = grantedTool?.state === "active" ? grantedTool.pinned : undefined;
  if (grantedTool) stopwatch.lap("pin", offer ? "pinned" : grantedTool.state);

  const rules = await offer?.argumentRules();
  const issues = rules?.validate(proposal.arguments) ?? [];
  if (rules) stopwatch.lap("schema", issues.length === 0 ? "valid" : "invalid");

  const summary = summarizeArguments(context.keys, proposal.arguments, rules?.declared);
  const argumentsDigest = summary.digest;
  let history = NO_HISTORY;
  if (tool && offer && issues.length === 0 && !isInternalRead(tool)) {
    const openKey = openKeyOf({ runId: run.id, tool: tool.exposedName, pin: offer.pin, argumentsDigest });
    history = await context.inFlight.history.read({
      openKey,
      agentId,
      tool: tool.exposedName,
      argumentsDigest,
    });
  }

  const decision = decide({
    agentStatus: agent?.status ?? "revoked",
    grantedTool,
    argumentsFitSchema: rules !== undefined && issues.length === 0,
    followsUnknown: history.unknownCallIds.length > 0,
  });
  stopwatch.lap("decide", decision.verdict);

  const { verdict } = decision;
  const details = {
    entry: proposal.entry,
    effect: tool?.effect,
    pin: offer?.pin,
    verdict,
    arguments: summary,
  };
  // A name that is not in the catalog is the agent's own text, and is not recorded.
  const identity = { traceId: proposal.id, agentId, runId: run.id, tool: tool?.exposedName ?? null };
  if (decision.verdict === "deny") return { ...decision, identity, details, issues };
  if (!tool || !offer) throw new Error("A call was cleared without a pinned tool");

  return {
    verdict: decision.verdict,
    reasons: decision.verdict === "hold" ? decision.reasons : [],
    argumentsDigest,
    history,
    call: {
      identity: { ...identity, tool: tool.exposedName },
      run,
      tool,
      offer,
      arguments: proposal.arguments,
      stopwatch,
      unrecorded: details,
      dispatched: false,
    },
  };
}

/** The one kind of call that changes nothing and stays inside, and so needs no record before it runs. */
export function isInternalRead(tool: CatalogTool): boolean {
  return tool.effect === "read" && tool.zone === "internal";
}

/** What the next record of a call has to hold. Nothing is handed out twice. */
export function takeDetails(call: AdmittedCall): CallDetails {
  const details = { ...call.unrecorded, steps: call.stopwatch.take() };
  call.unrecorded = {};
  return details;
}
