import { hash } from "node:crypto";
import type { Context } from "@/lib/context";
import { GatehouseError } from "@/lib/core/errors";
import type { Caller } from "@/lib/gate/authenticate";
import { findClearance } from "@/lib/gate/client/clearances";
import { settleClientCall } from "@/lib/gate/client/settle";
import type { Part, ToolCall, ToolResult } from "../dialects/dialect";
import { textAt } from "../dialects/reading";
import { readNotes, writeNotes } from "../notes";
import type { Tool, Toolbox } from "./toolbox";

const SETTLED_AT_ONCE = 16;
const UNNAMED_TOOL = "unknown_tool";

/** What the gate said of a result when it first saw it, which the model reads on every turn. */
interface Remarks {
  /** Stands in for a result that is withheld. */
  instead?: string;
  notices: string[];
}

export interface SeenResult {
  tool: Tool;
  remarks?: Remarks;
}

interface Pairing {
  result: ToolResult;
  name: string;
  call?: ToolCall;
  /** Tells it from every other result of its run. */
  subject: string;
  /** The model has not spoken since. */
  isLatest: boolean;
  remarks?: Remarks;
}

/**
 * Feeds flow control with a request's tool results, and ends their traces. A conversation repeats its results on
 * every turn, and each is recorded once. `storedNames` has the tools of the calls that only the provider holds.
 */
export async function settleResults(
  context: Context,
  caller: Caller,
  { parts, toolbox, storedNames }: { parts: Part[]; toolbox: Toolbox; storedNames: Record<string, string> },
): Promise<Map<ToolResult, SeenResult>> {
  const pairings = pairWithCalls(parts, caller.run.id, new Map(Object.entries(storedNames)));
  await toolbox.offerUndeclared(pairings.map(({ name }) => name));
  const applications = pairings.filter(({ name }) => toolbox.find(name).judgedBy === "proxy");
  await recallRemarks(context, applications);

  const current = { ...caller, snapshot: context.snapshots.latest };
  const due = applications.filter(({ remarks, isLatest }) => !remarks || isLatest);
  for (let start = 0; start < due.length; start += SETTLED_AT_ONCE) {
    const batch = due.slice(start, start + SETTLED_AT_ONCE);
    await Promise.all(
      batch.map((pairing) => settleOnce(context, current, pairing, toolbox.find(pairing.name))),
    );
  }
  return new Map(
    pairings.map(({ result, name, remarks }) => [result, { tool: toolbox.find(name), remarks }]),
  );
}

function pairWithCalls(parts: Part[], runId: string, storedNames: Map<string, string>): Pairing[] {
  const calls = new Map<string, ToolCall>();
  const timesSeen = new Map<string, number>();
  const lastSpoken = parts.findLastIndex(({ kind }) => kind === "assistant" || kind === "call");

  return parts.flatMap((part, position) => {
    if (part.kind === "call") calls.set(part.call.id, part.call);
    if (part.kind !== "result") return [];

    const { result } = part;
    const call = calls.get(result.id);
    const name = call?.name || storedNames.get(result.id) || UNNAMED_TOOL;
    // Some servers give every call the same id.
    const occurrence = (timesSeen.get(result.id) ?? 0) + 1;
    timesSeen.set(result.id, occurrence);
    const digest = hash("sha256", [result.id, name, ...result.texts.map(textAt)].join("\0"), "base64url");
    return {
      result,
      call,
      name,
      subject: `result ${runId} ${occurrence} ${digest}`,
      isLatest: position > lastSpoken,
    };
  });
}

async function recallRemarks(context: Context, pairings: Pairing[]): Promise<void> {
  const { guardCache } = context;
  for (const pairing of pairings) pairing.remarks = guardCache.get<Remarks>(pairing.subject);
  const missed = pairings.filter(({ remarks }) => !remarks);
  if (missed.length === 0) return;

  const subjects = missed.map(({ subject }) => subject);
  const notes = await readNotes<Remarks>(context, subjects);
  for (const [index, pairing] of missed.entries()) {
    pairing.remarks = notes[index];
    if (pairing.remarks) guardCache.set(pairing.subject, pairing.remarks);
  }
}

/** Requests that arrive together with the same result share its recording. */
async function settleOnce(context: Context, caller: Caller, pairing: Pairing, tool: Tool): Promise<void> {
  const { settling } = context.llm;
  let work = settling.get(pairing.subject) as Promise<Remarks> | undefined;
  if (!work) {
    work = settleIfNew(context, caller, pairing, tool).finally(() => settling.delete(pairing.subject));
    settling.set(pairing.subject, work);
  }
  pairing.remarks = await work;
}

async function settleIfNew(context: Context, caller: Caller, pairing: Pairing, tool: Tool): Promise<Remarks> {
  const { result, call, subject } = pairing;
  const identity = { tool: tool.exposedName, reference: result.id };
  const known = pairing.remarks ?? context.guardCache.get<Remarks>(subject);
  // Another conversation of the run may have had the same id and the same result.
  if (known && !(await findClearance(context, { runId: caller.run.id, ...identity }))) return known;

  const content = result.texts.map((place) => ({ type: "text", text: textAt(place) }));
  const inspected = await settleClientCall(context, caller, {
    entry: "llm",
    ...identity,
    arguments: call?.read() ?? {},
    result: result.isError ? { content, isError: true } : { content },
  });
  if (inspected.status === "unknown") {
    throw new GatehouseError("GATE_UNAVAILABLE", "The gate could not record a tool's result. Try again.");
  }

  const instead = inspected.result ? undefined : `${inspected.code}: ${inspected.message}`;
  const remarks = { instead, notices: inspected.notices };
  await writeNotes(context, new Map([[subject, remarks]]));
  context.guardCache.set(subject, remarks);
  return remarks;
}
