import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { stringifyJson } from "@/lib/json/stringify";
import { openApiSource, reply, startApi } from "@/test/upstreams/api";
import { plainTextWarnings } from "./diagnose";

async function open(answer, settings = {}, limits = {}) {
  const api = await startApi(answer);
  const source = await openApiSource({ kind: "http", url: `${api.origin}/things`, ...settings }, limits);
  return { ...source, api, send: (args) => source.call("call", args) };
}
const answering =
  (...answer) =>
  (_, response) =>
    reply(response, ...answer);
const POST = { method: "POST" };

test("a hand-defined endpoint places its arguments", async () => {
  const api = await startApi();
  const { call, offers } = await openApiSource({
    kind: "http",
    method: "post",
    url: `${api.origin}/hooks/{id}?v=2&q={text}`,
    schema: { properties: { n: { type: "integer", enum: [1], maximum: 5 }, Trace: { type: "string" } } },
    in: { Trace: "header" },
    auth: { type: "basic", username: "me", password: "pass" },
  });
  await call("call", { id: "a b", text: "x&y", n: 1, Trace: "t" });

  expect(offers.call.definition.inputSchema).toMatchObject({
    properties: { n: { enum: [1], maximum: 5 } },
    required: ["id"],
  });
  const headers = { trace: "t", authorization: `Basic ${btoa("me:pass")}`, "idempotency-key": "once" };
  expect(api.seen).toMatchObject([{ url: "/hooks/a%20b?v=2&q=x%26y", body: '{"n":1}', headers }]);
});

test("results keep their numbers, charset, bytes and useful headers", async () => {
  const resultOf = async (...answer) => (await (await open(answering(...answer))).send()).result;
  const json = await resultOf(201, gzipSync("[9007199254740993]"), {
    "content-encoding": "gzip",
    location: "/things/1",
  });
  expect(stringifyJson(json.structuredContent)).toBe('{"result":[9007199254740993]}');
  expect(json.content.map(({ text }) => text)).toEqual([
    "[9007199254740993]",
    "HTTP 201 Created\nLocation: /things/1",
  ]);

  const latin = await resultOf(200, Buffer.from("café", "latin1"), {
    "content-type": "text/plain; charset=ISO-8859-1",
  });
  expect(latin.content).toEqual([{ type: "text", text: "café" }]);
  const image = await resultOf(200, Buffer.from([0x89, 0]), { "content-type": "image/png" });
  expect(image.content).toEqual([{ type: "image", data: "iQA=", mimeType: "image/png" }]);
});

test.each([
  ["a 502 on a write", answering(502), POST, "SOURCE_UNAVAILABLE"],
  ["a 504 on a write", answering(504), POST, "SOURCE_TIMEOUT"],
  ["a cut connection", (_, response) => response.destroy(), POST, "SOURCE_UNAVAILABLE"],
  ["broken JSON", answering(200, "{oops"), POST, "SOURCE_MISBEHAVED"],
  ["what is not HTTP", (_, response) => response.socket.end("nonsense\r\n\r\n"), POST, "SOURCE_MISBEHAVED"],
  ["a large answer", answering(200, "1".repeat(2000)), {}, "RESULT_TOO_LARGE"],
  [
    "an answer that inflates",
    answering(200, gzipSync("1".repeat(2000)), { "content-encoding": "gzip" }),
    {},
    "RESULT_TOO_LARGE",
  ],
])("%s is lost, and sent once", async (_, answer, settings, code) => {
  const { send, api } = await open(answer, settings, { resultBytes: 1000 });
  expect(await send()).toMatchObject({ kind: "lost", fault: { code } });
  expect(api.seen).toHaveLength(1);
});

test("a source that is down was not sent to, and fails its test", async () => {
  const { send, api, connection } = await open(undefined, POST);
  await api.stop();
  expect(await send()).toMatchObject({ kind: "not_sent", fault: { code: "SOURCE_UNAVAILABLE" } });
  await expect(connection.diagnose()).rejects.toThrow("Nothing is listening");
});

test("an error's body is cut short, but never through a credential", async () => {
  const token = "first half second half";
  const { text } = await open(answering(422, `${"x ".repeat(1994)}${token} ${"y".repeat(9000)}`), {
    auth: { type: "bearer", token },
  });
  const shown = await text("call");
  expect(shown).toMatch(/^HTTP_ERROR: HTTP 422 /);
  expect(shown).not.toContain("first");
  expect(shown.length).toBeLessThan(4100);
});

test("only a read follows a redirect, within the origin and not for ever", async () => {
  const elsewhere = await startApi();
  const auth = { type: "apiKey", in: "query", name: "key", key: "the-key" };
  const away = await open(answering(302, "", { location: elsewhere.origin }), { auth });
  expect(await away.text("call")).toMatch(/^HTTP_REDIRECT/);
  expect(elsewhere.seen).toEqual([]);

  const write = await open(answering(307, "", { location: "/next" }), POST);
  expect(await write.text("call")).toMatch(/^HTTP_REDIRECT/);
  expect(write.api.seen).toHaveLength(1);

  const loop = await open(answering(307, "", { location: "/next" }), { auth });
  expect(await loop.send()).toMatchObject({ fault: { code: "SOURCE_MISBEHAVED" } });
  expect(loop.api.seen.map(({ url }) => url)).toEqual([
    "/things?key=the-key",
    ...Array(5).fill("/next?key=the-key"),
  ]);
});

async function openWithOAuth(settings) {
  const issuer = await startApi((_, response) =>
    reply(response, 200, `{"access_token":"token-${issuer.seen.length}"}`),
  );
  const auth = { type: "oauth", tokenUrl: issuer.origin, clientId: "id", clientSecret: "the-secret" };
  const refuseFirstToken = ({ headers }, response) =>
    reply(response, headers.authorization === "Bearer token-1" ? 401 : 200, "{}");
  return { issuer, ...(await open(refuseFirstToken, { auth, ...settings })) };
}

test("concurrent reads share one token and one renewal", async () => {
  const { text, issuer, host } = await openWithOAuth({});
  expect(await Promise.all(Array.from({ length: 10 }, () => text("call")))).toEqual(Array(10).fill("{}"));
  expect(issuer.seen).toHaveLength(2);
  expect(host.onCredential.mock.calls).toEqual([["token-1"], ["token-2"]]);
});

test("a write that gets a 401 is not resent, and the next has a new token", async () => {
  const { text, api } = await openWithOAuth(POST);
  expect(await text("call")).toMatch(/^HTTP_ERROR: HTTP 401/);
  expect(api.seen).toHaveLength(1);
  expect(await text("call")).toBe("{}");
});

test("the connection test reports a refused client, and calls no operation", async () => {
  const issuer = await startApi(
    answering(401, '{"error":"invalid_client","error_description":"the-secret"}'),
  );
  const { connection, api } = await open(undefined, {
    auth: { type: "oauth", tokenUrl: issuer.origin, clientId: "id", clientSecret: "the-secret" },
  });
  await expect(connection.diagnose()).rejects.toThrow(
    /refused the client's credentials \(HTTP 401, invalid_client\)\.$/,
  );
  expect(api.seen).toMatchObject([{ method: "HEAD", url: "/" }]);
});

test("warns of credentials that travel unencrypted to another machine", () => {
  const servers = ["http://api.test/v1", "https://safe.test", "http://127.0.0.1:1"];
  expect(plainTextWarnings({ auth: { type: "bearer", token: "t" } }, servers)).toEqual([
    expect.stringContaining("http://api.test"),
  ]);
  expect(plainTextWarnings({}, servers)).toEqual([]);
});

test("a write that is answered with a blank body has succeeded", async () => {
  const { text } = await open(answering(201, " \n"), POST);
  expect(await text("call")).toBe("HTTP 201 Created");
});
