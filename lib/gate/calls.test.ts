import { request as httpRequest } from "node:http";
import { describe, expect, test } from "vitest";
import { setAgentStatus } from "@/lib/agents/access";
import { editWhitelist } from "@/lib/agents/grants";
import { startGate } from "@/test/gate";
import { dumpDatabase, eventually, everyEffect, getCall, startScene, storyOf, textOf } from "@/test/scene";
import { latch, tool } from "@/test/tools";

describe("a call that needs no person", () => {
  test("a read runs, and leaves one record with each step", async () => {
    const { gate, token } = await startScene();

    const outcome = await gate.call(token, "app__get", { m: "hello" });

    expect(outcome).toEqual({ id: expect.any(String), status: "done", result: expect.anything() });
    expect(textOf(outcome)).toBe('{"m":"hello"}');
    const [record, ...others] = (await gate.admin(`traces/${outcome.id}`)).body.records;
    expect(others).toEqual([]);
    expect(Object.keys(record.steps)).toEqual([
      "authenticate",
      "grant",
      "pin",
      "schema",
      "decide",
      "execute",
      "inspect",
    ]);
    expect(record.arguments.shape).toEqual({ m: "string(5)" });
    expect(record.result.shape).toEqual({ "content.0": "text(13)" });
  });

  test("a write is on record before its source hears of it", async () => {
    const seen = [];
    const run = async () => {
      seen.push(...(await gate.admin("traces")).body.items);
      return "ok";
    };
    const { gate, token } = await startScene([tool("put", "write", { run })]);

    const outcome = await gate.call(token, "app__put");

    expect(seen).toMatchObject([{ id: outcome.id, status: "running" }]);
    expect(await storyOf(gate, outcome.id)).toEqual(["dispatched", "settled"]);
    expect(await gate.context.db.dispatch.count()).toBe(0);
  });

  test("so is a read that leaves the organisation", async () => {
    const gate = await startGate();
    await gate.addScriptedSource("web", [tool("get", "read")], { zone: "external" });
    const { token } = await gate.addAgent("bot", ["web__get"]);

    expect(await storyOf(gate, (await gate.call(token, "web__get")).id)).toEqual(["dispatched", "settled"]);
  });

  test("large integers and long decimals arrive, and come back, as they were written", async () => {
    const run = (args) => ({ content: [], structuredContent: args });
    const { gate, token } = await startScene([tool("get", "read", { run })]);
    const args = '{"m":[9007199254740993,0.12345678901234567890123]}';

    const response = await fetch(`${gate.url}/api/v1/calls`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: `{"tool":"app__get","arguments":${args}}`,
    });

    expect(await response.text()).toContain(`"structuredContent":${args}`);
  });

  test("a source's errors reach the agent", async () => {
    const { gate, token } = await startScene([
      tool("soft", "read", {
        run: () => ({ isError: true, content: [{ type: "text", text: "No such row" }] }),
      }),
      tool("hard", "write", {
        run: () => Promise.reject(Object.assign(new Error("Locked"), { code: -32001 })),
      }),
    ]);

    const soft = await gate.call(token, "app__soft");
    expect(soft).toMatchObject({ status: "failed", code: "TOOL_ERROR" });
    expect(textOf(soft)).toBe("No such row");
    expect(await gate.call(token, "app__hard")).toMatchObject({
      status: "failed",
      code: "SOURCE_REFUSED",
      error: { code: -32001, message: "Locked" },
    });
  });

  test("concurrent calls each get their own result", async () => {
    const { gate, token } = await startScene();
    const numbers = Array.from({ length: 60 }, (_, m) => m);

    const outcomes = await Promise.all(
      numbers.map((m) => gate.call(token, m % 2 ? "app__get" : "app__put", { m })),
    );

    expect(outcomes.map(textOf)).toEqual(numbers.map((m) => `{"m":${m}}`));
  });
});

describe("a call that is refused never reaches the source", () => {
  test("a tool outside the whitelist looks the same as one that does not exist", async () => {
    const { gate, upstream } = await startScene();
    const { token } = await gate.addAgent("reader", ["app__get"]);

    const { id: hiddenId, ...hidden } = await gate.call(token, "app__put");
    const { id: _, ...unknown } = await gate.call(token, "app__nothing");

    expect(hidden).toMatchObject({ status: "denied", code: "TOOL_NOT_GRANTED" });
    expect(unknown).toEqual(hidden);
    expect(upstream.calls).toEqual([]);
    expect((await gate.admin(`traces/${hiddenId}`)).body).toMatchObject({
      tool: "app__put",
      status: "denied",
    });
    const listed = (await gate.request("/api/v1/tools", { token })).body.tools;
    expect(listed.map(({ name }) => name)).toEqual([
      "app__get",
      "gatehouse__wait",
      "gatehouse__withdraw",
      "gatehouse__request_tool",
    ]);
  });

  test("an undeclared key is named, and its value is not repeated", async () => {
    const { gate, upstream, token } = await startScene();

    const outcome = await gate.call(token, "app__drop", { m: 1, reasoning: "my private thoughts" });

    expect(outcome).toMatchObject({ status: "denied", code: "ARGUMENTS_INVALID" });
    expect(outcome.message).toContain("/reasoning");
    expect(outcome.message).not.toContain("private");
    expect(upstream.calls).toEqual([]);
    expect((await gate.admin("approvals")).body.items).toEqual([]);
  });

  test("a grant that is removed stops working at once here, and within a second on a replica", async () => {
    const { gate, agent, token } = await startScene();
    const replica = await startGate({ databaseUrl: gate.databaseUrl });
    expect((await replica.call(token, "app__get")).status).toBe("done");
    await replica.context.signals.stop();

    await gate.change((change) =>
      editWhitelist(change, { holder: { agentId: agent.id }, remove: ["app__*"] }),
    );
    replica.clock.advance(1001);

    expect((await gate.call(token, "app__get")).code).toBe("TOOL_NOT_GRANTED");
    expect((await replica.call(token, "app__get")).code).toBe("TOOL_NOT_GRANTED");
  });

  test("a paused agent is refused, and a revoked one is not let in", async () => {
    const { gate, upstream, agent, token } = await startScene();

    await gate.change((change) => setAgentStatus(change, { id: agent.id, status: "paused" }));
    expect(await gate.call(token, "app__get")).toMatchObject({ status: "denied", code: "AGENT_PAUSED" });
    await gate.change((change) => setAgentStatus(change, { id: agent.id, status: "revoked" }));
    expect((await gate.call(token, "app__get")).error.code).toBe("UNAUTHENTICATED");
    expect(upstream.calls).toEqual([]);
  });
});

describe("bad requests", () => {
  test("each gets its status and a message that names the cause", async () => {
    const { gate, upstream, token } = await startScene();
    const call = (args) => `{"tool":"app__get","arguments":${args}}`;
    const cases = [
      [{ token: undefined, body: call("{}") }, 401, "Authorization"],
      [{ token: "gha_wrong", body: call("{}") }, 401, "token"],
      [{ token: "ghr_forged", body: call("{}") }, 401, "token"],
      [{ body: call("{}"), headers: { origin: "http://elsewhere.example" } }, 403, "origin"],
      [{ body: '{"tool":' }, 400, "cannot be read"],
      [{ body: call("[]") }, 400, "arguments"],
      [{ body: '{"tool":"app__get","args":{}}' }, 400, "args"],
      [{ body: call(`{"m":${"[".repeat(100_000)}`) }, 400, "jsonDepth"],
      [{ body: call(`{"m":"${"x".repeat(4 * 1024 * 1024)}"}`) }, 413, "requestBytes"],
    ];

    for (const [init, status, cause] of cases) {
      const reply = await gate.request("/api/v1/calls", { token, ...init });
      expect({ status: reply.status, ...reply.body.error }).toMatchObject({
        status,
        message: expect.stringContaining(cause),
      });
    }
    expect(upstream.calls).toEqual([]);
  });

  test("a foreign host name is refused on every path", async () => {
    const gate = await startGate();
    const statusFor = (host, path) =>
      new Promise((resolve) =>
        httpRequest(gate.url + path, { headers: { host } }, (reply) =>
          resolve(reply.resume().statusCode),
        ).end(),
      );

    expect(await statusFor("localhost:3000", "/api/health")).toBe(200);
    expect(await statusFor("rebound.example", "/api/health")).toBe(403);
    expect(await statusFor("rebound.example", "/approvals")).toBe(403);
  });

  test("past the limit of calls in flight, a run is refused and others are not", async () => {
    const slow = latch();
    const { gate, upstream, token } = await startScene([
      ...everyEffect(),
      tool("slow", "read", { run: slow.run }),
    ]);
    const other = await gate.addAgent("other", ["app__get"]);
    const running = Array.from({ length: 256 }, () => gate.call(token, "app__slow"));
    await eventually(() => expect(upstream.calls).toHaveLength(256));

    const refused = await gate.request("/api/v1/calls", { token, body: { tool: "app__get" } });

    expect(refused).toMatchObject({ status: 429, body: { error: { code: "TOO_MANY_CALLS" } } });
    expect((await gate.call(other.token, "app__get")).status).toBe("done");
    slow.open();
    await Promise.all(running);
    expect((await gate.call(token, "app__get")).status).toBe("done");
  });
});

test("a call can be looked up by its own run only", async () => {
  const { gate, token } = await startScene();
  const other = await gate.addAgent("other", ["app__*"]);
  const { id } = await gate.call(token, "app__put");

  expect(await getCall(gate, token, id)).toMatchObject({ id, status: "done" });
  expect((await getCall(gate, other.token, id)).error.code).toBe("NOT_FOUND");
});

test("no payload reaches the database or the log in the clear", async () => {
  const open = { inputSchema: { type: "object" } };
  const fail = (args) => Promise.reject(Object.assign(new Error(args.m), { code: -32000 }));
  const { gate, token } = await startScene([
    ...everyEffect(),
    tool("open", "write", open),
    tool("fail", "write", { run: fail }),
  ]);
  const run = await gate.request("/api/v1/runs", {
    token,
    body: { subject: "MARKER", claims: { a: "MARKER" } },
  });
  const args = { m: "MARKER" };

  for (const name of ["app__get", "app__put", "app__fail", "MARKER"]) await gate.call(token, name, args);
  await gate.call(token, "app__open", { MARKER: { MARKER: 1 } });
  await gate.call(token, "app__get", { MARKER: 1 });
  await gate.call(token, "app__put", args, { headers: { "idempotency-key": "MARKER" } });
  const approved = await gate.call(run.body.token, "app__drop", args, { waitSeconds: 0 });
  await gate.decide(approved.approvalId, "approve", { reason: "MARKER" });
  expect(textOf(await getCall(gate, run.body.token, approved.id, 10))).toContain("MARKER");
  await gate.call(token, "app__drop", args, { waitSeconds: 0 });

  const dump = await dumpDatabase(gate);
  expect(dump).toContain("app__drop");
  expect(dump + gate.logged.join()).not.toContain("MARKER");
  expect(dump).not.toContain(token);
});
