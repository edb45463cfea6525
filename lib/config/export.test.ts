import fc from "fast-check";
import { expect, it, vi } from "vitest";
import { setAgentStatus } from "@/lib/agents/access";
import { editWhitelist } from "@/lib/agents/grants";
import { createTeam } from "@/lib/agents/teams";
import { classifyTools } from "@/lib/catalog/classify-tools";
import { addSource } from "@/lib/catalog/manage-sources";
import { sourceSettingsSchema } from "@/lib/connectors/settings";
import { adminTokenActor } from "@/lib/core/actor";
import { stringifyJson } from "@/lib/json/stringify";
import { ExactNumber } from "@/lib/json/value";
import { saveRule } from "@/lib/policy/store";
import { applyChange } from "@/lib/records/change";
import { configFrom, idleInstallation } from "@/test/config";
import { startGate } from "@/test/gate";
import { tool } from "@/test/tools";
import { applyConfig } from "./apply";
import { exportConfig } from "./export";
import { applyAndReview, previewConfig } from "./review";
import { readSetup } from "./setup";
import { validateConfig } from "./validate";

/** Every secret in these tests holds this word. */
const SECRET = /hunter/i;

const DOCUMENT = `openapi: 3.0.0\r
info: { title: "Costs \${PRICE}", version: "1" }\r
servers: [{ url: "http://app:hunter1@127.0.0.1:1" }]\r
paths: { /a: { get: { operationId: a, description: "Try hunter2-bearer", responses: {} } } }\r
`;

const SOURCES = {
  app: { kind: "client" },
  local: {
    kind: "mcp",
    command: ["npx", "-y", "@acme/server", "./docs", "hunter", "-phunter", "--key=/hunter", "007hunter"],
    env: { MODE: "hunter" },
  },
  remote: {
    kind: "mcp",
    url: "http://hunter:x@127.0.0.1:1/hooks/hunter",
    headers: { "X-Team": "hunter" },
    transport: "sse",
  },
  docs: { kind: "files", root: "docs", readOnly: true },
  shop: { kind: "openapi", document: DOCUMENT, auth: { type: "bearer", token: "hunter2-bearer" } },
  hook: {
    kind: "http",
    url: "http://127.0.0.1:1/v1/{id}?k=hunter",
    schema: {
      type: "object",
      properties: { id: { enum: ["1", 1] }, n: { maximum: new ExactNumber("9007199254740993") } },
    },
    auth: {
      type: "oauth",
      tokenUrl: "http://127.0.0.1:1/oauth/token",
      clientId: "hunter",
      clientSecret: "hunter",
    },
  },
  notes: {
    kind: "mcp",
    url: "http://127.0.0.1:1/mcp",
    auth: {
      type: "oauthCode",
      accounts: "perUser",
      issuer: "http://127.0.0.1:1",
      clientId: "hunter",
      clientSecret: "hunter",
    },
  },
  crm: {
    kind: "postgres",
    url: "postgres://app:hunter%40@127.0.0.1:1/crm",
    maxRows: 5,
    queries: { one: { sql: "SELECT :id", parameters: { id: "integer" } } },
  },
  old: { kind: "mysql", url: "mysql://app:hunter@127.0.0.1:1/old" },
};

const RULES = [
  { name: "z-first", verdict: "deny", when: "args.text.contains('${HOME}')", tools: ["crm__*"] },
  {
    name: "fixed",
    set: {
      key: "hunter",
      pin: 4711,
      limit: 10,
      on: true,
      none: null,
      via: { cel: "'hunter' + run.claims['a']" },
    },
  },
  { name: "opa", consult: { url: "http://127.0.0.1:1/v1/data/allow", token: "hunter" }, shadow: true },
];

const inConsole = (context, work) => applyChange(context, adminTokenActor, work);
const setupOf = async ({ db, keys }) => (await readSetup(db, keys)).setup;

/** The export, and the file that it is once its variables are set. Only their holders know the agents' tokens. */
async function exported(context, tokens = {}) {
  const { text, variables, warnings } = await exportConfig(context);
  const values = [...variables].map(([name, { value }]) => [name, value]);
  return { text, warnings, config: await configFrom(text, { ...Object.fromEntries(values), ...tokens }) };
}

async function expectRoundTrip(origin, empty, tokens?) {
  const { text, config } = await exported(origin, tokens);
  expect(text).not.toMatch(SECRET);
  expect((await previewConfig(origin, config)).differences).toEqual([]);

  expect(stringifyJson(await applyAndReview(empty, config))).not.toMatch(SECRET);
  expect((await exportConfig(empty)).text).toBe(text);
  const [before, after] = [await setupOf(origin), await setupOf(empty)];
  expect([after.sources, after.rules]).toEqual([before.sources, before.rules]);
  return text;
}

it("round-trips every kind of source, rules and limits, and prints no secret", async () => {
  const kinds = sourceSettingsSchema.options.map(({ shape }) => shape.kind.value);
  expect(new Set(Object.values(SOURCES).map(({ kind }) => kind))).toEqual(new Set(kinds));

  const origin = await idleInstallation();
  const overlay = { properties: { key: { fixed: { value: "hunter" } }, n: { maximum: 5 } } };
  const chat = {
    kind: "mcp",
    preset: "slack",
    prefix: false,
    url: "http://127.0.0.1:1/mcp",
    tools: { post: { overlay } },
  };
  await applyConfig(origin, await configFrom({ sources: { chat }, limits: { callSeconds: 5 } }));
  await inConsole(origin, async (change) => {
    for (const [name, settings] of Object.entries(SOURCES))
      await addSource(change, { name, zone: "internal", settings });
    for (const rule of RULES) await saveRule(change, { rule });
  });

  const text = await expectRoundTrip(origin, await idleInstallation());
  expect(text).not.toContain("4711");
  expect(text).toContain('url: "postgres://app:${SOURCE_CRM_URL_PASSWORD}@127.0.0.1:1/crm"');
  expect(text).toMatch(/^# {3}SOURCE_LOCAL_MODE +sources.local.env.MODE$/m);
  expect(text).toContain("@acme/server");
  await validateConfig(await configFrom(text, {}, { secretsOptional: true }));
});

it("keeps a paused agent paused, a revoked one revoked and a changed tool in quarantine", async () => {
  const origin = await startGate();
  const crm = await origin.addScriptedSource("crm", [tool("query", "read"), tool("drop", "read")]);
  await crm.setTools([tool("query", "read"), tool("drop", "write"), tool("late", "read")]);
  await origin.context.sources.checkNow(crm.id);

  const team = await origin.change((change) => createTeam(change, { name: "support" }));
  const bot = await origin.addAgent("bot", ["gone__*"], { teamId: team.id, waitSeconds: 0 });
  const [paused, revoked] = [await origin.addAgent("paused", ["*"]), await origin.addAgent("revoked", ["*"])];
  await origin.change(async (change) => {
    await editWhitelist(change, { holder: { teamId: team.id }, add: ["crm__*"] });
    await classifyTools(change, { sourceId: crm.id, tools: [{ name: "query", effect: "destructive" }] });
    await setAgentStatus(change, { id: paused.id, status: "paused" });
    await setAgentStatus(change, { id: revoked.id, status: "revoked" });
  });
  const tokens = { AGENT_BOT_TOKEN: bot.token, AGENT_PAUSED_TOKEN: paused.token };
  const { text, config, warnings } = await exported(origin.context, tokens);
  expect(warnings).toEqual(["bot's grant gone__* names no source, and is left out."]);
  expect(await previewConfig(origin.context, config)).toMatchObject({
    differences: [],
    takenOver: expect.arrayContaining(["source crm", "agent bot", "effect of crm's query"]),
  });

  const copy = await startGate({ config });
  await vi.waitUntil(() => copy.context.sources.eachTriedOnce, { timeout: 10_000 });
  expect((await exportConfig(copy.context)).text).toBe(text);
  const codeOf = async ({ token }, name) => (await copy.call(token, name)).code;
  expect(await codeOf(bot, "crm__query")).toBe("APPROVAL_PENDING");
  expect(await codeOf(bot, "crm__drop")).toBe("TOOL_QUARANTINED");
  expect(await codeOf(bot, "crm__late")).toBe("TOOL_QUARANTINED");
  const statuses = await copy.context.db.agent.findMany({ orderBy: { name: "asc" } });
  expect(statuses.map(({ status }) => status)).toEqual(["active", "paused", "revoked"]);
  expect((await copy.request("/api/v1/tools", { token: revoked.token })).status).toBe(401);
});

it("round-trips generated set-ups", { timeout: 120_000 }, async () => {
  const fragment = fc.constantFrom(
    ..."$ {}#:-'\"\\\n\r\t!&*|>,[é😀\ufeff\u0085\u2028",
    "${A}",
    "$${",
    "null",
    "true",
    "1.10",
    "007",
    "<<",
    "a",
    "---",
    "\n\n",
  );
  const text = fc.array(fragment, { maxLength: 5 }).map((parts) => parts.join(""));
  const secret = fc.tuple(text, text).map(([start, end]) => `${start}hunter${end}`);
  const exact = fc.constantFrom(
    new ExactNumber("9007199254740993"),
    new ExactNumber("0.10000000000000000001"),
    1e21,
    -0.5,
    0,
  );
  const jsonOf = (leaf) => {
    const scalar = fc.oneof(leaf, exact, fc.boolean(), fc.constant(null));
    return fc.oneof(
      scalar,
      fc.array(scalar, { maxLength: 3 }),
      fc.dictionary(text, scalar, { maxKeys: 3, noNullPrototype: true }),
    );
  };
  const settings = fc.oneof(
    fc.record({
      kind: fc.constant("mcp"),
      command: fc.array(secret, { maxLength: 2 }).map((rest) => ["node", ...rest]),
      env: fc.record({ A: secret, a: text }),
    }),
    fc.record({
      kind: fc.constant("openapi"),
      document: fc.tuple(text, text).map((ends) => ends.join("a\n  b")),
    }),
    fc.record({
      kind: fc.constant("http"),
      url: fc.constant("http://127.0.0.1:1"),
      description: text,
      schema: fc.record({ default: jsonOf(text) }),
    }),
  );
  const source = fc.record({
    zone: fc.constantFrom("internal", "external"),
    preset: fc.constantFrom(null, "git"),
    content: fc.constantFrom("records", "code"),
    prefixed: fc.boolean(),
    settings,
  });
  const rule = fc.record({
    description: text,
    message: text,
    set: fc.record({ b: jsonOf(secret), a: jsonOf(secret) }),
  });
  const [origin, empty, nothing] = [
    await idleInstallation(),
    await idleInstallation(),
    await configFrom("{}"),
  ];

  await fc.assert(
    fc.asyncProperty(
      fc.array(source, { maxLength: 4 }),
      fc.array(rule, { maxLength: 4 }),
      async (sources, rules) => {
        for (const context of [origin, empty]) {
          await context.db.source.deleteMany();
          await context.db.policyVersion.deleteMany();
          await applyConfig(context, nothing);
        }
        await inConsole(origin, async (change) => {
          for (const [index, each] of sources.entries())
            await addSource(change, { ...each, name: `${9 - index}` });
          for (const [index, each] of rules.entries())
            await saveRule(change, { rule: { ...each, name: `${9 - index}` } });
        });
        await expectRoundTrip(origin, empty);
      },
    ),
    { seed: 5, numRuns: 25, endOnFailure: true },
  );
});
