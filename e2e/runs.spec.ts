import { tool } from "@/test/tools";
import { startScriptedUpstream } from "@/test/upstreams/scripted";
import { expect } from "./support/console";
import { checkScreen } from "./support/screen";
import { BOT_TOKEN, button, test as withShop } from "./support/support-bot";

const EMAIL = "mina.cho@example.com";

const test = withShop.extend({
  serverOptions: async ({ shop }, use) => {
    const chat = await startScriptedUpstream({ tools: [tool("post", "write")] });
    await use({
      config: {
        sources: {
          shop: { kind: "mcp", zone: "internal", url: shop.url },
          chat: { kind: "mcp", zone: "external", url: chat.url },
        },
        agents: { "support-bot": { token: BOT_TOKEN, tools: ["shop__*", "chat__*"] } },
      },
    });
    await chat.stop();
  },
});

test("an admin captures a run, follows its data back to a read, opens the raw call and erases it", async ({
  page,
  product,
  call,
}) => {
  const [agent] = await product.sql("SELECT id FROM agents");
  await page.goto(`/agents/${agent.id}?tab=payloads`);
  await button(page, "Start capturing").click();
  await button(page, "Start").click();
  await expect(page.getByText("100% of this agent’s calls")).toBeVisible();

  const post = (m) =>
    product.api("calls", { tool: "chat__post", arguments: { m }, waitSeconds: 0 }, BOT_TOKEN);
  const read = await call("find_order", { m: EMAIL });
  await call("find_order", {
    m: "Order 1042 left the warehouse in Busan on Tuesday with two crates of pears.",
  });
  const held = await post("Hello");
  await product.api(`admin/approvals/${held.approvalId}/decision`, { decision: "reject" });
  const denied = await post(EMAIL);
  await page.reload();
  await expect(page.getByRole("link", { name: "shop__find_order" })).toHaveCount(2);
  await checkScreen(page, "agent-payloads");

  await page.goto(`/traces/${denied.id}`);
  await page.getByRole("link", { name: "The agent's calls" }).click();
  await expect(page.locator(`#${held.id}`)).toContainText("Rejected by");
  await checkScreen(page, "run");
  await page.locator(`#${denied.id} a[href="#${read.id}"]`).press("Enter");
  await page.keyboard.press("Tab");
  await expect(page.locator(`#${read.id}`).getByRole("link")).toBeFocused();
  await page.keyboard.press("Enter");

  await button(page, "Open raw capture").click();
  await expect(page.getByText(EMAIL)).toHaveCount(0);
  await button(page, "Open").click();
  await expect(page.getByRole("region", { name: "raw arguments" })).toContainText(EMAIL);
  await checkScreen(page, "raw-capture");
  await button(page, "Done").click();

  await button(page, "Erase payloads").click();
  await button(page, "Erase").click();
  await expect(page.getByText("No text of it is kept.")).toHaveCount(2);
  await expect(button(page, "Open raw capture")).toBeHidden();

  await page.goto("/audit");
  await expect(page.getByText(`erased the payloads of the trace ${read.id}`)).toBeVisible();
  await expect(page.getByText("opened the raw capture of a call of the agent support-bot")).toBeVisible();
});
