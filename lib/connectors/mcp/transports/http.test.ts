import { expect, test } from "vitest";
import { SECOND } from "@/lib/core/clock";
import { parseJson } from "@/lib/json/parse";
import { answered, failed, openSource, untilTestEnds } from "@/test/upstreams/harness";
import { openEventStream, sendEvent, sendJson, serveOnLoopback } from "@/test/upstreams/http";
import { startScriptedUpstream } from "@/test/upstreams/scripted";
import { startUnrulyServer } from "@/test/upstreams/unruly-http";

const echo = { definition: { name: "echo" }, run: (args) => ({ content: [], structuredContent: args }) };
const done = () => answered("done").result;
const html = (status) => (_, response) =>
  response.writeHead(status, { "content-type": "text/html" }).end("<h1>secret</h1>");

async function openUnruly(script, limits = {}) {
  const server = await startUnrulyServer(script);
  return { server, ...(await openSource({ url: server.url }, { limits })) };
}

test("large integers and long decimals survive both ways", async () => {
  const upstream = await untilTestEnds(startScriptedUpstream({ tools: [echo] }));
  const numbers = parseJson('{"id":9007199254740993,"sum":0.12345678901234567890123}');
  const { result } = await (await openSource({ url: upstream.url })).call("echo", numbers);
  expect(upstream.calls).toEqual([{ name: "echo", arguments: numbers }]);
  expect(result.structuredContent).toEqual(numbers);
});

test("an expired session ends the connection without a fault, and a new one works", async () => {
  const upstream = await untilTestEnds(startScriptedUpstream({ tools: [echo] }));
  const { call, heard } = await openSource({ url: upstream.url });
  upstream.expireSessions();

  expect(await call("echo")).toMatchObject(failed("not_sent", "SOURCE_UNAVAILABLE"));
  expect(heard.endings).toEqual([undefined]);
  expect(await (await openSource({ url: upstream.url })).call("echo")).toMatchObject({ kind: "answered" });
  expect(upstream.calls).toHaveLength(1);
});

const forgetsSession = (_, response) =>
  sendJson(response, { error: { code: -32000, message: "Bad Request: No valid session ID provided" } }, 400);
const redirects = (status, location) => (_, response) => response.writeHead(status, { location }).end();
const endsStream = (_, response) => {
  openEventStream(response);
  response.end();
};

test.each([
  ["401", html(401), "not_sent", "HTTP 401. Check the credentials", 1],
  ["403", html(403), "not_sent", "HTTP 403", 0],
  ["400 for an unknown session", forgetsSession, "not_sent", "ended the session", 1],
  ["502", html(502), "lost", "HTTP 502", 0],
  ["303", redirects(303, "/secret"), "lost", "HTTP 303", 0],
  ["a web page", html(200), "lost", "a web page", 0],
  ["a cut socket", (_, response) => response.destroy(), "lost", "closed the connection", 0],
  ["a stream that ends early", endsStream, "lost", "before it answered", 0],
  ["another's id", (_, response) => sendJson(response, { id: 99, result: {} }), "lost", "something else", 0],
])("%s is told truthfully, and the call is not sent again", async (_, onCall, kind, cause, endings) => {
  const { server, call, heard } = await openUnruly({ "tools/call": onCall });
  const delivery = await call("pay");
  expect(delivery).toMatchObject({ kind, fault: { message: expect.stringContaining(cause) } });
  expect(delivery.fault.message).not.toContain("secret");
  expect(server.received("tools/call")).toHaveLength(1);
  expect(heard.endings).toHaveLength(endings);
});

test("a JSON-RPC error is kept under an HTTP error status", async () => {
  const error = { code: -32602, message: "No browser has that session id" };
  const { call } = await openUnruly({
    "tools/call": ({ id }, response) => sendJson(response, { id, error }, 400),
  });
  expect(await call("pay")).toEqual({ kind: "refused", error });
});

test("a refused connection is not sent, and ends the connection", async () => {
  const { server, call, heard } = await openUnruly({
    "tools/call": (_, response) => response.setHeader("connection", "close") && done(),
  });
  await call("pay");
  await server.stop();
  // A pooled socket's closing may not have been noticed yet, and a call written to it is rightly lost.
  await expect
    .poll(() => call("pay"))
    .toEqual(failed("not_sent", "SOURCE_UNAVAILABLE", expect.stringContaining("ECONNREFUSED")));
  expect(heard.endings).toHaveLength(1);
});

test("a call that hangs times out, and the source is told", async () => {
  const { server, call, clock } = await openUnruly({ "tools/call": () => {} });
  const hanging = call("pay");
  await expect.poll(() => server.received("tools/call")).toHaveLength(1);
  clock.advance(60 * SECOND);
  expect(await hanging).toMatchObject(failed("lost", "SOURCE_TIMEOUT"));
  const requestId = server.received("tools/call")[0].id;
  await expect
    .poll(() => server.received("notifications/cancelled"))
    .toMatchObject([{ params: { requestId } }]);
});

test.each(["application/json", "text/event-stream"])(
  "an endless %s answer is cut at the limit",
  async (type) => {
    const endless = ({ params }, response) =>
      params.name === "small"
        ? done()
        : void response.writeHead(200, { "content-type": type }).write(`data: ${"x".repeat(5000)}`);
    const { call } = await openUnruly({ "tools/call": endless }, { resultBytes: 1000 });
    expect(await call("large")).toMatchObject(failed("lost", "RESULT_TOO_LARGE"));
    expect(await call("small")).toEqual(answered("done"));
  },
);

test("a stream that the server closes is resumed, not sent again", async () => {
  const { server, call } = await openUnruly({
    "tools/call"(_, response) {
      openEventStream(response);
      response.end("id: first\r\nretry: 10\r\ndata: \r\n\r\n");
    },
    GET({ request }, response) {
      if (request.headers["last-event-id"] !== "first") return response.writeHead(405).end();
      openEventStream(response);
      sendEvent(response, { id: server.received("tools/call")[0].id, result: done() });
    },
  });
  expect(await call("pay")).toEqual(answered("done"));
  expect(server.received("tools/call")).toHaveLength(1);
});

test("headers, the URL's credentials, the session and the version go with each call", async () => {
  const server = await startUnrulyServer({ "tools/call": done });
  const url = `${server.url.replace("//", "//me:p%40ss@")}?key=1`;
  await (await openSource({ url, headers: { "X-Team": "ops\n" } })).call("pay");
  const { request } = server.received("tools/call")[0];
  expect(request.url).toBe("/mcp?key=1");
  expect(request.headers).toMatchObject({
    authorization: `Basic ${btoa("me:p@ss")}`,
    "x-team": "ops",
    "mcp-session-id": "one",
    "mcp-protocol-version": "2025-06-18",
  });
});

test("a redirect is followed within the origin, but not for ever", async () => {
  const moved = (message, response) =>
    message.request.url === "/mcp/" ? done() : redirects(307, "/mcp/")(message, response);
  expect(await (await openUnruly({ "tools/call": moved })).call("pay")).toEqual(answered("done"));

  const { call } = await openUnruly({ "tools/call": redirects(308, "/mcp") });
  expect(await call("pay")).toMatchObject(failed("not_sent", "SOURCE_UNAVAILABLE"));
});

test("neither a redirect nor an SSE endpoint leads to another origin", async () => {
  let visits = 0;
  const elsewhere = await untilTestEnds(serveOnLoopback((_, response) => response.end(String(++visits))));

  const { call } = await openUnruly({ "tools/call": redirects(307, elsewhere.url) });
  expect(await call("pay")).toMatchObject(failed("not_sent", "SOURCE_UNAVAILABLE"));

  const { url } = await startUnrulyServer({
    GET(_, response) {
      openEventStream(response);
      response.write(`event: endpoint\ndata: ${elsewhere.url}\n\n`);
    },
  });
  await expect(openSource({ url, transport: "sse" })).rejects.toThrow("another origin");
  expect(visits).toBe(0);
});

test.each([
  [{ "server/discover": html(401) }, "HTTP 401"],
  [{ initialize: html(404) }, "HTTP 404. Check the path"],
  [{ initialize: html(200) }, "a web page"],
  [{ initialize: () => ({ protocolVersion: "1999-01-01" }) }, "a revision of MCP"],
])("connecting fails with the cause (%#)", async (script, cause) => {
  await expect(openUnruly(script)).rejects.toThrow(cause);
});

test("connecting names TLS and a closed port, but not the URL", async () => {
  const server = await startUnrulyServer({});
  await expect(openSource({ url: server.url.replace("http:", "https:") })).rejects.toThrow("TLS handshake");
  await server.stop();
  await expect(openSource({ url: `${server.url}?key=secret` })).rejects.toThrow(
    /^Nothing is listening at the source's address \(ECONNREFUSED\)\.$/,
  );
});
