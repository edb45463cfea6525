import { expect, test } from "vitest";
import { openApiSource, startApi } from "@/test/upstreams/api";

async function open(settingsFor) {
  const api = await startApi();
  const { connection, offers, call } = await openApiSource(settingsFor(api.origin));
  const preview = (name, args) => connection.preview({ offer: offers[name], arguments: args });
  return { api, call, preview };
}

const endpoint = (origin, settings) => ({
  kind: "http",
  method: "post",
  url: `${origin}/things/{id}?v=2&q={text}`,
  schema: { properties: { n: { type: "integer" }, note: { type: "string" }, Trace: { type: "string" } } },
  in: { Trace: "header" },
  ...settings,
});

test("a preview is the request that is then sent, and sends nothing itself", async () => {
  const { api, call, preview } = await open((origin) => endpoint(origin));
  const args = { id: "a b", text: "x&y", n: 1, Trace: "t" };
  const shown = await preview("call", args);
  expect(api.seen).toEqual([]);
  expect(shown).toMatchObject({
    sentence: `Sends POST /{id} to ${new URL(api.origin).host}`,
    enforcement: { enforced: false },
  });

  await call("call", args);
  const [{ method, url, body, headers }] = api.seen;
  const { host, connection, "content-length": length, ...chosen } = headers;
  expect([shown.method, shown.url, shown.body]).toEqual([method, api.origin + url, body]);
  expect(Object.fromEntries(shown.headers)).toEqual({ ...chosen, "idempotency-key": "[the call's id]" });
});

test.each([
  ["Files a note at example.com. Use it sparingly.", /^Files a note at example\.com \(HTTP POST \/\{id\}\)$/],
  ["Files a note, ".repeat(10), /^Sends POST \/\{id\} to /],
])(
  "the sentence is the start of the source's description, if that is short: %s",
  async (description, sentence) => {
    const { preview } = await open((origin) => endpoint(origin, { description }));
    expect((await preview("call", { id: "1", text: "x" })).sentence).toMatch(sentence);
  },
);

test.each([
  [{ auth: { type: "bearer", token: "s3c" } }, /s3c/],
  [{ auth: { type: "basic", username: "me", password: "s3c" } }, new RegExp(btoa("me:s3c"))],
  [{ auth: { type: "apiKey", in: "query", name: "k", key: "s3c" } }, /s3c/],
  [{ auth: { type: "apiKey", in: "cookie", name: "k", key: "s3c" } }, /s3c/],
  [{ headers: { "X-Tenant": "s3c", Cookie: "a=s3c" } }, /s3c/],
])("the credential in %j is hidden", async (settings, secret) => {
  const { preview } = await open((origin) => endpoint(origin, settings));
  const shown = JSON.stringify(await preview("call", { id: "1" }));
  expect(shown).toContain("[hidden]");
  expect(shown).not.toMatch(secret);
});

test("the secret part of a webhook's address is hidden", async () => {
  const { api, preview } = await open((origin) =>
    endpoint(origin, { url: `${origin}/hooks/0f3a9c1b77d24e60a1b2` }),
  );
  expect((await preview("call", {})).url).toBe(`${api.origin}/hooks/[hidden]`);
});

test("an OpenAPI operation is previewed without fetching a token", async () => {
  const parameters = [{ name: "id", in: "path", required: true, schema: { type: "string" } }];
  const paths = { "/pets/{id}": { delete: { operationId: "remove", parameters, responses: {} } } };
  const { api, preview } = await open((origin) => ({
    document: JSON.stringify({ openapi: "3.1.0", info: { title: "Pets", version: "1" }, paths }),
    url: origin,
    auth: { type: "oauth", tokenUrl: `${origin}/token`, clientId: "id", clientSecret: "client-secret" },
  }));
  expect(await preview("remove", { id: "7" })).toMatchObject({
    method: "DELETE",
    url: `${api.origin}/pets/7`,
    headers: expect.arrayContaining([["authorization", "[hidden]"]]),
  });
  expect(api.seen).toEqual([]);
});

test("a long body is cut with a note, and a request that cannot be made says why", async () => {
  const { preview } = await open((origin) => endpoint(origin));
  const { body, notes } = await preview("call", { id: "1", note: "x".repeat(100_000) });
  expect(body.length).toBeLessThan(64_100);
  expect(notes).toEqual([expect.stringContaining("100,011 bytes")]);
  expect(await preview("call", { id: "1", Trace: "a\nb" })).toMatchObject({
    kind: "none",
    reason: expect.stringContaining("one line"),
  });
});
