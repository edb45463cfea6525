import type { Run } from "@/lib/agents/runs";
import { openKeyOf } from "@/lib/approvals/open";
import { pauseOver } from "@/lib/approvals/pause";
import type { CatalogTool } from "@/lib/catalog/load";
import type { OfferKind } from "@/lib/connectors/connector";
import type { JsonObject } from "@/lib/json/value";
import { type Decision, decide } from "@/lib/policy/decide";
import type { CallDetails, CallIdentity } from "@/lib/records/entry";
import type { ArgumentIssue } from "@/lib/schemas/compile";
import { actingAgent } from "./acting-agent";
import type { AdmittedCall } from "./call";
import { decisionDetails, noticesFor } from "./decision-details";
import { type Examination, examine } from "./examine";
import type { History } from "./history";
import type { Lookups } from "./lookups";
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
  /** As the agent sent them. */
  arguments: JsonObject;
  proposedAt: number;
}

export interface Judgement {
  decision: Decision;
  identity: CallIdentity;
  /** For the call's first record. */
  details: CallDetails;
  issues: ArgumentIssue[];
  /** Of the arguments as the agent sent them, by which its retries are known. */
  argumentsDigest: string;
  history: History;
  /** Undefined for a call that was turned away before any rule saw it. */
  examination?: Examination;
  /** Undefined exactly when the verdict is `deny`. */
  call?: AdmittedCall;
}

const NO_HISTORY: History = { heldCallId: null, unknownCallIds: [] };

/** Gathers what `decide` needs, and calls it. Changes nothing, so it also serves held calls and the rule tester. */
export async function judge(
  lookups: Lookups,
  snapshot: Snapshot,
  proposal: Proposal,
  stopwatch: Stopwatch,
): Promise<Judgement> {
  const { agentId, run, proposedAt } = proposal;
  const agent = actingAgent(snapshot, agentId, run);
  const named = snapshot.toolsByName[proposal.kind].get(proposal.tool);
  const granted = named && agent?.whitelist.covers(named.exposedName) ? named : undefined;
  stopwatch.lap("grant", granted ? "granted" : named ? "not granted" : "no such tool");

  const pause = pauseOver(snapshot.pauses, granted?.sourceId);
  const offer = granted?.state === "active" ? granted.pinned : undefined;
  if (granted) stopwatch.lap("pin", offer ? "pinned" : granted.state);

  const schema = await offer?.argumentRules();
  const prepared = offer && granted?.overlaid && (await granted.overlaid.prepare(proposal.arguments, run));
  let issues = prepared?.issues ?? schema?.validate(proposal.arguments) ?? [];
  const summary = summarizeArguments(lookups.keys, proposal.arguments, schema?.declared);
  const argumentsDigest = summary.digest;
  if (schema) stopwatch.lap("schema", issues.length === 0 ? "valid" : "invalid");

  let examination: Examination | undefined;
  let history = NO_HISTORY;
  if (agent?.status === "active" && !pause && granted && offer && schema && issues.length === 0) {
    const valid = {
      agent,
      run,
      tool: granted,
      offer,
      schema: prepared?.schema ?? schema,
      arguments: prepared?.arguments ?? proposal.arguments,
      proposedAt,
    };
    examination = await examine(lookups, snapshot.policy, valid, stopwatch);
    issues = examination.issues;
    if (mayHaveHistory(examination)) {
      const tool = granted.exposedName;
      const openKey = openKeyOf({ runId: run.id, tool, pin: offer.pin, argumentsDigest });
      history = await lookups.history({ openKey, agentId, tool, argumentsDigest });
    }
  }

  const decision = decide({
    agentStatus: agent?.status ?? "revoked",
    pause,
    observing: agent !== undefined && agent.observeUntil > lookups.now(),
    grantedTool: examination?.tool ?? granted,
    argumentsFitSchema: examination !== undefined && issues.length === 0,
    followsUnknown: history.unknownCallIds.length > 0,
    evaluations: examination?.evaluations ?? [],
  });
  stopwatch.lap("decide", decision.verdict);

  const details: CallDetails = {
    entry: proposal.entry,
    triedBy: run.triedBy,
    effect: (examination?.tool ?? named)?.effect,
    pin: offer?.pin,
    arguments: summary,
    ...decisionDetails(snapshot.policy, decision),
  };
  // A name that is not in the catalog is the agent's own text, and is not recorded.
  const identity = { traceId: proposal.id, agentId, runId: run.id, tool: named?.exposedName ?? null };
  const judgement: Judgement = { decision, identity, details, issues, argumentsDigest, history, examination };
  if (decision.verdict === "deny" || !examination || !offer) return judgement;

  const { tool, arguments: args } = examination;
  if (args !== proposal.arguments)
    details.sentArguments = summarizeArguments(lookups.keys, args, schema?.declared);
  judgement.call = {
    identity: { traceId: proposal.id, agentId, runId: run.id, tool: tool.exposedName },
    run,
    tool,
    offer,
    arguments: args,
    notices: noticesFor(decision, examination),
    stopwatch,
    unrecorded: details,
    dispatched: false,
    charges: [],
  };
  return judgement;
}

/** The one kind of call that changes nothing and stays inside, and so needs no record before it runs. */
export function isInternalRead(tool: CatalogTool): boolean {
  return tool.effect === "read" && tool.zone === "internal";
}

/** Only a rule can have held an internal read. */
function mayHaveHistory({ tool, evaluations }: Examination): boolean {
  return (
    !isInternalRead(tool) ||
    evaluations.some(
      ({ matched, rule }) => matched && (rule.verdict === "hold" || rule.budget || rule.consult),
    )
  );
}
