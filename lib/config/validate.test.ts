import { expect, it } from "vitest";
import { configFrom, mistakesOf } from "@/test/config";
import { validateConfig } from "./validate";

const SECRETS = `sources:
  crm: { kind: postgres, zone: internal, url: "\${CRM_URL}" }
  old: { kind: mysql, zone: internal, url: "mysql://app:\${PASSWORD}@db:\${PORT}/old" }
  chat: { kind: mcp, zone: external, url: "\${CHAT_URL}", headers: { Key: "\${KEY}" } }
agents:
  a: { token: "\${A}" }
  b: { token: "\${B}" }
rules:
  - { name: opa, consult: { url: "\${OPA}", token: "\${KEY}" } }
`;
const withoutSecrets = (text) => configFrom(text, {}, { secretsOptional: true });

it("does without secrets only when asked, and only where secrets go", async () => {
  expect(await mistakesOf(configFrom(SECRETS))).toHaveLength(8);
  const { offers, warnings } = await validateConfig(await withoutSecrets(SECRETS));
  expect([[...offers.keys()], warnings]).toEqual([["crm", "old"], []]);

  const others = `${SECRETS}  - { name: big, verdict: deny, when: "args.n > \${MOST}" }`.replace(
    "zone: internal",
    'zone: internal, maxRows: "${ROWS}"',
  );
  expect(await mistakesOf(withoutSecrets(others))).toEqual([
    "2: sources.crm.maxRows: the environment variable ROWS is not set",
    "10: rules.1.when: the environment variable MOST is not set",
  ]);
});

it("refuses a misspelt tool, and a name that the file does not declare unless it is partial", async () => {
  const config = (rule) => withoutSecrets(`${SECRETS}  - { name: no, verdict: deny, ${rule} }`);
  expect(
    await mistakesOf(validateConfig(await config("tools: [crm__exectue, chat__any]"), { partial: true })),
  ).toEqual([
    "10: rules.1.tools.0: crm__exectue matches nothing that crm offers. Did you mean crm__execute?",
  ]);

  const elsewhere = await config("agents: [laptop]");
  expect(await mistakesOf(validateConfig(elsewhere))).toEqual(["10: rules.1.agents.0: names no agent"]);
  expect((await validateConfig(elsewhere, { partial: true })).warnings).toHaveLength(1);
});

it("takes a hand-written schema with its types, and warns of one that cannot be served", async () => {
  const warningsOf = async (id) => {
    const source = `{ kind: http, zone: internal, url: "http://127.0.0.1:1/", schema: { properties: { id: ${id} } } }`;
    return (await validateConfig(await configFrom(`sources: { api: ${source} }`))).warnings;
  };
  expect(await warningsOf("{ type: integer, minimum: 1, maximum: 9223372036854775807 }")).toEqual([]);
  expect(await warningsOf("5")).toEqual([expect.stringContaining("api__call would be withheld")]);
});

it("refuses two spellings of one name", async () => {
  const twins = configFrom(`teams:\n  é: {}\n  ${"é".normalize("NFD")}: {}`);
  expect(await mistakesOf(twins)).toEqual([expect.stringContaining("is listed twice")]);
});
