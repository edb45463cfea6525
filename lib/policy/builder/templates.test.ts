import { expect, test } from "vitest";
import { classifyTools } from "@/lib/catalog/classify-tools";
import { adminTokenActor } from "@/lib/core/actor";
import { tryCall } from "@/lib/gate/try-call";
import { CUSTOMERS, startCompany } from "@/test/company";
import { startDecisionPoint } from "@/test/decision-point";
import { addRules, startShop } from "@/test/policy";
import { startScene } from "@/test/scene";
import { tool } from "@/test/tools";
import { fromDraft, toDraft } from "./draft";
import { templates } from "./templates";

const FLOW_TEMPLATES = ["internal-channel", "mask-what-is-sent", "ask-before-sharing"];
const MONDAY = "2030-01-07T";

/** For each template, the sample calls that it decides, and those that it leaves alone. */
const cases = {
  "large-amounts": { decides: [{ amount: 501 }, {}], ignores: [{ amount: 500 }] },
  "own-customer-only": {
    decides: [{ customerId: "bob" }, { customerId: 8 }, {}],
    ignores: [{ customerId: "7" }, { customerId: 7 }],
  },
  "refunds-a-day": { decides: [{ amount: 2001 }], ignores: [{ amount: 2000 }] },
  "no-delete-without-where": {
    decides: [{ sql: "DELETE FROM t" }, { sql: "UPDATE t SET a = 1 WHERE 1 = 1" }],
    ignores: [{ sql: "DELETE FROM t WHERE id = 1" }, { sql: "SELECT * FROM t" }],
  },
  "no-unbounded-select": {
    decides: [{ sql: "SELECT * FROM t" }, { sql: "SELECT * FROM t LIMIT 5000" }],
    ignores: [{ sql: "SELECT * FROM t LIMIT 10" }, { sql: "DELETE FROM t WHERE id = 1" }],
  },
  "no-curl": { decides: [{ command: "sh -c 'curl example.com'" }], ignores: [{ command: "echo curl" }] },
  "no-private-addresses": {
    decides: [{ url: "http://127.0.0.1/" }, { command: "curl http://localhost/" }],
    ignores: [{ url: "https://example.com/" }, { command: "ls" }],
  },
  "office-hours": {
    decides: [{ at: `${MONDAY}08:59:00Z` }, { at: `${MONDAY}18:00:00Z` }, { at: "2030-01-06T12:00:00Z" }],
    ignores: [{ at: `${MONDAY}09:00:00Z` }, { at: `${MONDAY}17:59:00Z` }],
  },
};

/** As the editor would save it, once a tool is chosen. */
function ruleFrom(name) {
  const { rule } = templates.find((template) => template.rule.name === name);
  return JSON.parse(fromDraft({ ...toDraft(rule), tools: ["app__*"] }).text);
}

test("every template opens in the builder, and is tested here", () => {
  for (const { rule } of templates) expect(toDraft(rule).when, rule.name).toHaveProperty("rows");
  const tested = [
    ...Object.keys(cases),
    "rate-limit",
    "small-pages",
    "ask-opa",
    "tokens-a-day",
    ...FLOW_TEMPLATES,
  ];
  expect(templates.map(({ rule }) => rule.name).sort()).toEqual(tested.sort());
});

test("a template about models is saved with no tools", () => {
  expect(ruleFrom("tokens-a-day")).toEqual(templates.at(-1).rule);
});

test("each template decides the calls that it says, and no others", async () => {
  const { gate, upstream } = await startScene([tool("run", "write", { inputSchema: { type: "object" } })]);
  for (const [name, { decides, ignores }] of Object.entries(cases)) {
    const rule = ruleFrom(name);
    for (const sample of [...decides, ...ignores]) {
      const { at, ...args } = sample;
      const kinds = Object.entries({ sql: "sql", command: "shell", url: "url" }).filter(
        ([key]) => key in args,
      );
      const tools = [{ name: "run", arguments: Object.fromEntries(kinds) }];
      await gate.change((change) => classifyTools(change, { sourceId: upstream.id, tools }));

      const call = { agent: "bot", tool: "app__run", arguments: JSON.stringify(args), subject: "7", at };
      const { rules } = await tryCall(gate.context, adminTokenActor, {
        ...call,
        draft: { rule: JSON.stringify(rule) },
      });
      const verdict = decides.includes(sample) ? rule.verdict : undefined;
      expect(rules, `${name} on ${JSON.stringify(sample)}`).toMatchObject([{ verdict, failure: undefined }]);
    }
  }
});

test("the page size is clamped, OPA is followed, and the rate is limited", async () => {
  const { gate, call } = await startShop(ruleFrom("small-pages"), ruleFrom("rate-limit"));
  expect((await call("get", { limit: 5000 })).result.content[0].text).toBe('{"limit":100}');

  const { url } = await startDecisionPoint();
  await addRules(gate, { ...ruleFrom("ask-opa"), tools: ["app__put"], consult: { url } });
  expect((await call("put", { note: { body: { result: false } } })).status).toBe("denied");
  expect((await call("put", { note: { body: { result: true } } })).status).toBe("done");

  for (let count = 2; count < 60; count++) expect((await call("get")).status).toBe("done");
  expect((await call("get")).status).toBe("denied");
});

test("a channel is made internal, a refusal becomes a question, and a message is masked", async () => {
  const { gate, call, upstreams } = await startCompany();
  const [inside, masking, asking] = FLOW_TEMPLATES.map(ruleFrom);
  const text = CUSTOMERS[0].email;
  const sample = (channel) =>
    tryCall(gate.context, adminTokenActor, {
      agent: "bot",
      tool: "chat__post",
      arguments: JSON.stringify({ channel, text }),
    });
  await addRules(gate, { ...inside, tools: ["chat__post"] });
  expect(await sample("#team")).toMatchObject({
    verdict: "allow",
    zone: { value: "internal", from: "rule" },
  });
  expect(await sample(undefined)).toMatchObject({
    verdict: "hold",
    settledBy: "flow",
    zone: { value: "external", from: "tool" },
    flow: { concerns: ["personal_data"] },
  });

  await addRules(gate, { ...masking, tools: ["crm__note"] });
  await call("crm__note", { text });
  expect(JSON.stringify(upstreams.crm.calls)).toContain("*@");

  await call("crm__find");
  expect((await call("chat__post", { channel: "#partner", text })).code).toBe("FLOW_DENIED");
  await addRules(gate, { ...asking, tools: ["chat__post"] });
  expect((await call("chat__post", { channel: "#partner", text })).status).toBe("pending");
});
