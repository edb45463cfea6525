import { expect, onTestFinished, test } from "vitest";
import { createAgent } from "@/lib/agents/manage-agents";
import { adminTokenActor } from "@/lib/core/actor";
import { applyChange } from "@/lib/records/change";
import { idleInstallation } from "@/test/config";
import { startModelList } from "@/test/model-list";
import { dumpDatabase } from "@/test/scene";
import { setModelAccess } from "./access";
import { getContract } from "./contract-views";
import { removeContract, saveContract } from "./manage-contracts";
import { addProvider, removeProvider, updateProvider } from "./manage-providers";
import { modelAccessOf } from "./models";
import { listProviders } from "./provider-views";
import { providerEndpoint } from "./providers";
import { saveQuotable } from "./quotable";
import { testProvider } from "./test-provider";

async function startEmpty() {
  const context = await idleInstallation();
  const change = (verb, input) => applyChange(context, adminTokenActor, (change) => verb(change, input));
  return { context, change, models: () => context.snapshots.latest.models };
}

test.each([
  ["openai", "http://127.0.0.1:8000", "http://127.0.0.1:8000/v1/models"],
  ["openai", "http://127.0.0.1/beta/openai/?version=2", "http://127.0.0.1/beta/openai/models?version=2"],
  ["anthropic", "http://127.0.0.1/claude", "http://127.0.0.1/claude/v1/models"],
  ["anthropic", "http://127.0.0.1/v1/", "http://127.0.0.1/v1/models"],
])("%s at %s lists its models at %s", (api, url, expected) => {
  expect(providerEndpoint({ api, url }, "models").href).toBe(expected);
});

test("a provider's key is used, never shown, and never follows an edit to another host", async () => {
  const { context, change, models } = await startEmpty();
  const list = await startModelList("s3cret-key");
  onTestFinished(list.stop);
  const { id } = await change(addProvider, {
    name: "main",
    api: "openai",
    url: list.url,
    key: "s3cret-wrong",
    headers: { "X-Org": "s3cret-org" },
  });
  const edit = (fields) =>
    change(updateProvider, {
      id,
      api: "openai",
      url: null,
      key: null,
      headers: { "X-Org": null },
      ...fields,
    });
  const report = () => testProvider(context, adminTokenActor, { id });

  expect(await report()).toEqual({ fault: "It refused the key (HTTP 401)." });
  await edit({ key: "s3cret-key", api: "anthropic" });
  expect(await report()).toEqual({ fault: null, models: ["large", "small"] });
  expect(list.requests.at(-1).headers).toMatchObject({ "x-api-key": "s3cret-key", "x-org": "s3cret-org" });
  await edit({ url: `${list.url}/moved` });
  expect((await report()).fault).toContain("redirects");
  list.stop();
  expect((await report()).fault).toContain("could not be reached");

  await expect(edit({ url: "http://localhost/v1" })).rejects.toThrow("enter the key and the headers anew");
  await expect(edit({ url: "http://localhost/v1", key: "new" })).rejects.toThrow("anew");
  const shown = JSON.stringify(await listProviders(context, adminTokenActor));
  expect(shown + (await dumpDatabase({ context }))).not.toContain("s3cret");

  const agent = await change(createAgent, { name: "bot" });
  await expect(change(setModelAccess, { ...agent, models: ["mian/*"] })).rejects.toThrow(
    "no provider named mian",
  );
  await change(setModelAccess, { ...agent, models: ["main/*"] });
  await change(removeProvider, { id });
  await change(addProvider, { name: "main", api: "openai", url: list.url });
  expect(modelAccessOf(models(), agent.id).whitelist.covers("main/large")).toBe(false);
});

test("a contract gains a version only when its schema changes, and stays while it binds an agent", async () => {
  const { context, change, models } = await startEmpty();
  const save = (schema, fields) => change(saveContract, { name: "ticket", schema, ...fields });
  await change(saveQuotable, { contacts: ["help@example.com"] });
  const { quotable } = models();

  const { id } = await save('\ufeff{ "maximum": 1 }\r\n');
  expect(await save({ maximum: 1 }, { retries: 0 })).toEqual({ id, version: 1 });
  expect(await save('{"maximum": 9007199254740993}', { basedOn: 1 })).toEqual({ id, version: 2 });
  await expect(save({}, { basedOn: 1 })).rejects.toThrow("changed by someone else");
  await expect(save({}, { basedOn: 0 })).rejects.toThrow("already exists");
  await expect(save('{"type": "string", "type": "null"}')).rejects.toThrow("the key is repeated");
  await expect(save({ type: "text" })).rejects.toThrow('"text" is not a JSON type');
  expect((await getContract(context, adminTokenActor, id)).shown).toMatchObject({
    text: expect.stringContaining("9007199254740993"),
    changes: [{ field: "schema" }],
  });
  expect(models().quotable).toBe(quotable);

  const agent = await change(createAgent, { name: "bot" });
  await expect(change(setModelAccess, { ...agent, contract: "ticket@3" })).rejects.toThrow(
    "no contract ticket@3",
  );
  await change(setModelAccess, { ...agent, contract: "ticket@1" });
  await expect(change(removeContract, { id })).rejects.toThrow("bot is bound");
  await change(setModelAccess, { ...agent, contract: null });
  await change(removeContract, { id });
  expect(models().contracts.size).toBe(0);
});
