import { endHeldCalls } from "@/lib/approvals/end";
import { ownSourceName } from "@/lib/catalog/client-tools";
import type { CatalogTool } from "@/lib/catalog/load";
import { isClientTool } from "@/lib/connectors/client/settings";
import type { Context } from "@/lib/context";
import type { Transaction } from "@/lib/db/client";
import { gatherFacts } from "@/lib/facts/gather";
import { isSqlDialect } from "@/lib/facts/sql/dialects";
import type { JsonObject } from "@/lib/json/value";
import { type CallDetails, type InspectionDetails, PAYLOAD } from "@/lib/records/entry";
import type { Caller } from "../authenticate";
import type { Outcome, SettlingCall } from "../call";
import { asCallInFlight } from "../enter";
import { answerWith } from "../messages";
import { type FinalAnswer, settle } from "../settle";
import { Stopwatch } from "../stopwatch";
import { excerptForTrace } from "../trace-payloads";
import { findClearance } from "./clearances";
import type { ClientEntry } from "./entries";

export interface Report {
  entry: ClientEntry;
  tool: string;
  arguments: JsonObject;
  /** As it was given to `admitClientCall`, or else the id of the call. */
  reference: string;
  /** Shaped as an MCP tool result. */
  result: JsonObject;
  /** The caller can neither change nor withhold it, so what is found in it is recorded as exposed. */
  isIrreplaceable?: boolean;
}

/** Without `result`, the caller's result is withheld, and must reach no model. */
export interface Inspected extends Outcome {
  /** Lines that the agent is to read beside the result. */
  notices: string[];
  inspection?: InspectionDetails;
}

/**
 * Inspects the result of a call that its caller ran, and records the outcome. A result that no clearance stands for
 * reaches a model all the same, so it is inspected and remembered too, in a trace of its own.
 */
export function settleClientCall(context: Context, caller: Caller, report: Report): Promise<Inspected> {
  return asCallInFlight(context, caller, report, async (newId) => {
    const { agent, run } = caller;
    // The tool may have been offered since the caller was authenticated.
    const snapshot = context.snapshots.latest;
    const named = snapshot.toolsByName.tool.get(report.tool);
    const tool = named && isClientTool(named) ? named : undefined;
    const stopwatch = new Stopwatch();
    const clearance =
      tool &&
      (await findClearance(context, { runId: run.id, tool: tool.exposedName, reference: report.reference }));
    if (!tool || !(clearance || isCallersTool(context, caller, tool))) {
      return { id: newId, ...answerWith("denied", "TOOL_NOT_GRANTED"), notices: [] };
    }

    const id = clearance?.callId ?? newId;
    const { effect, zone, content } = clearance ?? tool;
    const call: SettlingCall = {
      identity: { traceId: id, agentId: agent.id, runId: run.id, tool: tool.exposedName },
      run,
      tool: { ...tool, effect, zone, content },
      arguments: report.arguments,
      restorations: clearance?.restorations,
      lineage: await lineageOf(tool, report.arguments),
      profile: snapshot.masking.profileFor({
        agent: agent.name,
        source: tool.sourceName,
        tool: tool.exposedName,
      }),
      notices: [],
      charges: [],
      stopwatch,
      unrecorded: clearance ? {} : detailsOfUnjudged(context, tool, report),
      dispatched: clearance !== undefined,
      isIrreplaceable: report.isIrreplaceable,
    };

    const endHeld = (db: Transaction, { status, code }: FinalAnswer) =>
      endHeldCalls(
        db,
        { id, status: "running" },
        { status, code: code ?? null },
        new Date(context.clock.now()),
      );
    const execution = { kind: "answered", result: report.result } as const;
    const answer = await settle(context, call, execution, clearance?.wasHeld ? endHeld : undefined);
    return {
      id,
      ...answer,
      notices: [...(call.inspector?.notices ?? [])],
      inspection: call.inspector?.details,
    };
  });
}

function isCallersTool(context: Context, { agent }: Caller, tool: CatalogTool): boolean {
  return agent.whitelist.covers(tool.exposedName) || tool.sourceName === ownSourceName(context, agent.name);
}

async function lineageOf({ argumentKinds: kinds }: CatalogTool, args: JsonObject) {
  if (!Object.values(kinds).some(isSqlDialect)) return undefined;
  return (await gatherFacts({ arguments: args, kinds, runsReadOnly: false })).lineage;
}

function detailsOfUnjudged({ keys, snapshots }: Context, tool: CatalogTool, report: Report): CallDetails {
  return {
    entry: report.entry,
    effect: tool.effect,
    zone: tool.zone === "internal" ? undefined : tool.zone,
    [PAYLOAD]: { arguments: excerptForTrace(keys, snapshots.latest.masking, report.arguments) },
  };
}
