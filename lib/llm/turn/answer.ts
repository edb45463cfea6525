import type { Context } from "@/lib/context";
import type { Caller } from "@/lib/gate/authenticate";
import type { JsonObject } from "@/lib/json/value";
import type { Ending, ReplyGuard } from "../dialects/dialect";
import { cancelled, misbehaved } from "../failure";
import { noteCalls } from "../tools/threads";
import type { Asker } from "./asker";
import { judgeDrafts, reportOf } from "./judge-drafts";
import type { Prepared } from "./prepare";
import type { Outlet, TurnRequest } from "./request";
import { sealReasoning } from "./seals";
import type { ModelTrace } from "./trace";
import { askUnderContract, type WholeReply } from "./under-contract";

/** A call on its way to the provider. */
interface Underway {
  context: Context;
  caller: Caller;
  request: TurnRequest;
  trace: ModelTrace;
  prepared: Prepared;
  asker: Asker;
}

/** A reply that is guarded and judged, and waits only for its record. */
interface Answered {
  /** The whole reply, or what closes the stream. */
  summary: JsonObject;
  /** Sends the rest of a stream. */
  release(): void;
}

/** Asks the provider, guards its reply, and judges the calls in it. */
export async function answer(underway: Underway, outlet: Outlet | undefined): Promise<Answered> {
  const { request, trace, asker } = underway;
  const { drafts, summary, finish } = request.countPath
    ? { drafts: [], summary: await asker.whole(request.body), finish() {} }
    : await guardedReply(underway, outlet);
  trace.stopwatch.lap("provider", "answered");

  const report = await judge(underway, { drafts, summary });
  if (report) summary.gatehouse = report;
  // Otherwise a provider could speak for the gate.
  else if (summary.gatehouse !== undefined) delete summary.gatehouse;
  return { summary, release: finish };
}

async function guardedReply(underway: Underway, outlet: Outlet | undefined): Promise<Ending> {
  const { request, trace, prepared, asker } = underway;
  const { dialect, body } = request;
  const guard = replyGuardOf(underway);
  const emit = (event: JsonObject) => outlet?.send(event);

  function guardWhole(reply: JsonObject, answer = guard.answer): WholeReply {
    const drafts = dialect.guardWhole(reply, { ...guard, answer });
    if (!drafts) throw misbehaved("answered with something other than a reply of this API");
    return { reply, drafts };
  }
  function ending({ reply, drafts }: WholeReply, asked = body): Ending {
    return { drafts, summary: reply, finish: () => outlet && dialect.replay(asked, reply, emit) };
  }

  if (prepared.terms) {
    const asked = { ...body };
    const ask = async (attempt: JsonObject, answer: ReplyGuard["answer"]) =>
      guardWhole(await asker.whole(attempt), answer);
    return ending(await askUnderContract(request, prepared, prepared.terms, { trace, ask }), asked);
  }
  if (!outlet) return ending(guardWhole(await asker.whole(body)));

  // The record commits while the provider starts on its reply.
  const before = trace.begin();
  before.catch(() => {});
  const relay = dialect.relay(body, guard, emit);
  const streamed = await asker.streamed(dialect.withUsage?.(body) ?? body, { relay, outlet, before });
  return streamed.ending ?? ending(guardWhole(streamed.reply ?? {}));
}

function replyGuardOf({ context, caller, prepared: { output } }: Underway): ReplyGuard {
  const text = (written: string) => output.text(written);
  return {
    text,
    answer: text,
    stream: () => output.stream(),
    seal: (reasoning) => sealReasoning(context.keys, caller.agent.id, reasoning),
    sawReasoning() {
      output.summary.reasoningBlocks = (output.summary.reasoningBlocks ?? 0) + 1;
    },
  };
}

async function judge(
  underway: Underway,
  { drafts, summary }: Omit<Ending, "finish">,
): Promise<JsonObject | undefined> {
  const { context, caller, request, trace, prepared } = underway;
  const { dialect, body, connection, onHeld } = request;
  const hasCalls = drafts.some(({ calls }) => calls.length > 0);
  const thread = request.countPath ? undefined : dialect.threads?.extended(body, summary);
  const { toolbox, output, terms, typed } = prepared;
  // A thread that keeps its id still has the note of its last turn.
  const needsNote = thread && (typed?.length || dialect.threads?.growsInPlace(body));
  if (!hasCalls && !needsNote) return reportOf([], prepared.notices);

  if (connection.left.aborted) throw cancelled();
  // The run must know this request's pseudonyms and findings before a call is judged.
  await trace.begin();
  const judging = { context, caller, toolbox, output, attendance: { connection, onHeld } };
  const { rulings, stored } = await judgeDrafts(judging, drafts, terms !== undefined);
  if (thread) await noteCalls(context, caller.agent.id, thread, { ...stored, typed });
  if (hasCalls) trace.model.proposals = rulings.map(({ details }) => details);
  if (connection.left.aborted) throw cancelled();
  return reportOf(rulings, prepared.notices);
}
