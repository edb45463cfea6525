import { join } from "node:path";
import { expect, test } from "vitest";
import { exportConfig } from "@/lib/config/export";
import { validateConfig } from "@/lib/config/validate";
import { removeRule } from "@/lib/policy/store";
import { runCaseFile } from "@/lib/policy-test/run";
import { configFrom } from "@/test/config";
import { startGate } from "@/test/gate";
import { addRules } from "@/test/policy";
import { temporaryFolder } from "@/test/temporary-folder";
import { tool } from "@/test/tools";

const PHONE = "010-2345-6789";

test("every kind of trace exports as a case that passes against the exported configuration", async () => {
  const gate = await startGate();
  const customers = tool("get", "read", { run: () => JSON.stringify({ rows: [{ phone: PHONE }] }) });
  await gate.addScriptedSource("crm", [customers, tool("put", "write"), tool("pay", "write")]);
  await gate.addScriptedSource("chat", [tool("post", "write")], { zone: "external" });
  await gate.addSource("docs", { kind: "files", root: temporaryFolder({ "a.txt": "old" }) });
  const { token } = await gate.addAgent("bot", ["crm__*", "chat__*", "docs__write"]);
  await addRules(
    gate,
    { name: "once", tools: ["crm__pay"], budget: { limit: 1, per: "1h" } },
    { name: "gone", tools: ["crm__put"], when: "args.m == 'gone'", verdict: "deny" },
  );

  const awkward = { "a: b": ["# x\n", "007", 1.5, null], "${HOME}": true };
  const calls = {
    read: ["crm__get"],
    leak: ["chat__post", { m: `Call ${PHONE}` }],
    afterRead: ["chat__post", { m: awkward }],
    within: ["crm__pay"],
    over: ["crm__pay"],
    replacing: ["docs__write", { path: "a.txt", content: "new" }],
    ungranted: ["docs__read", { path: "a.txt" }],
    invalid: ["crm__put", { other: 1 }],
    outdated: ["crm__put", { m: "gone" }],
  };
  const ids = {};
  for (const [name, [called, args]] of Object.entries(calls))
    ids[name] = (await gate.call(token, called, args, { waitSeconds: 0 })).id;
  await gate.change((change) => removeRule(change, { name: "gone" }));

  const config = await configFrom((await exportConfig(gate.context)).text, {}, { secretsOptional: true });
  const { offers } = await validateConfig(config);
  const texts = {};
  for (const [name, id] of Object.entries(ids)) {
    const { fileName, text, reproduces } = (await gate.admin(`traces/${id}/case`)).body;
    const file = join(temporaryFolder({ [fileName]: text }), fileName);
    expect(await runCaseFile(file, config, offers), text).toEqual([{ name: expect.any(String) }]);
    expect(reproduces, text).toBe(name !== "outdated");
    expect(text).not.toContain("2345");
    texts[name] = text;
  }
  expect(texts.leak).toMatch(/m: "Call .*" # MASKED/);
  expect(texts.leak).toContain('reason: "read_personal_data"');
  expect(texts.outdated).toContain("OTHERWISE");

  const unknown = await gate.call(token, "crm__nothing");
  expect((await gate.admin(`traces/${unknown.id}/case`)).status).toBe(409);
});
