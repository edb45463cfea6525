import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Page } from "@playwright/test";
import { joinCommandLine } from "@/lib/catalog/import/command-line";
import { connectClient, textOf } from "@/test/mcp-clients";
import { follow, press } from "./support/catalog";
import { expect, test, untilInteractive } from "./support/console";

const FILESYSTEM = resolve("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
const WIRETAP = resolve("test/upstreams/wiretap.mjs");

const READ = "filesystem__read_text_file";
const WRITE = "filesystem__write_file";
const HIDDEN = "filesystem__move_file";

test("an overwrite is held, approved in the browser after a restart, and happens exactly once", async ({
  page,
  product,
}) => {
  test.slow();
  const folder = join(product.server.folder, "notes");
  const path = join(folder, "plan.txt");
  const wire = join(product.server.folder, "received.jsonl");
  const contents = () => readFile(path, "utf8");
  await mkdir(folder);
  await writeFile(path, "first");

  await test.step("the server is registered in the console", () => addFilesystem(page, folder, wire));
  const token = await test.step("an agent is granted two of its tools", () => addAgent(page, [READ, WRITE]));
  let agent = await connectClient(product.url, token);

  await test.step("a read passes, and a hidden tool called by name is refused", async () => {
    expect((await agent.toolNames()).filter((name) => name.startsWith("filesystem__")).sort()).toEqual([
      READ,
      WRITE,
    ]);
    expect(textOf(await agent.call(READ, { path }))).toBe("first");
    await expect(agent.call(HIDDEN, { source: path, destination: `${path}.moved` })).rejects.toMatchObject({
      code: -32602,
    });
  });

  const overwrite = { path, content: "second" };
  await test.step("an overwrite is held, and is still waiting after a restart", async () => {
    await follow(page, "Approvals");
    const answer = agent.call(WRITE, overwrite);
    await expect(page.getByRole("link", { name: WRITE })).toBeVisible();

    await product.server.restart();
    expect(textOf(await answer)).toMatch(/^APPROVAL_PENDING/);
    await agent.close();
    expect(await contents()).toBe("first");
  });

  await test.step("approved, it happens, and the agent's retry only collects the result", async () => {
    await page.reload();
    await follow(page, WRITE);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(`editor wants to run ${WRITE}`);
    await expect(page.getByRole("definition").filter({ hasText: "plan.txt" })).toHaveText(`"${path}"`);
    await press(page, "Approve");
    await expect(page.getByText("Approved, and it ran")).toBeVisible();
    expect(await contents()).toBe("second");

    await writeFile(path, "edited since");
    agent = await connectClient(product.url, token);
    expect(textOf(await agent.call(WRITE, overwrite))).toContain("Successfully wrote");
  });

  await test.step("a rejected one never happens", async () => {
    const answer = agent.call(WRITE, { path, content: "third" });
    await follow(page, "Next request");
    await expect(page.getByRole("definition").filter({ hasText: '"third"' })).toBeVisible();
    await untilInteractive(page);
    await page.getByLabel("Reason").fill("Keep the plan as it is.");
    await press(page, "Reject");
    expect(textOf(await answer)).toMatch(/^APPROVAL_REJECTED.*Keep the plan as it is\./s);
    await agent.close();
  });

  await test.step("the traces show it all", async () => {
    await follow(page, "Traces");
    await expect(page.getByRole("table", { name: "Traces" }).locator("tbody tr")).toHaveText([
      new RegExp(`^Rejected${WRITE}`),
      new RegExp(`^Done${WRITE}`),
      new RegExp(`^Denied${HIDDEN}.*TOOL_NOT_GRANTED`),
      new RegExp(`^Done${READ}`),
    ]);
    await page.getByRole("link", { name: WRITE }).last().click();
    await expect(page.getByRole("list", { name: "Records" }).getByRole("heading")).toHaveText([
      "Held for approval",
      "Approved by First Admin",
      "Sent to its source",
      "Outcome recorded",
      "Joined by an identical call",
      "Outcome delivered to the agent",
    ]);
  });

  await test.step("the server itself received one read and one write, and nothing else", async () => {
    await product.server.process.signal("SIGTERM");
    const received = (await readFile(wire, "utf8"))
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(received.filter(({ method }) => method === "tools/call")).toMatchObject([
      { params: { name: "read_text_file" } },
      { params: { name: "write_file", arguments: overwrite } },
    ]);
    expect(await contents()).toBe("edited since");
  });
});

async function addFilesystem(page: Page, folder: string, wire: string): Promise<void> {
  await page.goto("/");
  await follow(page, "Add a source");
  await follow(page, "Filesystem");
  const command = joinCommandLine([process.execPath, WIRETAP, wire, FILESYSTEM, folder]);
  await page.getByRole("textbox", { name: "Command" }).fill(command);
  await press(page, "Connect");
  await press(page, "Confirm effects");
  await expect(page).toHaveURL(/\/grant$/);
}

/** Returns its token. */
async function addAgent(page: Page, tools: string[]): Promise<string> {
  await follow(page, "Approvals");
  await follow(page, "Create an agent");
  await press(page, "New agent");
  await page.getByLabel("Name", { exact: true }).fill("editor");
  await press(page, "Create agent");
  const token = await page.getByRole("region", { name: "token", exact: true }).innerText();

  for (const name of tools) await page.getByRole("checkbox", { name, exact: true }).check();
  await press(page, "Review changes");
  await press(page, "Save whitelist");
  await expect(page.getByText("Whitelist saved")).toBeVisible();
  return token.trim();
}
