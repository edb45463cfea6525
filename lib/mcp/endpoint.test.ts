import fc from "fast-check";
import { expect, test } from "vitest";
import { envelope } from "@/lib/connectors/mcp/modern";
import { textOf } from "@/test/mcp-clients";
import { responseTo, wire } from "@/test/mcp-scene";
import { startScene } from "@/test/scene";
import { tool } from "@/test/tools";

const call = (id, m) => ({
  jsonrpc: "2.0",
  id,
  method: "tools/call",
  params: { name: "app__get", arguments: { m } },
});

async function refusalOf(sending) {
  const reply = await sending;
  return [reply.status, (await reply.last).error.code];
}

test("every method needs a token, and a browser's origin is refused", async () => {
  const { gate, token } = await startScene();
  for (const method of ["POST", "GET", "DELETE"]) {
    const reply = await wire(gate, "wrong").send(undefined, { method });
    expect([reply.status, reply.headers.get("www-authenticate")]).toEqual([
      401,
      expect.stringMatching(/^Bearer/),
    ]);
  }
  const headers = { origin: "https://elsewhere.example" };
  expect((await wire(gate, token).call("app__get", {}, { headers })).status).toBe(403);
});

test("a legacy client gets the revision that it asks for, or else the latest", async () => {
  const { gate, token } = await startScene();
  const negotiate = async (protocolVersion) =>
    (await responseTo(wire(gate, token).post({ id: 0, method: "initialize", params: { protocolVersion } })))
      .result;

  for (const version of ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]) {
    expect((await negotiate(version)).protocolVersion).toBe(version);
  }
  expect(await negotiate("1999-01-01")).toMatchObject({
    protocolVersion: "2025-11-25",
    serverInfo: { name: "gatehouse" },
  });
});

test("a batch is answered as one", async () => {
  const { gate, token } = await startScene();
  const batch = [call(1, "a"), { jsonrpc: "2.0", method: "notifications/initialized" }, call("two", "b")];
  const responses = await responseTo(wire(gate, token).send(batch));
  expect(Object.fromEntries(responses.map(({ id, result }) => [id, textOf(result)]))).toEqual({
    1: '{"m":"a"}',
    two: '{"m":"b"}',
  });
});

test("a message that breaks the protocol is refused with its cause, and reaches no source", async () => {
  const routed = { type: "object", properties: { m: { type: "string", "x-mcp-header": "M" } } };
  const { gate, upstream, token } = await startScene([tool("get", "read", { inputSchema: routed })]);
  const client = wire(gate, token);
  const modernCall = (headers, _meta?) =>
    client.modern(
      "tools/call",
      { name: "app__get", arguments: { m: "a" }, _meta },
      { headers: { "mcp-param-m": "a", ...headers } },
    );
  const unknown = "2099-01-01";

  const cases = {
    notJson: [client.send("{"), 400, -32700],
    tooDeep: [client.send("[".repeat(100) + "]".repeat(100)), 400, -32700],
    tooLarge: [client.send(" ".repeat(5 * 1024 * 1024)), 413, "REQUEST_TOO_LARGE"],
    notJsonRpc: [client.send({ hello: 1 }), 400, -32600],
    nullId: [client.send(call(null, "a")), 400, -32600],
    emptyBatch: [client.send([]), 400, -32600],
    longBatch: [client.send(Array.from({ length: 101 }, (_, id) => call(id, "a"))), 400, -32600],
    oldRevision: [
      client.send(call(1, "a"), { headers: { "mcp-protocol-version": "1999-01-01" } }),
      400,
      -32600,
    ],
    noName: [client.post({ id: 1, method: "tools/call" }), 200, -32602],
    listArguments: [client.call("app__get", []), 200, -32602],
    unknownMethod: [client.post({ id: 1, method: "constructor" }), 200, -32601],
    ending: [client.send(undefined, { method: "DELETE" }), 405, -32000],
    noEnvelope: [
      client.send(call(1, "a"), { headers: { "mcp-protocol-version": "2026-07-28" } }),
      400,
      -32602,
    ],
    otherName: [modernCall({ "mcp-name": "app__other" }), 400, -32020],
    otherMethod: [modernCall({ "mcp-method": "tools/list" }), 400, -32020],
    otherArgument: [modernCall({ "mcp-param-m": "b" }), 400, -32020],
    newRevision: [
      modernCall({ "mcp-protocol-version": unknown }, { "io.modelcontextprotocol/protocolVersion": unknown }),
      400,
      -32022,
    ],
    modernPing: [client.modern("ping"), 404, -32601],
  };
  for (const [name, [sending, ...expected]] of Object.entries(cases)) {
    expect.soft(await refusalOf(sending), name).toEqual(expected);
  }
  expect(upstream.calls).toEqual([]);
  expect(textOf((await responseTo(modernCall({}))).result)).toBe('{"m":"a"}');
});

test("any message gets an answer, and none is taken for the gate's own fault", async () => {
  const { gate, token } = await startScene([tool("get", "read")]);
  const anyOr = (...values) =>
    fc.oneof(fc.constantFrom(...values), fc.jsonValue({ maxDepth: 1 }), fc.constant({ toString: 1 }));
  const methods = [
    "initialize",
    "tools/call",
    "tools/list",
    "prompts/get",
    "resources/read",
    "resources/list",
    "logging/setLevel",
    "notifications/cancelled",
    "subscriptions/listen",
    undefined,
  ];
  const params = fc.record(
    {
      name: anyOr("app__get", "gatehouse__wait", "gatehouse__withdraw", "gatehouse__request_tool"),
      arguments: anyOr({}),
      uri: anyOr("a:b", "gatehouse:app/b"),
      cursor: anyOr(""),
      requestState: anyOr(""),
      requestId: anyOr(1),
      _meta: anyOr({ progressToken: 1 }),
    },
    { requiredKeys: [] },
  );
  const message = fc.record({ id: anyOr(1, "a", undefined), method: fc.constantFrom(...methods), params });

  const isAnswered = fc.asyncProperty(message, fc.boolean(), async ({ id, method, params }, isModern) => {
    const name = params.name ?? params.uri;
    const headers = {
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": `${method}`,
      "mcp-name": typeof name === "string" ? name : "",
    };
    const reply = isModern
      ? await wire(gate, token).post({ id: 1, method, params: { ...params, _meta: envelope() } }, { headers })
      : await wire(gate, token).post({ id, method, params });
    expect(reply.status).toBeLessThan(500);
    expect((await reply.last)?.error?.code).not.toBe(-32603);
  });
  await fc.assert(isAnswered, { seed: 7, numRuns: 250 });
  expect(gate.logged).toEqual([]);
});
