import { grantOnRequest } from "@/lib/agents/grants";
import { Whitelist } from "@/lib/agents/whitelist";
import { pauseOver } from "@/lib/approvals/pause";
import type { CatalogTool } from "@/lib/catalog/load";
import type { Context } from "@/lib/context";
import { parseInput } from "@/lib/core/input";
import { REQUEST_TOOL } from "@/lib/core/request-tool";
import type { Transaction } from "@/lib/db/client";
import { applyChange } from "@/lib/records/change";
import { type CallDetails, PAYLOAD } from "@/lib/records/entry";
import type { RequestOutcome } from "@/lib/wire/tool-requests";
import type { Caller } from "../authenticate";
import type { CallRequest, Outcome } from "../call";
import { isUsable } from "../list-tools";
import { answerWith } from "../messages";
import type { GateAgent, Snapshot } from "../snapshot";
import { summarizeArguments } from "../summaries";
import { excerptForTrace } from "../trace-payloads";
import { awaitHeldCall } from "../wait";
import { type Asking, askPerson, digestOfNeed } from "./ask-person";
import { alreadyGranted, NO_MATCH, needSchema, newlyGranted, toAnswer } from "./definition";

const MOST_CANDIDATES = 5;

/**
 * The built-in tool by which an agent asks for another. What needs a person is a held call like any other.
 * No answer names a tool that the agent may not call.
 */
export async function requestTool(
  context: Context,
  caller: Caller,
  request: CallRequest,
  id: string,
): Promise<Outcome> {
  const { need } = parseInput(needSchema, request.arguments);
  const { keys, recorder } = context;
  const snapshot = await context.snapshots.confirmed();
  const identity = { traceId: id, agentId: caller.agent.id, runId: caller.run.id, tool: REQUEST_TOOL };
  const details: CallDetails = {
    entry: request.entry,
    arguments: summarizeArguments(keys, { need }, new Set(["need"])),
    [PAYLOAD]: { arguments: excerptForTrace(keys, snapshot.masking, { need }) },
  };

  const agent = snapshot.agents.get(caller.agent.id);
  const pause = pauseOver(snapshot.pauses, undefined);
  if (agent?.status !== "active" || pause) {
    const code = pause ?? (agent?.status === "paused" ? "AGENT_PAUSED" : "AGENT_REVOKED");
    const data = { ...details, verdict: "deny", code };
    await recorder.append({ kind: "call.denied", ...identity, status: "denied", data });
    return { id, ...answerWith("denied", code) };
  }

  const answer = await answerAtOnce(context, snapshot, agent, need);
  if (Array.isArray(answer)) {
    const asking: Asking = { identity, run: caller.run, need, candidates: answer, details };
    return awaitHeldCall(context, caller, await askPerson(context, asking), request);
  }

  const result = excerptForTrace(keys, snapshot.masking, { status: answer.status, tools: answer.tools });
  const data = { ...details, verdict: "allow", [PAYLOAD]: { ...details[PAYLOAD], result } };
  await recorder.append({ kind: "call.settled", ...identity, status: "done", data });
  return { id, ...toAnswer(answer) };
}

/** The outcome, or else the candidates to put before a person. */
async function answerAtOnce(
  context: Context,
  snapshot: Snapshot,
  agent: GateAgent,
  need: string,
): Promise<RequestOutcome | CatalogTool[]> {
  const has = (tool: CatalogTool) => isUsable(tool, agent);
  const { ranked, contenders } = await context.toolFinder.find(snapshot.tools, need);
  const have = (tools: CatalogTool[]) =>
    alreadyGranted(tools.slice(0, MOST_CANDIDATES).map(({ listedName }) => listedName));

  const earlier = snapshot.toolsByName.tool.get(await pickedEarlier(context, agent, need));
  if (earlier && has(earlier)) return have([earlier]);
  if (contenders.length > 0 && contenders.every(has)) return have(contenders);

  const [match, runnerUp] = contenders;
  const granted = match && !runnerUp && (await grantIfAllowed(context, agent, match));
  if (granted) return granted;

  const candidates = ranked.filter((tool) => !has(tool)).slice(0, MOST_CANDIDATES);
  if (candidates.length > 0) return candidates;
  return ranked.length > 0 ? have(ranked) : NO_MATCH;
}

/** The tool that a person last granted for this very need, which the search may not rank first. */
async function pickedEarlier(context: Context, { id: agentId }: GateAgent, need: string): Promise<string> {
  const { db, keys } = context;
  const earlier = await db.heldCall.findFirst({
    where: { agentId, tool: REQUEST_TOOL, argumentsDigest: digestOfNeed(keys, need), status: "done" },
    select: { approvalId: true },
    orderBy: { id: "desc" },
  });
  const event = earlier && (await db.grantEvent.findFirst({ where: { agentId, ...earlier } }));
  return event?.tool ?? "";
}

async function grantIfAllowed(
  context: Context,
  { id }: GateAgent,
  tool: CatalogTool,
): Promise<RequestOutcome | undefined> {
  const isAllowed = async (db: Transaction) => {
    const agent = await db.agent.findUnique({
      where: { id, status: "active" },
      select: { mayRequest: true },
    });
    return new Whitelist(agent?.mayRequest ?? []).covers(tool.exposedName);
  };
  // A description with planted instructions may have been written to win the search.
  if (tool.planted === "open" || !(await isAllowed(context.db))) return undefined;

  return applyChange(context, { id, role: "member", via: "api" }, async (change) => {
    // Asked again now that no admin's change can come between.
    if (!(await isAllowed(change.db))) return undefined;
    const seconds = context.limits.requestedGrantSeconds;
    return newlyGranted(tool.listedName, await grantOnRequest(change, id, tool.exposedName, { seconds }));
  });
}
