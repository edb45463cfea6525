import { expect, test, vi } from "vitest";
import { SECOND } from "@/lib/core/clock";
import { answered, failed, openSource, unrulyProgram } from "@/test/upstreams/harness";

const ELICIT = { method: "elicitation/create", params: { message: "Sure?" } };
const ACCEPTED = answered('{"action":"accept"}');
const REFUSED_AS_AMBIGUOUS = answered("-32603");

const open = () => openSource({ command: unrulyProgram });

function caller(runId: string) {
  const ask = vi.fn(async () => ({ question: { action: "accept" } }));
  return { runId, ask, onLog: vi.fn(), capabilities: { elicitation: {}, sampling: {}, roots: {} } };
}

test("on a shared pipe, a question is relayed only while one run has calls in flight", async () => {
  const { call } = await open();
  const [first, second] = [caller("first"), caller("second")];
  void call("park", {}, first);

  expect(await call("ask", ELICIT, second)).toEqual(REFUSED_AS_AMBIGUOUS);
  for (const heard of [first.ask, first.onLog, second.ask, second.onLog])
    expect(heard).not.toHaveBeenCalled();

  expect(await call("ask", ELICIT, first)).toEqual(ACCEPTED);
});

test("on a shared pipe, logs stop once a second run has called, since one may be about an earlier call", async () => {
  const { call } = await open();
  const [first, second] = [caller("first"), caller("second")];

  await call("ask", ELICIT, first);
  await call("ask", ELICIT, second);

  expect(first.onLog).toHaveBeenCalledOnce();
  expect(second.onLog).not.toHaveBeenCalled();
});

test("a cancelled call counts for a while, since the source may still be working on it", async () => {
  const { call, clock } = await open();
  const cancellation = new AbortController();
  void call("park", {}, { runId: "first", signal: cancellation.signal });
  await call("tick");
  cancellation.abort();

  expect(await call("ask", ELICIT, caller("second"))).toEqual(REFUSED_AS_AMBIGUOUS);
  clock.advance(60 * SECOND);
  expect(await call("ask", ELICIT, caller("second"))).toEqual(ACCEPTED);
});

test("pings are answered, sampling is relayed, and a 2025-era source never gets a caller's roots", async () => {
  const { call } = await open();
  const sampling = { method: "sampling/createMessage" };
  expect(await call("ask", { method: "ping" })).toEqual(answered("{}"));
  expect(await call("ask", sampling, caller("run"))).toEqual(ACCEPTED);
  expect(await call("ask", sampling)).toEqual(answered("-32601"));
  expect(await call("ask", { method: "roots/list" }, caller("run"))).toEqual(answered("-32601"));
});

test("progress starts the time-out again, even for a caller that cannot take it", async () => {
  const { call, clock } = await open();
  const onProgress = () => {
    throw new Error("Gone");
  };
  const kept = call("park", {}, { onProgress });
  for (let step = 0; step < 3; step++) {
    await call("tick");
    clock.advance(30 * SECOND);
  }
  await call("release");
  expect(await kept).toEqual(answered("released"));

  const silent = call("park");
  await call("tick");
  clock.advance(60 * SECOND);
  expect(await silent).toEqual(failed("lost", "SOURCE_TIMEOUT", "The source did not answer within 60 s."));
  expect(await call("release")).toEqual(answered("released"));
});
