import { openKeyOf } from "@/lib/approvals/open";
import { pauseOver } from "@/lib/approvals/pause";
import { stateOfVersion } from "@/lib/catalog/client-tools";
import type { CatalogTool } from "@/lib/catalog/load";
import { isClientTool } from "@/lib/connectors/client/settings";
import type { OfferKind } from "@/lib/connectors/connector";
import type { Run } from "@/lib/core/run";
import type { JsonObject } from "@/lib/json/value";
import { type Decision, decide } from "@/lib/policy/decide";
import { type CallDetails, type CallIdentity, PAYLOAD } from "@/lib/records/entry";
import type { ArgumentIssue } from "@/lib/schemas/compile";
import { actingAgent } from "./acting-agent";
import { withAlteredPaths } from "./altered-paths";
import type { AdmittedCall } from "./call";
import { checkFlow } from "./check-flow";
import { isClientEntry } from "./client/entries";
import { decisionDetails, noticesFor } from "./decision-details";
import { type Examination, isInternalRead, type ValidCall } from "./examine";
import type { History } from "./history";
import type { Lookups } from "./lookups";
import { type Preparation, prepare } from "./prepare";
import type { Snapshot } from "./snapshot";
import type { Stopwatch } from "./stopwatch";
import { summarizeArguments } from "./summaries";
import { excerptForTrace } from "./trace-payloads";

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
  /** For a tool that its caller runs: the pin of the definition that the caller has. */
  pin?: string;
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
  /** Whether the agent stands for its owner. */
  personal?: boolean;
  /** Undefined for a call that was turned away before any rule saw it. */
  examination?: Examination;
  /** Undefined exactly when the verdict is `deny`. */
  call?: AdmittedCall;
}

const NO_HISTORY: History = { heldCallId: null, unknownCallIds: [] };
const UNPREPARED: Preparation = { issues: [] };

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
  const granted =
    named && agent?.whitelist.covers(named.exposedName) ? asReached(named, proposal) : undefined;
  stopwatch.lap("grant", granted ? "granted" : named ? "not granted" : "no such tool");

  const pause = pauseOver(snapshot.pauses, granted?.sourceId);
  const offer = granted?.state === "active" ? granted.pinned : undefined;
  if (granted) stopwatch.lap("pin", offer ? "pinned" : granted.state);

  const schema = await offer?.argumentRules();
  const summary = summarizeArguments(lookups.keys, proposal.arguments, schema?.declared);
  const argumentsDigest = summary.digest;
  const proposed = agent?.status === "active" &&
    !pause &&
    granted &&
    offer &&
    schema && { agent, run, tool: granted, offer, schema, arguments: proposal.arguments, proposedAt };
  const preparation = proposed ? await prepare(lookups, snapshot, proposed, stopwatch) : UNPREPARED;
  const { issues, call: valid, examination, restored } = preparation;

  const [history, flow] =
    valid && examination && mayHaveHistory(examination)
      ? await Promise.all([
          lookUpHistory(lookups, valid, argumentsDigest),
          issues.length === 0 ? checkFlow(lookups, snapshot, valid, examination) : undefined,
        ])
      : [NO_HISTORY];
  if (flow) stopwatch.lap("flow", flow.concerns.join(", ") || "clear");

  const observing = agent !== undefined && agent.observeUntil > lookups.now();
  const followsUnknown = history.unknownCallIds.length > 0;
  const decision = decide({
    agentStatus: agent?.status ?? "revoked",
    pause,
    observing,
    grantedTool: examination?.tool ?? granted,
    argumentsFitSchema: examination !== undefined && issues.length === 0,
    hasUnknownPseudonym: preparation.hasUnknownPseudonym,
    followsUnknown,
    concerns: flow?.concerns,
    evaluations: examination?.evaluations ?? [],
  });
  if (flow && decision.code === "FLOW_DENIED") decision.messages.push(await flow.adviceOn(decision));
  stopwatch.lap("decide", decision.verdict);

  const { effect, zone } = examination?.tool ?? named ?? {};
  const details: CallDetails = {
    entry: proposal.entry,
    triedBy: run.triedBy,
    effect,
    zone: zone === "internal" ? undefined : zone,
    pin: offer?.pin,
    arguments: summary,
    flow: flow?.details(decision),
    restored: restored && Object.keys(restored).length,
    ...decisionDetails(snapshot.policy, decision),
  };
  if (observing) details.observing = true;
  if (followsUnknown) details.followsUnknown = true;
  const excerpt = excerptForTrace(lookups.keys, snapshot.masking, proposal.arguments);
  details[PAYLOAD] = { arguments: withAlteredPaths(excerpt, proposal.arguments) };
  // A name that is not in the catalog is the agent's own text, and is not recorded.
  const identity = { traceId: proposal.id, agentId, runId: run.id, tool: named?.exposedName ?? null };
  const judgement: Judgement = { decision, identity, details, issues, argumentsDigest, history, examination };
  if (decision.verdict === "deny" || !valid || !examination) return judgement;

  if (valid.agent.person) judgement.personal = true;
  const { tool, arguments: args } = examination;
  if (args !== proposal.arguments)
    details.sentArguments = summarizeArguments(lookups.keys, args, schema?.declared);
  judgement.call = {
    identity: { traceId: proposal.id, agentId, runId: run.id, tool: tool.exposedName },
    run,
    tool,
    offer: valid.offer,
    arguments: args,
    restorations: restored,
    lineage: examination.lineage,
    profile: snapshot.masking.profileFor({
      agent: valid.agent.name,
      source: tool.sourceName,
      tool: tool.exposedName,
    }),
    notices: noticesFor(decision, examination),
    stopwatch,
    unrecorded: details,
    dispatched: false,
    charges: [],
  };
  return judgement;
}

/** The gate never runs a client's tool, nor clears a caller to run any other. The rule tester may ask about either. */
function asReached(tool: CatalogTool, { entry, pin }: Proposal): CatalogTool | undefined {
  if (!isClientTool(tool)) return isClientEntry(entry) ? undefined : tool;
  if (!isClientEntry(entry) && entry !== "test") return undefined;
  const state = pin === undefined ? tool.state : stateOfVersion(tool, pin);
  return state === tool.state ? tool : { ...tool, state };
}

function lookUpHistory(lookups: Lookups, call: ValidCall, argumentsDigest: string): Promise<History> {
  const tool = call.tool.exposedName;
  const openKey = openKeyOf({ runId: call.run.id, tool, pin: call.offer.pin, argumentsDigest });
  return lookups.history({ openKey, agentId: call.agent.id, tool, argumentsDigest });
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
