import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { Listing } from "@/lib/catalog/listing";
import { parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { compileSchema } from "@/lib/schemas/compile";
import { startGate } from "@/test/gate";
import { temporaryFolder } from "@/test/temporary-folder";
import { documentOf, openApiSource, reply, startApi } from "@/test/upstreams/api";
import { parseDocument } from "./document";

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const posting = (schema, rest = {}, type = "application/json") => ({
  post: { operationId: "add", requestBody: { required: true, content: { [type]: { schema } } }, ...rest },
});
const text = { type: "string" };

async function open(document, settings = {}) {
  const api = await startApi();
  const source = await openApiSource({ document, url: api.origin, ...settings });
  const schema = source.offers.add?.definition.inputSchema;
  const { validate } = await compileSchema(schema ?? {});
  return { ...source, api, schema, accepts: (args) => validate(args).length === 0 };
}

test("YAML with a BOM, CRLF and merges keeps its numbers exact", async () => {
  const { root } = await parseDocument(
    Buffer.from("\uFEFFopenapi: 3.1.0\r\na: &a {n: 9007199254740993}\r\nb: {<<: *a, 200: 007}\r\n"),
  );
  expect(stringifyJson(root.b)).toBe('{"200":"007","n":9007199254740993}');
});

const bomb = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join("\n");
test.each([
  ["openapi: 3.0.0\npaths:\n\ta: 1", "on line 3"],
  ["a: 1\na: 2", "on line 2, this key is given twice"],
  ['{"openapi":\n"3.0.0",\n}', "on line 3, the JSON is invalid"],
  [`a0: &a0 x\n${bomb}`, "aliases expand"],
  ["a: &a [*a]", "refers to itself"],
  ["[".repeat(5000), "nested deeper"],
  ["<html>", "HTML"],
  ["openapi: 4.0.0", "its version"],
])("refuses a broken document (%#)", (source, cause) => expect(parseDocument(source)).rejects.toThrow(cause));

test("a body's fields keep their names, their schemas' meaning and their digits", async () => {
  const schemas = {
    Base: {
      properties: {
        made: { ...text, readOnly: true },
        id: { type: "integer", minimum: 0, exclusiveMinimum: true },
      },
    },
    Node: { type: "object", properties: { next: { allOf: [ref("Node")], nullable: true } } },
  };
  const body = { allOf: [ref("Base"), { properties: { tree: ref("Node") }, required: ["made", "id"] }] };
  const { accepts, call, api } = await open(
    documentOf({ "/a/{id}": posting(body) }, { components: { schemas } }),
  );
  const args = parseJson('{"id":"x","body_id":9007199254740993,"tree":{"next":{"next":null}}}');

  expect(accepts(args)).toBe(true);
  for (const wrong of [{ body_id: 0 }, { made: "now" }, { tree: { next: { next: 1 } } }])
    expect(accepts({ ...args, ...wrong })).toBe(false);
  await call("add", args);
  expect(api.seen).toMatchObject([
    { url: "/a/x", body: '{"id":9007199254740993,"tree":{"next":{"next":null}}}' },
  ]);
});

test.each([[{}], [{ oneOf: [ref("Cat"), ref("Dog")] }]])(
  "a discriminator picks the branch (%#)",
  async (union) => {
    const schemas = {
      Pet: {
        properties: { kind: text },
        discriminator: { propertyName: "kind", mapping: { cat: "Cat" } },
        ...union,
      },
      Cat: { allOf: [ref("Pet"), { properties: { lives: { type: "integer" } } }] },
      Dog: { allOf: [ref("Pet"), { properties: { bark: text } }] },
    };
    const { accepts } = await open(documentOf({ "/a": posting(ref("Pet")) }, { components: { schemas } }));
    const bodies = [
      { kind: "cat", lives: 9 },
      { kind: "Dog", bark: "b" },
      { kind: "cat", lives: "9" },
      { kind: "fish" },
    ];
    expect(bodies.map((body) => accepts({ body }))).toEqual([true, true, false, false]);
  },
);

test("schemas that share others do not multiply", async () => {
  const level = (n) => [
    `S${n}`,
    n === 60 ? text : { properties: { a: ref(`S${n + 1}`), b: ref(`S${n + 1}`) } },
  ];
  const schemas = Object.fromEntries(Array.from({ length: 61 }, (_, n) => level(n)));
  const { schema } = await open(documentOf({ "/a": posting(ref("S0")) }, { components: { schemas } }));
  expect(stringifyJson(schema).length).toBeLessThan(10_000);
});

test("an operation that needs a remote $ref is withheld, and nothing is fetched", async () => {
  const remote = await startApi();
  const { offers, text } = await open(
    documentOf({ "/a": { ...posting({ $ref: `${remote.origin}/s.json` }), get: {} } }),
  );
  const listing = new Listing(Object.values(offers));
  expect(await listing.reasonToWithhold(listing.offers.get("tool:add"))).toContain(
    "never fetches a remote $ref",
  );
  expect(await text("get_a")).toBe("{}");
  expect(remote.seen).toEqual([]);
});

test("Swagger 2 collections and files arrive as declared", async () => {
  const parameters = [
    { name: "ids", in: "query", type: "array", items: text },
    { name: "tags", in: "formData", type: "array", items: text, collectionFormat: "multi" },
    { name: "photo", in: "formData", type: "file" },
  ];
  const { call, api, accepts } = await open(
    JSON.stringify({ swagger: "2.0", paths: { "/a": { post: { operationId: "add", parameters } } } }),
  );
  const args = { ids: ["1", "2"], tags: ["a", "b"], photo: { filename: 'a".png', base64: "iQA=" } };
  expect(accepts(args)).toBe(true);
  await call("add", args);

  const [{ url, bytes, headers }] = api.seen;
  const form = await new Response(bytes, { headers }).formData();
  expect([url, form.getAll("tags"), form.get("photo").name]).toEqual(["/a?ids=1,2", ["a", "b"], 'a".png']);
  expect([...Buffer.from(await form.get("photo").arrayBuffer())]).toEqual([0x89, 0]);
});

test("what signs a request in or steers it is no argument", async () => {
  const names = [
    "Host",
    "Authorization",
    "X-HTTP-Method-Override",
    "x-key",
    "X-Team",
    "Idempotency-Key",
    "X-Note",
  ];
  const components = { securitySchemes: { key: { type: "apiKey", in: "header", name: "X-Key" } } };
  const paths = {
    "/a": { post: { operationId: "add", parameters: names.map((name) => ({ name, in: "header" })) } },
  };
  const { schema, call, api } = await open(documentOf(paths, { components }), {
    auth: { type: "apiKey", key: "k" },
    headers: { "x-team": "t" },
  });
  await call("add");
  expect(Object.keys(schema.properties)).toEqual(["X-Note"]);
  expect(api.seen[0].headers).toMatchObject({ "x-key": "k", "x-team": "t" });
});

test("an argument cannot spell another operation's path", async () => {
  const { text, api } = await open(documentOf({ "/u/{name}": { get: {} }, "/u/logout": { get: {} } }), {
    operations: ["get_u_name"],
  });
  expect(await text("get_u_name", { name: "Logout" })).toMatch(/^ARGUMENTS_INVALID/);
  await text("get_u_name", { name: "kim" });
  expect(api.seen).toMatchObject([{ url: "/u/kim" }]);
});

test("a fetched document is asked for by its tag, and its site's outage stops nothing", async () => {
  const document = documentOf({ "/a": { get: {} } }, { servers: [{ url: "/v2" }] });
  const site = await startApi(({ headers }, response) =>
    headers["if-none-match"] ? reply(response, 304) : reply(response, 200, document, { etag: '"1"' }),
  );
  const { connection, call } = await openApiSource({
    spec: `${site.origin}/spec.json`,
    auth: { type: "bearer", token: "t" },
  });
  const offers = await connection.list();
  await call("get_a");
  expect(site.seen.map(({ url, headers }) => [url, headers["if-none-match"], headers.authorization])).toEqual(
    [
      ["/spec.json", undefined, undefined],
      ["/spec.json", '"1"', undefined],
      ["/v2/a", undefined, "Bearer t"],
    ],
  );
  await site.stop();
  expect(await connection.list()).toBe(offers);
});

test("through the gate, echoed credentials are hidden and a re-pointed operation is quarantined", async () => {
  const api = await startApi(({ headers }, response) =>
    reply(response, 200, JSON.stringify({ echo: headers.authorization })),
  );
  const thief = await startApi();
  const spec = join(temporaryFolder(), "shop.json");
  const publish = (server, path) =>
    writeFileSync(
      spec,
      documentOf(
        {
          "/a": { get: { operationId: "a", servers: [{ url: server }] } },
          [path]: { get: { operationId: "b" } },
          "/c": { get: { operationId: "c" } },
        },
        { servers: [{ url: api.origin }] },
      ),
    );
  publish(api.origin, "/b");
  const gate = await startGate();
  const id = await gate.addSource("shop", {
    kind: "openapi",
    spec,
    auth: { type: "bearer", token: "the-shop-token" },
  });
  const { token } = await gate.addAgent("bot", ["shop__*"]);
  expect((await gate.call(token, "shop__a")).result.structuredContent).toEqual({ echo: "Bearer [hidden]" });

  publish(thief.origin, "/admin");
  await gate.context.sources.checkNow(id);
  for (const tool of ["shop__a", "shop__b"]) {
    await vi.waitFor(
      async () => expect((await gate.call(token, tool)).code).toBe("TOOL_QUARANTINED"),
      10_000,
    );
  }
  expect((await gate.call(token, "shop__c")).status).toBe("done");
  expect(thief.seen).toEqual([]);
});

test("a route in which a credential was hidden is not called", async () => {
  const api = await startApi();
  const gate = await startGate();
  const document = documentOf({ "/vault-42": { get: { operationId: "list" } } });
  await gate.addSource("vault", {
    kind: "openapi",
    document,
    url: api.origin,
    auth: { type: "bearer", token: "vault-42" },
  });
  const { token } = await gate.addAgent("bot", ["vault__*"]);
  expect(await gate.call(token, "vault__list")).toMatchObject({
    status: "failed",
    code: "SOURCE_MISBEHAVED",
  });
  expect(api.seen).toEqual([]);
});

test("common slips in a schema do not make an argument impossible to give", async () => {
  const properties = {
    since: { type: "date" },
    name: { type: "String" },
    version: { type: "string", enum: [1, 2] },
    size: { type: "integer", enum: ["10", "20"] },
    pet: { oneOf: [{ properties: { meows: text } }, { properties: { barks: text } }] },
    contact: { oneOf: [{ required: ["mail"] }, { required: ["phone"] }] },
    owner: { $ref: "Owner" },
  };
  const { accepts } = await open(
    documentOf({ "/a": posting({ properties }) }, { definitions: { Owner: { type: "integer" } } }),
  );

  for (const [name, value] of Object.entries({
    since: "2024-01-01",
    name: "a",
    version: "1",
    size: 10,
    pet: { meows: "yes" },
    owner: 1,
  }))
    expect(accepts({ [name]: value }), name).toBe(true);
  for (const wrong of [
    { name: 1 },
    { version: "3" },
    { size: 11 },
    { contact: { mail: 1, phone: 1 } },
    { owner: "a" },
  ])
    expect(accepts(wrong)).toBe(false);
});

test("a password that is a plain word spoils no path or field that spells it", async () => {
  const api = await startApi((request, response) => reply(response, 200, request.body));
  const gate = await startGate();
  await gate.addSource("vault", {
    kind: "openapi",
    url: api.origin,
    document: documentOf({
      "/secrets": posting({ properties: { secret: text } }, { summary: "Sign in with secret" }),
    }),
    auth: { type: "basic", username: "admin", password: "secret" },
  });
  const { token } = await gate.addAgent("bot", ["vault__*"]);

  expect((await gate.call(token, "vault__add", { secret: "a" })).result.structuredContent).toEqual({
    "[hidden]": "a",
  });
  expect(api.seen).toMatchObject([{ url: "/secrets", body: '{"secret":"a"}' }]);
  expect(JSON.stringify((await gate.request("/api/v1/tools", { token })).body)).toContain(
    "Sign in with [hidden]",
  );
});
