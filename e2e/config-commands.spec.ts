import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { runGatehouse } from "./support/command";
import { startGatehouse } from "./support/server";

const env = { AGENT_BOT_TOKEN: "the-token-of-the-bot" };
const CONFIG = `sources:
  docs: { kind: files, zone: internal, root: . }
agents:
  bot: { token: "\${AGENT_BOT_TOKEN}", tools: [docs__list] }
`;
const STRICTER = `${CONFIG}rules:\n  - { name: closed, tools: [docs__list], verdict: deny }\n`;

test("a file is checked, tested, compared, applied and exported from the command line", async () => {
  // It starts a dozen processes, two of them with a database.
  test.slow();
  const server = await startGatehouse({ config: CONFIG, env });
  const run = (line: string, variables = {}) =>
    runGatehouse(line.split(" "), { cwd: server.folder, env: variables });
  const write = (name: string, text: string) => writeFile(join(server.folder, name), text);
  async function codeOfCall() {
    const response = await fetch(`${server.url}/api/v1/calls`, {
      method: "POST",
      headers: { authorization: `Bearer ${env.AGENT_BOT_TOKEN}` },
      body: JSON.stringify({ tool: "docs__list", arguments: {} }),
    });
    return (await response.json()).code;
  }
  const ended = (status: number, text: string) => ({ status, output: expect.stringContaining(text) });

  try {
    await write("next.yaml", STRICTER);
    await write("cases.yaml", "cases:\n  - { agent: bot, tool: docs__list, expect: deny }\n");
    expect(await run("config validate next.yaml")).toEqual(ended(1, "AGENT_BOT_TOKEN is not set"));
    expect(await run("config validate next.yaml --without-secrets")).toEqual(ended(0, "1 rule"));
    expect(await run("policy test --config next.yaml cases.yaml")).toEqual(
      ended(0, "PASS: 1 passed, 0 failed."),
    );
    expect(await run("policy test --config gatehouse.yaml cases.yaml")).toEqual(ended(1, "(cases.yaml:2)"));
    expect(await run("policy test cases.yaml")).toEqual(ended(2, "takes --config FILE"));

    expect(await run("config diff next.yaml --data-dir data", env)).toEqual(ended(3, "+ rule closed"));
    expect(await codeOfCall()).toBeUndefined();
    expect(await run("policy replay --config next.yaml --data-dir data --last 1h", env)).toEqual(
      ended(3, "allow -> deny: "),
    );
    expect(await run("config apply next.yaml --data-dir data", env)).toEqual(ended(0, "Applied 1 change."));
    await expect.poll(codeOfCall).toBe("POLICY_DENIED");

    await server.process.signal("SIGTERM");
    await write("exported.yaml", (await run("config export --data-dir data")).output);
    expect(await run("config diff exported.yaml --data-dir data", env)).toEqual(
      ended(0, "No change in behaviour."),
    );
  } finally {
    await server.stop();
  }
});
