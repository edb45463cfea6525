import { expect, test } from "vitest";
import { createAgent } from "@/lib/agents/manage-agents";
import { adminTokenActor } from "@/lib/core/actor";
import { setModelAccess } from "@/lib/models/access";
import { saveContract } from "@/lib/models/manage-contracts";
import { addProvider } from "@/lib/models/manage-providers";
import { saveQuotable } from "@/lib/models/quotable";
import { applyChange } from "@/lib/records/change";
import { configFrom, idleInstallation, mistakesOf } from "@/test/config";
import { dumpDatabase } from "@/test/scene";
import { applyConfig } from "./apply";
import { exportConfig } from "./export";
import { previewConfig } from "./review";
import { validateConfig } from "./validate";

// Nothing is started here, so no provider is contacted.
const file = (limit: number | string) => `
providers:
  main: { api: openai, url: "http://127.0.0.1/v1", key: "\${KEY}", headers: { X-Org: s3cret-org } }
contracts:
  ticket:
    retries: 1
    schema: { type: object, properties: { id: { maximum: ${limit} }, tag: { enum: ["5", 5, null] } } }
quotable:
  sections: ["Returns are free.\\r\\nAsk us."]
  contacts: [help@example.com]
agents:
  bot: { models: ["main/*"], modelContent: code, contract: ticket@1 }
masking:
  choices: [{ sources: [main], types: [name], action: keep }]
rules:
  - { name: tokens, models: ["main/*"], budget: { sum: tokens.total, limit: 1000, per: 1h } }
`;
const env = { KEY: "s3cret-provider-key\n" };

test("providers, contracts and access round-trip through an export, with their versions and without secrets", async () => {
  const context = await idleInstallation();
  await applyConfig(context, await configFrom(file(5), env));
  const edited = await configFrom(file("9007199254740993"), env);
  const { differences } = await previewConfig(context, edited);
  expect(differences).toEqual([
    {
      sign: "~",
      subject: "contract ticket",
      details: ["~ version: 1 → 2", "~ schema.properties.id.maximum: 5 → 9007199254740993"],
    },
  ]);
  await applyConfig(context, edited);
  expect(context.snapshots.latest.models.providers.get("main").key).toBe("s3cret-provider-key");

  const { text, variables } = await exportConfig(context);
  const values = Object.fromEntries([...variables].map(([name, { value }]) => [name, value]));
  const exported = await configFrom(text, values);
  const fresh = await idleInstallation();
  const preview = await previewConfig(fresh, exported);
  expect(text + JSON.stringify(preview) + (await dumpDatabase({ context }))).not.toContain("s3cret");
  await applyConfig(fresh, exported);
  expect((await exportConfig(fresh)).text).toBe(text);
  const versionsIn = ({ snapshots }) => snapshots.latest.models.contracts.get("ticket").versions;
  expect(versionsIn(fresh)).toEqual(versionsIn(context));
  await validateConfig(await configFrom(text, {}, { secretsOptional: true }));

  const records = await context.db.record.count();
  await applyConfig(context, exported);
  await applyConfig(context, edited);
  expect(await context.db.record.count()).toBe(records);

  await applyConfig(context, await configFrom({}));
  expect((await exportConfig(context)).text).toBe("{}\n");
});

test("the file drops nothing that the console made, and rewrites no version", async () => {
  const context = await idleInstallation();
  const apply = async (contents) => applyConfig(context, await configFrom(contents));
  const ticket = { schema: { type: "object" } };
  await apply({ contracts: { ticket } });
  await applyChange(context, adminTokenActor, async (change) => {
    await addProvider(change, { name: "main", api: "openai", url: "http://127.0.0.1/v1", key: "kept" });
    await saveContract(change, { name: "note", schema: { type: "string" } });
    await saveQuotable(change, { contacts: ["help@example.com"] });
    for (const name of ["bot", "other"]) {
      const { id } = await createAgent(change, { name });
      await setModelAccess(change, { id, models: ["main/*"], contract: "ticket" });
    }
  });

  const mistakes = await mistakesOf(
    apply({
      providers: { main: { api: "openai", url: "http://127.0.0.1/v1" } },
      contracts: { note: { earlier: [{ type: "number" }], schema: {} } },
      quotable: { sections: ["Hello"] },
      agents: { bot: { contract: "note@3" }, stray: { models: ["mian/*"] } },
    }),
  );
  expect(mistakes.map((line) => line.replace(/^\d+: /, "")).sort()).toEqual([
    expect.stringMatching(/^agents.bot.contract: names a version .* latest is 2/),
    expect.stringMatching(/^agents.bot: .* Add models/),
    "agents.stray.models: names no provider. Did you mean main?",
    expect.stringMatching(/^contracts.note.earlier.0: differs from version 1/),
    expect.stringMatching(/^contracts.ticket: is gone, but the console binds other/),
    expect.stringMatching(/^providers.main: .* Add key/),
    expect.stringMatching(/^quotable.contacts: lacks entries/),
  ]);
});

test("every mistake is named with its place, and no key is quoted", async () => {
  const mistakes = await mistakesOf(
    configFrom(`providers:
  a: { api: gemini, url: "http://me:s3cret@127.0.0.1", key: "s3cret key", header: {} }
contracts:
  b: { schema: { $ref: "#/nowhere" } }
  c: { retries: 9 }
agents:
  bot: { models: [large], modelContent: public, contract: b@0 }
rules:
  - { name: r, models: , verdict: deny }
`),
  );
  expect(mistakes.join()).not.toContain("s3cret");
  expect(mistakes.map((line) => line.split(": ")[1]).sort()).toEqual([
    ...["agents.bot.contract", "agents.bot.modelContent", "agents.bot.models.0"],
    ...["contracts.b.schema", "contracts.c.retries", "contracts.c.schema"],
    ...["providers.a.api", "providers.a.header", "providers.a.key", "providers.a.url", "rules.0.models"],
  ]);
});
