import { describe, expect, onTestFinished, test } from "vitest";
import { CLIENT_KINDS, textOf } from "@/test/mcp-clients";
import { connect, openSession, responseTo, wire } from "@/test/mcp-scene";
import { eventually, startScene } from "@/test/scene";
import { startModernServer } from "@/test/upstreams/sdk-http";

const waiting = (gate, count = 1) =>
  eventually(() =>
    expect([...gate.context.inFlight.waiters.values()].flatMap((set) => [...set])).toHaveLength(count),
  );

/** Lets the agent's wait run out, and returns the texts that the calls end with. */
async function outwait(gate, calls) {
  await waiting(gate, calls.length);
  gate.clock.advance(46_000);
  return (await Promise.all(calls)).map(textOf);
}

describe.each(CLIENT_KINDS)("a %s client", (kind) => {
  test("hears that its call is pending within 60 s, and collects the result of an approval at 90 s", async () => {
    const { gate, upstream, token } = await startScene();
    const mcp = await connect(gate, token, { kind });

    const [pending] = await outwait(gate, [mcp.call("app__drop", { m: "a" })]);
    const approval = await gate.pendingApproval();
    expect(pending).toMatch(/^APPROVAL_PENDING: .*gatehouse__wait.*identical call/);
    expect(pending).toContain(approval.id);
    expect(upstream.calls).toEqual([]);

    gate.clock.advance(44_000);
    await gate.decide(approval.id, "approve");
    const result = await mcp.call("gatehouse__wait", JSON.parse(/\{.*\}/.exec(pending)[0]));
    expect(textOf(result)).toBe('{"m":"a"}');
    expect(upstream.calls).toHaveLength(1);
  });

  test("cannot spend an approval on other arguments", async () => {
    const { gate, upstream, token } = await startScene();
    const mcp = await connect(gate, token, { kind });
    await outwait(gate, [mcp.call("app__drop", { m: "a" })]);
    await gate.decide((await gate.pendingApproval()).id, "approve");
    await eventually(() => expect(upstream.calls).toHaveLength(1));

    expect(await outwait(gate, [mcp.call("app__drop", { m: "b" })])).toEqual([
      expect.stringMatching(/^APPROVAL_PENDING/),
    ]);
    expect(upstream.calls).toEqual([{ name: "drop", arguments: { m: "a" } }]);
  });

  test("has ten parallel retries and a double approval run once", async () => {
    const { gate, upstream, token } = await startScene();
    const mcp = await connect(gate, token, { kind });
    const calls = Array.from({ length: 10 }, () => mcp.call("app__drop", { m: "a" }));
    await waiting(gate, 10);

    const { id } = await gate.pendingApproval();
    await Promise.all([gate.decide(id, "approve"), gate.decide(id, "approve")]);
    expect((await Promise.all(calls)).map(textOf)).toEqual(Array(10).fill('{"m":"a"}'));
    expect(upstream.calls).toHaveLength(1);
  });

  test("that cancels a held call does not have it run on approval, until it asks again", async () => {
    const { gate, upstream, token } = await startScene();
    const mcp = await connect(gate, token, { kind });
    const controller = new AbortController();
    const call = mcp.call("app__drop", {}, { signal: controller.signal });
    await waiting(gate);
    controller.abort();
    await expect(call).rejects.toThrow();
    await waiting(gate, 0);

    await gate.decide((await gate.pendingApproval()).id, "approve");
    await mcp.call("app__get");
    await gate.context.inFlight.idle();
    expect(upstream.calls.map(({ name }) => name)).toEqual(["get"]);
    expect(textOf(await mcp.call("app__drop"))).toBe("{}");
  });
});

test("a legacy client that disconnects from a held call has left", async () => {
  const { gate, token } = await startScene();
  const controller = new AbortController();
  const call = (await openSession(gate, token)).call("app__drop", {}, { signal: controller.signal });
  await waiting(gate);
  controller.abort();
  await responseTo(call).catch(() => {});

  await waiting(gate, 0);
  expect(await gate.context.db.heldCall.findFirst()).toMatchObject({
    status: "pending",
    heardPending: false,
  });
});

test("progress rises from the reports of waiting on through the source's own", async () => {
  const { gate } = await startScene();
  const upstream = await startModernServer();
  onTestFinished(upstream.stop);
  await gate.addSource("sdk", { kind: "mcp", url: upstream.url });
  const { token } = await gate.addAgent("patient", ["sdk__*"]);

  const reply = await wire(gate, token).call("sdk__chatter", {}, { _meta: { progressToken: "p" } });
  gate.clock.advance(6000);
  await eventually(() => expect(reply.messages.length).toBeGreaterThan(1));
  await gate.decide((await gate.pendingApproval()).id, "approve");
  await reply.last;

  const reports = reply.messages
    .filter(({ method }) => method === "notifications/progress")
    .map(({ params }) => params);
  const waits = reports.length - 1;
  expect(reports[0]).toEqual({ progressToken: "p", progress: 0, message: "Waiting for a person's approval" });
  expect(reports[1].progress).toBe(1);
  expect(reports.at(-1)).toEqual({ progressToken: "p", progress: waits + 1, total: waits + 2 });
});

test("a gate that stops tells those waiting that their call is pending", async () => {
  const { gate, token } = await startScene();
  const call = responseTo(wire(gate, token).call("app__drop"));
  await waiting(gate);
  await gate.stop();
  expect(textOf((await call).result)).toMatch(/^APPROVAL_PENDING/);
});
