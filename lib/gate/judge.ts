import type { Run } from "@/lib/agents/runs";
import { openKeyOf } from "@/lib/approvals/open";
import type { PinnedDefinition } from "@/lib/catalog/definition";
import type { CatalogTool } from "@/lib/catalog/load";
import type { OfferKind } from "@/lib/connectors/connector";
import { effectDependsOnState } from "@/lib/connectors/kinds";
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

/** What is looked up only for a call that is granted, pinned and valid. */
interface Findings {
  /** With the effect of this very call. */
  tool: CatalogTool;
  offer: PinnedDefinition;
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
  const named = snapshot.toolsByName[proposal.kind].get(proposal.tool);
  const granted = named && agent?.whitelist.covers(named.exposedName) ? named : undefined;
  stopwatch.lap("grant", granted ? "granted" : named ? "not granted" : "no such tool");

  const offer = granted?.state === "active" ? granted.pinned : undefined;
  if (granted) stopwatch.lap("pin", offer ? "pinned" : granted.state);

  const rules = await offer?.argumentRules();
  const issues = rules?.validate(proposal.arguments) ?? [];
  const summary = summarizeArguments(context.keys, proposal.arguments, rules?.declared);
  if (rules) stopwatch.lap("schema", issues.length === 0 ? "valid" : "invalid");

  let findings: Findings | undefined;
  if (granted && offer && issues.length === 0) {
    const tool = effectDependsOnState(granted.sourceKind)
      ? await withEffectOfCall(context, granted, offer, proposal, stopwatch)
      : granted;
    const history = isInternalRead(tool)
      ? NO_HISTORY
      : await readHistory(context, proposal, tool, offer, summary.digest);
    findings = { tool, offer, history };
  }

  const decision = decide({
    agentStatus: agent?.status ?? "revoked",
    grantedTool: findings?.tool ?? granted,
    argumentsFitSchema: findings !== undefined,
    followsUnknown: Boolean(findings?.history.unknownCallIds.length),
  });
  stopwatch.lap("decide", decision.verdict);

  const { verdict } = decision;
  const effect = (findings?.tool ?? named)?.effect;
  const details = { entry: proposal.entry, effect, pin: offer?.pin, verdict, arguments: summary };
  // A name that is not in the catalog is the agent's own text, and is not recorded.
  const identity = { traceId: proposal.id, agentId, runId: run.id, tool: named?.exposedName ?? null };
  if (decision.verdict === "deny") return { ...decision, identity, details, issues };
  if (!findings) throw new Error("A call was cleared without a pinned tool and valid arguments");

  const { tool, history } = findings;
  return {
    verdict: decision.verdict,
    reasons: decision.verdict === "hold" ? decision.reasons : [],
    argumentsDigest: summary.digest,
    history,
    call: {
      identity: { ...identity, tool: tool.exposedName },
      run,
      tool,
      offer: findings.offer,
      arguments: proposal.arguments,
      stopwatch,
      unrecorded: details,
      dispatched: false,
    },
  };
}

/** What a call would really do outranks what is said of its tool in general. */
async function withEffectOfCall(
  { sources }: Context,
  tool: CatalogTool,
  offer: PinnedDefinition,
  proposal: Proposal,
  stopwatch: Stopwatch,
): Promise<CatalogTool> {
  const effect = await sources.effectOf(tool.sourceId, {
    offer,
    arguments: proposal.arguments,
    content: tool.content,
  });
  if (!effect) return tool;
  stopwatch.lap("facts", effect);
  return { ...tool, effect };
}

function readHistory(
  { inFlight }: Context,
  { agentId, run }: Proposal,
  { exposedName: tool }: CatalogTool,
  { pin }: PinnedDefinition,
  argumentsDigest: string,
): Promise<History> {
  const openKey = openKeyOf({ runId: run.id, tool, pin, argumentsDigest });
  return inFlight.history.read({ openKey, agentId, tool, argumentsDigest });
}

/** The one kind of call that changes nothing and stays inside, and so needs no record before it runs. */
export function isInternalRead(tool: CatalogTool): boolean {
  return tool.effect === "read" && tool.zone === "internal";
}
