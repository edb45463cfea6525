import { describe, expect, onTestFinished, test, vi } from "vitest";
import { setAgentStatus } from "@/lib/agents/access";
import { classifyTools } from "@/lib/catalog/classify-tools";
import { startGate } from "@/test/gate";
import { textOf } from "@/test/mcp-clients";
import { addUnheldSource, connect, openSession, responseTo, startRun, wire } from "@/test/mcp-scene";
import { dumpDatabase, eventually, getCall, startScene } from "@/test/scene";
import { latch, tool } from "@/test/tools";
import { startModernServer } from "@/test/upstreams/sdk-http";

const replicaOf = (gate) => startGate({ databaseUrl: gate.databaseUrl, clock: gate.clock });
const accept = (name: string) => ({ action: "accept", content: { name } });

/** Too long for one signal between processes. */
const LONG_NAME = "Ada 가나다 ".repeat(5000);

async function startAskingScene() {
  const gate = await startGate();
  const upstream = await startModernServer();
  onTestFinished(upstream.stop);
  await addUnheldSource(gate, "sdk", { url: upstream.url });
  const { token, id } = await gate.addAgent("bot", ["sdk__*"]);
  return { gate, token, id, replica: await replicaOf(gate) };
}

test("a session outlives its process, and serves no other run", async () => {
  const { gate, token } = await startScene();
  const { headers } = await openSession(gate, token);
  const runToken = await startRun(gate, token);
  expect((await wire(gate, token, headers).call("app__get")).status).toBe(200);
  expect((await wire(gate, runToken, headers).call("app__get")).status).toBe(404);
  await gate.stop();

  const restarted = await replicaOf(gate);
  expect((await wire(restarted, runToken, headers).call("app__get")).status).toBe(404);
  expect(textOf((await responseTo(wire(restarted, token, headers).call("app__get"))).result)).toBe("{}");
  expect((await wire(restarted, token, { "mcp-session-id": "made-up" }).call("app__get")).status).toBe(404);
});

test("a cancel reaches its call through another replica, and no other session's or run's", async () => {
  const signals = {};
  const hang = ({ m }, { signal }) => {
    signals[m] = signal;
    return new Promise((resolve) => signal.addEventListener("abort", () => resolve("cancelled")));
  };
  const { gate, token } = await startScene([tool("hang", "read", { run: hang })]);
  const replica = await replicaOf(gate);
  const runToken = await startRun(gate, token);
  const clients = {
    first: [token, (await openSession(gate, token)).headers],
    second: [token, (await openSession(gate, token)).headers],
    sessionless: [token, {}],
    otherRun: [runToken, {}],
  };
  const names = Object.keys(clients);
  const calls = names.map((m) => responseTo(wire(gate, ...clients[m]).call("app__hang", { m })));
  await eventually(() => expect(Object.keys(signals)).toHaveLength(4));

  for (const [index, name] of names.entries()) {
    expect((await wire(replica, ...clients[name]).cancel()).status).toBe(202);
    expect(await calls[index]).toBeUndefined();
    expect(gate.context.mcp.exchanges.members).toHaveLength(3 - index);
    await eventually(() =>
      expect(names.filter((m) => signals[m].aborted)).toEqual(names.slice(0, index + 1)),
    );
  }
});

test("a legacy client's disconnect does not cancel its call", async () => {
  const slow = latch();
  const { gate, upstream, token } = await startScene([tool("put", "write", slow)]);
  const controller = new AbortController();
  const call = wire(gate, token).call("app__put", {}, { signal: controller.signal });
  await eventually(() => expect(upstream.calls).toHaveLength(1));
  controller.abort();
  await responseTo(call).catch(() => {});
  gate.clock.advance(6000);
  await eventually(() => expect(gate.context.mcp.exchanges.members[0].outlet.isStreaming).toBe(true));

  slow.open();
  await eventually(async () => expect((await gate.admin("traces")).body.items[0].status).toBe("done"));
});

test("a legacy answer of any size reaches its question through another replica, from its own session only", async () => {
  const { gate, replica, token } = await startAskingScene();
  const session = await openSession(gate, token);
  const reply = await session.call("sdk__greet");
  await eventually(() => expect(reply.messages[0].method).toBe("elicitation/create"));
  const { id } = reply.messages[0];

  const strangers = [await openSession(replica, token), await openSession(gate, await startRun(gate, token))];
  for (const stranger of strangers) await stranger.post({ id, result: accept("Stranger") });
  await wire(replica, token, session.headers).post({ id, result: accept(LONG_NAME) });

  expect(textOf((await reply.last).result)).toBe(`Hello, ${LONG_NAME}`);
  expect(gate.context.mcp.questions.size).toBe(0);
});

test("a log level holds on every replica", async () => {
  const { gate, replica, token } = await startAskingScene();
  const session = await openSession(gate, token);
  async function logs() {
    const reply = await session.call("sdk__chatter");
    await reply.last;
    return reply.messages.filter(({ method }) => method === "notifications/message");
  }
  expect(await logs()).toHaveLength(1);
  await wire(replica, token, session.headers).post({
    id: 1,
    method: "logging/setLevel",
    params: { level: "error" },
  });
  await eventually(async () => expect(await logs()).toEqual([]));
});

describe("a modern client's request state", () => {
  const STALE = { error: { code: -32602, message: expect.stringMatching(/^REQUEST_STATE_INVALID/) } };

  async function park(gate, token) {
    const { result } = await responseTo(wire(gate, token).modern("tools/call", { name: "sdk__greet" }));
    expect(result).toMatchObject({
      resultType: "input_required",
      inputRequests: { who: { method: "elicitation/create" } },
    });
    const params = {
      name: "sdk__greet",
      requestState: result.requestState,
      inputResponses: { who: accept(LONG_NAME) },
    };
    return (at, changes = {}, as = token) =>
      responseTo(wire(at, as).modern("tools/call", { ...params, ...changes }));
  }

  test.each(["gate", "replica"])("resumes its own call at the %s, once", async (where) => {
    const scene = await startAskingScene();
    const { gate, replica, token, [where]: at } = scene;
    const answer = await park(gate, token);

    expect(await answer(at, { arguments: { extra: 1 } })).toMatchObject(STALE);
    expect(await answer(at, { name: "sdk__era" })).toMatchObject(STALE);
    expect(await answer(at, {}, await startRun(gate, token))).toMatchObject(STALE);
    expect(textOf((await answer(at)).result)).toBe(`Hello, ${LONG_NAME}`);
    expect(await answer(at)).toMatchObject(STALE);

    expect((await gate.admin("traces")).body.items).toMatchObject([{ tool: "sdk__greet", status: "done" }]);
    expect(await dumpDatabase(gate)).not.toContain("Ada ");
    for (const { context } of [gate, replica])
      expect(context.mcp.links.size + context.mcp.parked.size).toBe(0);
  });

  test("takes no answer to the source once the agent has been paused", async () => {
    const { gate, token, id } = await startAskingScene();
    const answer = await park(gate, token);
    await gate.change((change) => setAgentStatus(change, { id, status: "paused" }));
    expect(textOf((await answer(gate)).result)).toMatch(/^OUTCOME_UNKNOWN.*CALL_CANCELLED/);
  });

  test("expires after ten minutes, and the call with it", async () => {
    const { gate, token } = await startAskingScene();
    const answer = await park(gate, token);
    gate.clock.advance(10 * 60_000);
    await gate.context.inFlight.idle();
    expect(await answer(gate)).toMatchObject(STALE);
  });

  test("is refused once the process that parked the call has stopped", async () => {
    const { gate, replica, token } = await startAskingScene();
    const answer = await park(gate, token);
    await gate.stop();

    const answering = answer(replica);
    await eventually(() => expect(replica.context.mcp.links.size).toBe(1));
    replica.clock.advance(11_000);
    expect(await answering).toMatchObject(STALE);
  });
});

describe("an approved call that has been answered with pending", () => {
  async function holdGreeting() {
    const scene = await startAskingScene();
    const { gate, replica, token } = scene;
    const { id: sourceId } = await gate.context.db.source.findFirst({ where: { name: "sdk" } });
    const tools = [{ name: "greet", effect: "destructive" }];
    await gate.change((change) => classifyTools(change, { sourceId, tools }));
    await replica.context.snapshots.refresh();
    return { ...scene, held: await gate.call(token, "sdk__greet", {}, { waitSeconds: 0 }) };
  }

  test("runs where a client waits, so that the source's question reaches it", async () => {
    const { gate, replica, token, held } = await holdGreeting();
    const { sources, inFlight, db } = replica.context;
    await sources.checkNow(replica.context.snapshots.latest.sources[0].id);
    const mcp = await connect(replica, token, { onElicit: () => accept("Ada") });
    const restWaiter = getCall(gate, token, held.id, 30);
    const answer = mcp.call("gatehouse__wait", { id: held.id });
    await eventually(async () => expect((await db.heldCall.findFirst()).attendedBy).not.toBeNull());

    // The client's process is the slower one.
    const slow = latch();
    vi.spyOn(sources, "recheck").mockImplementation(() => slow.run().then(() => undefined));
    await gate.decide(held.approvalId, "approve");
    await eventually(() =>
      expect([inFlight.starting.size, gate.context.inFlight.starting.size]).toEqual([1, 0]),
    );
    slow.open();

    expect(textOf(await answer)).toBe("Hello, Ada");
    expect((await restWaiter).status).toBe("done");
  });

  test("runs elsewhere if the client's process has died", async () => {
    const { gate, token, held } = await holdGreeting();
    await gate.context.db.heldCall.updateMany({ data: { attendedBy: "prc_gone" } });
    await gate.decide(held.approvalId, "approve");
    gate.clock.advance(5000);
    expect((await getCall(gate, token, held.id, 10)).status).not.toBe("pending");
  });
});
