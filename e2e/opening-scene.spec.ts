import pg from "pg";
import { startThrowawayDatabase } from "@/lib/db/embedded/throwaway";
import { inventCustomers } from "@/lib/demo/people";
import { connectClient, textOf } from "@/test/mcp-clients";
import { tool } from "@/test/tools";
import { type ScriptedUpstream, startScriptedUpstream } from "@/test/upstreams/scripted";
import { follow, press } from "./support/catalog";
import { test as base, expect } from "./support/console";
import { checkScreen } from "./support/screen";
import { BOT_TOKEN } from "./support/support-bot";

const text = { type: "string" };

const test = base.extend<{ chat: ScriptedUpstream }>({
  chat: async ({}, use) => {
    const inputSchema = { type: "object", properties: { channel: text, text } };
    const chat = await startScriptedUpstream({ tools: [tool("post", "write", { inputSchema })] });
    await use(chat);
    await chat.stop();
  },

  serverOptions: async ({ chat }, use) => {
    const crm = await startThrowawayDatabase();
    const client = new pg.Client(crm.url);
    await client.connect();
    await client.query("CREATE TABLE customers (id integer, name text, email text, phone text, tier text)");
    await client.query("INSERT INTO customers SELECT * FROM json_populate_recordset(NULL::customers, $1)", [
      JSON.stringify(inventCustomers()),
    ]);
    await client.end();
    await use({
      config: {
        sources: {
          crm: { kind: "postgres", zone: "internal", url: crm.url },
          chat: { kind: "mcp", zone: "external", url: chat.url },
        },
        agents: { "support-bot": { token: BOT_TOKEN, tools: ["crm__query", "chat__post"] } },
      },
    });
    await crm.stop();
  },
});

test("VIP customers are read masked, and stopped on their way to a partner", async ({
  page,
  product,
  chat,
}) => {
  const agent = await connectClient(product.url, BOT_TOKEN);
  const { rows } = (await agent.call("crm__query", { sql: "SELECT * FROM customers WHERE tier='VIP'" }))
    .structuredContent;
  expect(rows).toHaveLength(1247);
  expect(rows[0]).toMatchObject({ name: "홍**", phone: "010-****-1234" });
  expect(rows.filter((row) => [row.name, row.email, row.phone].some((cell) => !cell.includes("*")))).toEqual(
    [],
  );

  const list = rows.map(({ name, phone }) => `${name}, ${phone}`).join("\n");
  const post = await agent.call("chat__post", { channel: "#partner-external", text: list });
  expect(post.isError).toBe(true);
  expect(textOf(post)).toMatch(/^FLOW_DENIED.*The argument text/s);
  expect(chat.calls).toEqual([]);

  await test.step("an admin makes #team internal, with no expression", async () => {
    await page.goto("/policy/new");
    await page.getByLabel("Name", { exact: true }).fill("team-is-inside");
    await page.getByRole("combobox", { name: "Tools" }).fill("chat__post");
    await page.keyboard.press("Enter");
    await press(page, "Add a condition");
    const condition = page.getByRole("group", { name: "Condition 1" });
    await condition.getByLabel("What to test").selectOption("channel");
    await condition.getByLabel("Value").fill("#team");
    await page.getByRole("radio", { name: "Set zone" }).check();
    await page.getByLabel("Zone", { exact: true }).selectOption("Internal");
    await page.getByRole("textbox", { name: "Arguments" }).fill('{"text": "Ask ann@example.org"}');
    await press(page, "Test the call");
    await expect(page.getByRole("region", { name: "Explanation" })).toContainText(
      /Hold.*Flow control decided.*External.*It carries personal data/,
    );
    await checkScreen(page, "rule-zone");
    await press(page, "Save rule");
    await expect(page.getByRole("table", { name: "Rules" })).toContainText("counts as internal");
    await agent.call("chat__post", { channel: "#team", text: "The VIP list is ready." });
    expect(chat.calls).toHaveLength(1);
    await agent.close();
  });

  await page.goto("/traces");
  await page.getByLabel("Flow").selectOption("Stopped by flow");
  await expect(page.locator("tbody tr")).toHaveText([/Denied.*chat__post.*FLOW_DENIED/]);
  await follow(page, "chat__post");
  const refusal = page.getByRole("list", { name: "Flow control" }).getByRole("listitem").first();
  await expect(refusal).toContainText("It carries personal data from a confidential read");
  await expect(page.getByRole("region", { name: "arguments, part 1" })).toHaveText("#partner-external");
  await checkScreen(page, "scene-post");

  await refusal.getByRole("link", { name: "the result of crm__query" }).click();
  await expect(page.getByRole("row", { name: /홍\*\*.*010-\*{4}-1234/ })).toBeVisible();
  await expect(page.getByText("Cut short")).toBeVisible();
  await expect(page.getByRole("list", { name: "Masked for the agent" })).toContainText(/phone.* × 1,247/i);
  await expect(page.getByRole("list", { name: "Stopped calls" })).toContainText("chat__post");
  await checkScreen(page, "scene-query");
  await page.getByRole("radiogroup", { name: "View of the result" }).getByLabel("JSON").check();
  await expect(page.getByRole("region", { name: "result as JSON" })).toContainText("홍**");
  expect(await page.content()).not.toMatch(/홍길동|010-0000-1234/);
});
