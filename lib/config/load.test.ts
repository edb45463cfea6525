import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { defaultLimits } from "@/lib/core/limits";
import { configFrom, mistakesOf } from "@/test/config";
import { temporaryFolder } from "@/test/temporary-folder";
import { ConfigDocument } from "./document";
import { loadConfig } from "./load";

const SAMPLE = `# The support team's gate
sources:
  chat:
    kind: mcp
    zone: external
    url: http://127.0.0.1:9000/mcp
    prefix: false
    tools: { post: { effect: write } }

teams:
  support: { tools: ["chat__*"] }
agents:
  bot:
    token: \${BOT_TOKEN}
    team: support
    tools: [chat__post]
    wait: 2m
  idle:
limits:
  callSeconds: \${SECONDS}
`;
const ENV = { BOT_TOKEN: "a-token-for-the-bot\n", SECONDS: "90" };

const DECLARED = {
  isBlank: false,
  sources: [
    {
      name: "chat",
      zone: "external",
      prefix: false,
      tools: { post: { effect: "write" } },
      settings: { kind: "mcp", url: "http://127.0.0.1:9000/mcp" },
    },
  ],
  teams: [{ name: "support", tools: ["chat__*"] }],
  agents: [
    { name: "bot", token: "a-token-for-the-bot", team: "support", tools: ["chat__post"], wait: 120 },
    { name: "idle", tools: [] },
  ],
  limits: { ...defaultLimits, callSeconds: 90 },
};

const stdio = async (fields: string, env = {}) =>
  configFrom(`sources:\n  s:\n    kind: mcp\n    zone: internal\n${fields.replace(/^/gm, "    ")}`, env);

describe("a sound file", () => {
  it.each([
    ["as it is", SAMPLE],
    ["with a BOM and CRLF", `\uFEFF${SAMPLE.replaceAll("\n", "\r\n")}`],
    ["with blank lines and trailing spaces", `\n\n${SAMPLE.replaceAll("\n", "  \n\n")}`],
    ["with bare carriage returns", SAMPLE.replaceAll("\n", "\r")],
    ["with document markers", `---\n${SAMPLE}...\n`],
  ])("loads %s", async (_, text) => {
    expect(await configFrom(text, ENV)).toMatchObject(DECLARED);
  });

  it("may be JSON, indented with tabs", async () => {
    const json = JSON.stringify(
      { agents: { bot: { wait: 0, team: null } }, limits: { jsonDepth: 8 } },
      null,
      "\t",
    );
    const { agents, limits } = await configFrom(json);
    expect(agents).toEqual([{ name: "bot", wait: 0, tools: [] }]);
    expect(limits.jsonDepth).toBe(8);
  });

  it("passes numbers and booleans to a program as they were written", async () => {
    const { sources } = await stdio(
      "command: [run, 007, 1.10, 1e3, ~, True]\nenv: { PORT: 8080, ID: 12345678901234567890, ON: no }",
    );
    expect(sources[0].settings).toMatchObject({
      command: ["run", "007", "1.10", "1e3", "~", "True"],
      env: { PORT: "8080", ID: "12345678901234567890", ON: "no" },
    });
  });

  it("starts a program in the file's folder, or in one relative to it", async () => {
    const plain = await stdio("command: [run]");
    expect(plain.sources[0].settings.cwd).toBe(dirname(plain.file));
    const nested = await stdio("command: [run]\ncwd: ./tools");
    expect(nested.sources[0].settings.cwd).toBe(join(dirname(nested.file), "tools"));
  });

  it("may share settings through anchors and merges", async () => {
    const { agents } = await configFrom(
      "agents:\n  a: &base { wait: 5, tools: [s__x] }\n  b: { <<: *base, wait: 7 }",
    );
    expect(agents[1]).toEqual({ name: "b", wait: 7, tools: ["s__x"] });
  });

  it.each([
    ["45s", 45],
    ["45", 45],
    ["0", 0],
    ["1m 30S", 90],
    ["1h", 3600],
  ])("reads a wait of %s", async (wait, seconds) => {
    expect((await configFrom(`agents: { a: { wait: ${wait} } }`)).agents[0].wait).toBe(seconds);
  });
});

describe("variables", () => {
  it("are read once, and can be escaped", async () => {
    const { sources } = await stdio('command: [run, "${A}-${A}", "$${A}", "$A $$"]', { A: "${B}" });
    expect(sources[0].settings.command).toEqual(["run", "${B}-${B}", "${A}", "$A $$"]);
  });

  it("cannot add structure, whatever they hold", () => {
    const hostile = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.constantFrom("x\nagents: {}", "[a]", "null", "*a", ""),
    );
    fc.assert(
      fc.property(hostile, (V) => {
        expect(new ConfigDocument("f", "a: ${V}", { variables: { V } }).value).toEqual({ a: V });
      }),
      { seed: 1 },
    );
  });
});

describe("mistakes", () => {
  it("are all given at once, each with its line and cause", async () => {
    const text = `source: {}
sources:
  crm: { kind: mainframe, zone: internal }
  chat:
    kind: mcp
    zoen: external
    url: \${CHAT_URL}
    tools: { post: { effect: harmless } }
agents:
  bot:
    token: short
    wait: 1s
    wait: soon
    tools:
      - chat.post
      - chat
    models: [large]
providers: []
limits: { jsonDepth: 0 }
`;
    expect(await mistakesOf(configFrom(text))).toEqual([
      "1: source: is not a known key. Did you mean sources?",
      expect.stringMatching(
        /^3: sources.crm.kind: is not supported by this version. The kinds of source are: mcp/,
      ),
      expect.stringMatching(/^4: sources.chat.zone: is required/),
      "6: sources.chat.zoen: is not a known key. Did you mean zone?",
      "7: sources.chat.url: the environment variable CHAT_URL is not set",
      "8: sources.chat.tools.post.effect: must be one of read, write, destructive",
      expect.stringMatching(/^11: agents.bot.token: must have at least 8 characters/),
      "13: this key is given twice",
      "13: agents.bot.wait: must be a time such as 45s, 2m or 0",
      expect.stringMatching(/^15: agents.bot.tools.0: must be source__tool.* Did you mean chat__post\?$/),
      expect.stringMatching(/^16: .* Did you mean chat__\*\?$/),
      expect.stringMatching(/^17: agents.bot.models.0: must be provider/),
      expect.stringMatching(/^18: providers: must be a mapping/),
      "19: limits.jsonDepth: must be at least 1",
    ]);
  });

  it.each([
    ["agents:\n\tbot: {}", "2: YAML is indented with spaces"],
    ["agents: { bot: { token: ${T} } }", "1: inside { } or [ ], a variable needs quotes"],
    ["agents:\n  bot:\n    token: ${T:-fallback}", "3: agents.bot.token: write a variable as ${NAME}"],
    ["agents:\n  ${NAME}: {}", "2: agents: variables are read in values"],
    ["agents: {}\n---\nagents: {}", "2: the file holds a second YAML document"],
    ["agents: [bot]", "1: agents: must be a mapping"],
    ["agents: { bot: { tools: s__x } }", "1: agents.bot.tools: must be a list"],
    ["agents: { bot: { wait: 721h } }", "1: agents.bot.wait: may be at most 30 days"],
    ["agents: { __proto__: {} }", "1: agents: __proto__ cannot be a key"],
    ["agents: &a { bot: *a }", "1: an alias refers to itself"],
    ["agents:\n  a: { token: same-token }\n  b: { token: same-token }", "3: agents.b.token: is also a's"],
    ["sources: { s: { kind: MCP, zone: internal } }", "Did you mean mcp?"],
    ["```yaml\nagents: {}\n```", "1: this is a Markdown fence"],
    ["just words", "1: must be a mapping"],
  ])("in %j name their cause", async (text, cause) => {
    expect((await mistakesOf(configFrom(text)))[0]).toContain(cause);
  });

  it.each([
    "agents:\n  bot:\n    token: hunter2 hunter2",
    "agents:\n  bot:\n    token: *hunter2",
    "agents:\n  bot:\n    token: !hunter2",
    "agents:\n  bot:\n    token: |hunter2",
    'agents:\n  bot:\n    token: "abc" hunter2',
    "agents:\n  bot: { token:hunter2 }",
    "agents:\n  bot:\n    wait: hunter2",
    "sources:\n  s: { kind: mcp, zone: hunter2, url: 'ftp://u:hunter2@host' }",
    "sources:\n  s: { kind: mcp, zone: internal, command: [x], env: { KEY=hunter2 } }",
  ])("in %j never quote the secret", async (text) => {
    expect((await mistakesOf(configFrom(text))).join()).not.toContain("hunter2");
  });

  it("are the only way in which a damaged file fails", () => {
    const damage = fc.tuple(
      fc.nat(SAMPLE.length),
      fc.nat(8),
      fc.constantFrom(..."\n\t:-[]{}&*!?\"'#,", "<<: ", ""),
    );
    return fc.assert(
      fc.asyncProperty(damage, async ([at, length, insert]) => {
        const text = SAMPLE.slice(0, at) + insert + SAMPLE.slice(at + length);
        await configFrom(text, ENV).catch((error) => expect(error.message).toMatch(/gatehouse\.yaml:\d+: /));
      }),
      { seed: 2, numRuns: 100 },
    );
  });

  it("name a kind of source that is a mapping", async () => {
    const mistakes = await mistakesOf(configFrom("sources: { chat: { kind: { toString: 1 } } }"));
    expect(mistakes.join()).toContain("The kinds of source are");
  });

  it("name a file that is missing, or is not UTF-8", async () => {
    const file = join(temporaryFolder(), "gate.yaml");
    await expect(loadConfig(file, {})).rejects.toThrow(`${file} cannot be read: there is no such file`);
    writeFileSync(file, "\uFEFFagents: {}", "utf16le");
    await expect(loadConfig(file, {})).rejects.toThrow("Save it as UTF-8");
  });
});
