import { execFileSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, it, onTestFinished } from "vitest";
import { parse as parseYaml } from "yaml";
import { SECOND } from "@/lib/core/clock";
import { TIME_TO_RUN } from "@/lib/gate/wait";
import { startScene } from "@/test/scene";
import { clients, waitFits } from "./clients";
import { claudeCode, curl, cursor, springAi, vsCode } from "./snippets";

const AWKWARD = { url: "http://[::1]:3000", token: `it's "$(false)" \\ \`x\``, tool: "a__b'c" };

/** The arguments that a shell passes to the snippet's program. */
function argumentsOf([{ text }]) {
  const printed = execFileSync("sh", ["-c", text.replace(/^\w+/, "printf '%s\\n'")], { encoding: "utf8" });
  return printed.trimEnd().split("\n");
}

it("advises for each client a wait that fits it, overrun included", () => {
  const overrun = TIME_TO_RUN / SECOND;
  for (const client of clients) expect(waitFits(client, client.waitSeconds, overrun), client.name).toBe(true);
  expect(
    waitFits(
      clients.find(({ id }) => id === "cursor"),
      55,
      overrun,
    ),
  ).toBe(false);
});

it("quotes what it fills in", () => {
  const header = `Authorization: Bearer ${AWKWARD.token}`;
  expect(argumentsOf(claudeCode(AWKWARD)).slice(-3)).toEqual([`${AWKWARD.url}/api/mcp`, "--header", header]);
  expect(argumentsOf(curl(AWKWARD))).toEqual(
    expect.arrayContaining([header, '{"tool":"a__b\'c","arguments":{}}']),
  );
  expect(parseYaml(springAi(AWKWARD)[0].text)["gatehouse.token"]).toBe(AWKWARD.token);
});

it("gives editors an address and headers with which an MCP client can call a tool", async () => {
  const { gate, token } = await startScene();
  const input = { url: gate.url, token, tool: "app__get" };
  const entries = [JSON.parse(cursor(input)[0].text).mcpServers, JSON.parse(vsCode(input)[0].text).servers];

  for (const { gatehouse } of entries) {
    const client = new Client({ name: "editor", version: "1" });
    onTestFinished(() => client.close());
    const requestInit = { headers: gatehouse.headers };
    await client.connect(new StreamableHTTPClientTransport(new URL(gatehouse.url), { requestInit }));
    expect(await client.callTool({ name: input.tool, arguments: {} })).toMatchObject({
      content: [{ text: "{}" }],
    });
  }
});
