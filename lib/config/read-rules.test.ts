import { expect, it } from "vitest";
import { stringifyJson } from "@/lib/json/stringify";
import { configFrom, mistakesOf } from "@/test/config";

const ruleWith = (fields: string, env = {}) =>
  configFrom(`rules:\n  - name: r\n${fields.replace(/^/gm, "    ")}\n`, env);

it("reads rules in order, with numbers and booleans where they belong", async () => {
  const { rules } = await configFrom(
    `rules:
  - { name: 2024, when: true, verdict: warn, shadow: true, message: }
  - { name: b, budget: { limit: 20.5, per: 24h, sum: 2 } }
  - { name: c, consult: { url: "http://127.0.0.1:8181/x", token: "\${T}", timeoutMs: 50 } }`,
    { T: "0123" },
  );
  expect(rules).toStrictEqual([
    { name: "2024", when: "true", verdict: "warn", shadow: true },
    { name: "b", budget: { limit: 20.5, per: "24h", sum: "2" } },
    { name: "c", consult: { url: "http://127.0.0.1:8181/x", token: "0123", timeoutMs: 50 } },
  ]);
});

it.each([
  ["5", "5"],
  ['"5"', '"5"'],
  ["!!str 5", '"5"'],
  ["-.5", "-0.5"],
  ["007", '"007"'],
  ["9007199254740993", "9007199254740993"],
  ["0.10000000000000000001", "0.10000000000000000001"],
  ["False", "false"],
  ["no", '"no"'],
  ["null", "null"],
  ["${N}", '"12"'],
  ["[1, '1', null, { a: true, b: null }]", '[1,"1",null,{"a":true,"b":null}]'],
  ["{ cel: 5 }", '{"cel":"5"}'],
])("keeps %s under set as %s, through an alias too", async (written, json) => {
  const { rules } = await ruleWith(`set:\n  x: &x ${written}\n  y: *x`, { N: "12" });
  expect(stringifyJson(rules[0].set)).toBe(`{"x":${json},"y":${json}}`);
});

it("refuses more rules than a policy may have, with no database", async () => {
  const mistakes = await mistakesOf(configFrom(`rules: [${"{}, ".repeat(5001)}]`));
  expect(String(mistakes)).toContain("rules: may list at most 5000 rules");
});

it("reads who approves", async () => {
  const { rules } = await ruleWith(
    "verdict: hold\napprovers: { group: Finance, quorum: 2, owner: false, escalate: { after: 15m, to: [cfo] } }",
  );
  expect(rules[0].approvers).toEqual({
    group: "finance",
    quorum: 2,
    owner: false,
    escalate: { after: "15m", to: ["cfo"] },
  });
});

it("keeps an escaped ${ in an expression", async () => {
  const { rules } = await ruleWith("verdict: deny\nwhen: args.text.contains('$${HOME}')");
  expect(rules[0].when).toBe("args.text.contains('${HOME}')");
});

it.each([
  "when: args.a > 1 && oops",
  "when: args.a > 1\n  && oops",
  "when: ' args.a == ''it'' && oops'",
  'when: "args.a == \\"\\u00e9\\U0001F600\\" &&\\t\\\n  oops"',
  "when: >- # why\n  args.a > 1\n\n  && oops",
  "when: |\n  args.a == '한글'\n    && oops",
  "when: args.a == '$${x}' && args.b == '${LONG}' && oops",
  "set: { x: { cel: ' 1 + oops' } }",
  "budget: { limit: 1, per: 1m, by: agent.name + oops }",
])("gives the line and column of a mistake in %j", async (fields) => {
  const lines = fields.split("\n");
  const index = lines.findIndex((line) => line.includes("oops"));
  const [mistake] = await mistakesOf(ruleWith(`${fields}\nverdict: deny`, { LONG: "a much longer value" }));
  expect(mistake).toMatch(new RegExp(`^${index + 3}:${lines[index].indexOf("oops") + 5}: rules\\.0\\.`));
});

it.each([
  ["verdict: deny\napprovers: { group: finance }", "4: rules.0.approvers: needs the verdict hold"],
  ["verdict: hold\napprovers: { group: }", "4: rules.0.approvers.group: has no value"],
  ["verdict: hold\napprovers: { quorom: 2 }", "is not a known key. Did you mean quorum?"],
  [
    "verdict: hold\napprovers: { expires: 1h, escalate: { after: 2h, to: a } }",
    "must be sooner than expires",
  ],
  ["verdict: deny\ntool: [a__b]", "4: rules.0.tool: is not a known key. Did you mean tools?"],
  ["verdict: allow\ntools:", "4: rules.0.tools: has no value"],
  ["verdict: allow\nwhen: # args.a > 1", "4: rules.0.when: has no value"],
  ["verdict: deny\nwhen: !has(args.a)", "4: YAML reads ! as the start of a tag"],
  ["verdict: deny\nwhen: ! has(args.a)", "4: rules.0.when: YAML drops the !"],
  ["when: args.a > 1", "2: rules.0.verdict: is required"],
])("refuses %j", async (fields, mistake) => {
  expect((await mistakesOf(ruleWith(fields)))[0]).toContain(mistake);
});

it("refuses a repeated name, and quotes no variable's value", async () => {
  const text = "rules:\n  - { name: a, verdict: deny }\n  - { name: a, verdict: deny, when: '${KEY}' }";
  expect(await mistakesOf(configFrom(text, { KEY: "hunter2" }))).toEqual([
    "3:38: rules.1.when: is not valid once its variables are filled in",
    "3: rules.1.name: is also another rule's",
  ]);
});
