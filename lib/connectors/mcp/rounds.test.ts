import { expect, test, vi } from "vitest";
import { answered, failed, openSource } from "@/test/upstreams/harness";
import { startUnrulyServer } from "@/test/upstreams/unruly-http";
import { ANSWER_WAIT_MS } from "./questions";
import { MAX_ROUNDS } from "./rounds";

const FORM = { method: "elicitation/create", params: { message: "Sure?" } };
const wanting = (inputRequests, requestState?) => ({
  resultType: "input_required",
  inputRequests,
  requestState,
});
const canElicit = { elicitation: {} };

async function openModern(onCall) {
  const server = await startUnrulyServer({ "tools/call": onCall }, "modern");
  const sent = () => server.received("tools/call").map(({ params }) => params);
  return { ...(await openSource({ url: server.url })), sent };
}

test("each round carries the same arguments, with only the latest state and answers", async () => {
  const questions = {
    roots: { method: "roots/list" },
    text: { method: "sampling/createMessage", params: {} },
  };
  const replies = [wanting(questions, "first"), wanting(undefined, "second"), answered("done").result];
  const { call, sent } = await openModern(() => replies.shift());
  const answers = { roots: { roots: [] }, text: { role: "assistant" } };
  const ask = vi.fn(async () => answers);

  const capabilities = { roots: {}, sampling: {}, extensions: { tasks: {} } };
  expect(await call("pay", { sum: 1 }, { capabilities, ask })).toEqual(answered("done"));
  expect(ask.mock.calls).toEqual([[questions]]);
  expect(sent().map(({ _meta, ...params }) => params)).toEqual([
    { name: "pay", arguments: { sum: 1 } },
    { name: "pay", arguments: { sum: 1 }, requestState: "first", inputResponses: answers },
    { name: "pay", arguments: { sum: 1 }, requestState: "second" },
  ]);
  expect(sent()[0]._meta["io.modelcontextprotocol/clientCapabilities"]).toEqual({ roots: {}, sampling: {} });
});

test("rounds are bounded", async () => {
  const { call, sent } = await openModern(() => wanting({ FORM }));
  const caller = { capabilities: canElicit, ask: async () => ({}) };
  expect(await call("pay", {}, caller)).toMatchObject(failed("lost", "SOURCE_MISBEHAVED"));
  expect(sent()).toHaveLength(MAX_ROUNDS + 1);
});

test.each([
  [wanting({ link: { ...FORM, params: { mode: "url" } } }), { kind: "refused", error: { code: -32021 } }],
  [wanting({ roots: { method: "roots/list" } }), { kind: "refused", error: { code: -32021 } }],
  [wanting({ odd: { method: "tools/call" } }), failed("lost", "SOURCE_MISBEHAVED")],
  [wanting({}), failed("lost", "SOURCE_MISBEHAVED")],
  [{ resultType: "task", taskId: "1" }, failed("lost", "SOURCE_MISBEHAVED")],
])("%j is neither put to the caller nor retried", async (result, delivery) => {
  const { call, sent } = await openModern(() => result);
  const ask = vi.fn();
  expect(await call("pay", {}, { capabilities: canElicit, ask })).toMatchObject(delivery);
  expect(ask).not.toHaveBeenCalled();
  expect(sent()).toHaveLength(1);
});

test("a later round that is turned away still counts as possibly done", async () => {
  const { call } = await openModern(({ params }, response) =>
    params.requestState ? response.writeHead(403).end() : wanting(undefined, "started"),
  );
  expect(await call("pay")).toMatchObject(failed("lost", "SOURCE_UNAVAILABLE"));
});

test.each([
  ["time is up", "SOURCE_TIMEOUT", ({ clock }) => clock.advance(ANSWER_WAIT_MS)],
  ["the caller cancels", "CALL_CANCELLED", ({ cancellation }) => cancellation.abort()],
  ["the caller fails", "CALL_CANCELLED", () => Promise.reject(new Error("Gone"))],
  ["the connection closes", "SOURCE_UNAVAILABLE", ({ connection }) => connection.close()],
])("the wait for an answer ends when %s", async (_, code, interrupt) => {
  const source = await openModern(() => wanting({ FORM }));
  const cancellation = new AbortController();
  const ask = async () => {
    await interrupt({ ...source, cancellation });
    return new Promise(() => {});
  };
  const caller = { capabilities: canElicit, ask, signal: cancellation.signal };
  expect(await source.call("pay", {}, caller)).toMatchObject(failed("lost", code));
});
