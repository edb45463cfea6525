import { expect, it } from "vitest";
import { adminTokenActor as admin } from "@/lib/core/actor";
import { startGate } from "@/test/gate";
import { documentOf, reply, startApi } from "@/test/upstreams/api";
import { editableSettings } from "./editable-settings";
import { withKeptValues } from "./kept-settings";
import { readApiDocument, testConnection } from "./test-connection";

const SECRET = "a-stored-secret-0123456789";
const document = documentOf({ "/orders": { get: { operationId: "listOrders" } } });
const bearer = (token) => ({ type: "bearer", token });

it("reports tools, warnings or the fault, and saves nothing", async () => {
  const { context, databaseUrl } = await startGate();
  const test = (settings) => testConnection(context, admin, { settings });

  expect(await test({ kind: "postgres", url: databaseUrl })).toEqual({
    fault: null,
    tools: 3,
    warnings: [expect.stringContaining("superuser")],
  });
  expect(await test({ kind: "files", root: `${import.meta.dirname}/absent` })).toEqual({
    fault: "The root folder does not exist.",
  });
  expect(await context.db.source.count()).toBe(0);
});

it("sends a stored credential to another host only when asked", async () => {
  const gate = await startGate();
  const serve = () => startApi((_request, response) => reply(response, 200, document));
  const [home, elsewhere] = [await serve(), await serve()];
  const at = ({ origin }, token) => ({
    kind: "openapi",
    spec: `${origin}/spec`,
    url: origin,
    auth: bearer(token),
  });
  const id = await gate.addSource("shop", at(home, SECRET));

  const moved = { id, settings: at(elsewhere, null) };
  for (const probe of [testConnection, readApiDocument])
    await expect(probe(gate.context, admin, moved)).rejects.toThrow("different host");
  expect(elsewhere.seen).toEqual([]);

  const { operations } = await readApiDocument(gate.context, admin, { ...moved, resend: true });
  expect(operations).toMatchObject([{ name: "listOrders" }]);
  expect(elsewhere.seen[0].headers.authorization).toBe(`Bearer ${SECRET}`);
});

it("gives a form no credential and no URL", async () => {
  const gate = await startGate();
  const { origin } = await startApi();
  const url = `${origin}/${SECRET}`;
  const sources = [
    {
      kind: "http",
      url,
      auth: { type: "basic", username: SECRET, password: SECRET },
      headers: { A: SECRET },
    },
    { kind: "http", url, auth: { type: "apiKey", key: SECRET, name: "X-Key" } },
    { kind: "openapi", spec: url, url, auth: bearer(SECRET) },
    {
      kind: "openapi",
      document: SECRET,
      auth: { type: "oauth", tokenUrl: url, clientId: "c", clientSecret: SECRET },
    },
    { kind: "postgres", url: `${gate.databaseUrl}&application_name=${SECRET}`, maxRows: 7 },
  ];
  const shown = [];
  for (const [index, settings] of sources.entries())
    shown.push(await editableSettings(gate.context, admin, await gate.addSource(`s${index}`, settings)));

  expect(JSON.stringify(shown)).not.toContain(SECRET);
  expect(shown).toMatchObject([
    {},
    { auth: { name: "X-Key" } },
    { spec: null },
    { document: null },
    { maxRows: 7 },
  ]);
});

const oauth = { type: "oauth", tokenUrl: "https://id.example/token", clientId: "c", clientSecret: SECRET };
const api = { kind: "openapi", document, url: "https://a.example", auth: oauth };
const keptAuth = { ...oauth, tokenUrl: null, clientSecret: null };

it.each([
  ["a database's limits", { kind: "mysql", url: "mysql://u:p@db.example/d" }, { url: null, maxRows: 1 }],
  ["a new document for the same server", api, { document: "{}", url: null, auth: keptAuth }],
  [
    "a schema with a null of its own",
    { kind: "http", url: "https://a.example/x" },
    { url: null, schema: { properties: { a: { default: null } } } },
  ],
])("keeps stored values through a change of %s", (_, stored, edit) => {
  const given = Object.entries(edit).filter(([key, value]) => value !== null && key !== "auth");
  expect(withKeptValues(stored, { kind: stored.kind, ...edit }, false)).toEqual({
    ...stored,
    ...Object.fromEntries(given),
  });
});

it.each([
  [
    "another token URL",
    api,
    { document: null, url: null, auth: { ...keptAuth, tokenUrl: "https://b.example" } },
  ],
  ["a document that names the server", { ...api, url: undefined }, { document: "{}", auth: keptAuth }],
])("asks before it keeps them for %s", (_, stored, edit) => {
  expect(() => withKeptValues(stored, { kind: "openapi", ...edit }, false)).toThrow("different host");
});
