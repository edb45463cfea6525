import { Webhook } from "standardwebhooks";
import { startWebhookReceiver } from "@/test/receivers";
import { clickOn, startSlack } from "@/test/slack";
import { tool } from "@/test/tools";
import { startScriptedUpstream } from "@/test/upstreams/scripted";
import { test as base, expect } from "./support/console";
import { checkScreen } from "./support/screen";

const TOKEN = "the-token-of-the-notified-bot-0123456789";

const serving =
  (start) =>
  async ({}, use) => {
    const server = await start();
    await use(server);
    await server.stop();
  };

const test = base.extend({
  slack: serving(startSlack),
  receiver: serving(() => startWebhookReceiver([500])),
  shop: serving(() => startScriptedUpstream({ tools: [tool("wipe", "destructive")] })),
  serverOptions: ({ slack, shop }, use) =>
    use({
      config: {
        sources: { shop: { kind: "mcp", zone: "internal", url: shop.url } },
        agents: { bot: { token: TOKEN, tools: ["shop__*"] } },
        notifications: { chat: slack.settings },
      },
    }),
});

test("an admin adds a webhook, tests it, retries the test and edits it", async ({ page, receiver }) => {
  await page.goto("/notifications");
  await page.getByRole("button", { name: "Add channel" }).click();
  const dialog = page.getByRole("dialog");
  await checkScreen(page, "add-channel");
  await dialog.getByRole("radio", { name: "Webhook" }).check();
  await dialog.getByLabel("Name").fill("pager");
  await dialog.getByLabel("URL").fill(receiver.settings.url);
  await dialog.getByRole("button", { name: "Add channel" }).click();
  const secret = await dialog.getByText(/^whsec_/).innerText();
  await dialog.getByRole("link", { name: "Open the channel" }).click();

  await page.getByRole("button", { name: "Send a test" }).click();
  const delivery = page.getByRole("row", { name: /^Test/ });
  await expect(delivery).toContainText("The webhook answered HTTP 500.");
  await checkScreen(page, "channel");

  await page.getByRole("button", { name: "Edit" }).click();
  await dialog.getByLabel("Name").fill("on-call");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("heading", { name: "on-call", exact: true })).toBeVisible();
  await delivery.getByRole("button", { name: "Retry" }).click();
  await expect(delivery).toContainText("Sent");

  const { body, headers } = receiver.requests[1];
  expect(new Webhook(secret).verify(body, headers)).toMatchObject({ type: "test" });
  await page.goto("/notifications");
  await expect(page.getByRole("row", { name: /on-call/ })).toContainText("Sent");
  expect(await page.content()).not.toMatch(/whsec_|xoxb-|a-private-path/);
});

/** A headless browser shows no notifications, so this stands in for the system's tray. */
function standInForTray() {
  window.tray = [];
  window.Notification = class {
    static permission = "granted";
    static requestPermission = async () => "granted";
    constructor(title) {
      this.title = title;
      window.tray.push(this);
    }
    close() {}
  };
}

test("an approver hears of a request once across tabs, opens it, and approves in Slack", async ({
  product,
  pageAs,
  slack,
  shop,
}) => {
  const approver = await product.addPerson("approver");
  const first = await pageAs(approver);
  const browser = first.context();
  await browser.addInitScript(standInForTray);
  await first.goto("/account");
  await first.getByRole("button", { name: "Turn on" }).click();
  const second = await browser.newPage();
  await second.goto("/account");
  await expect(second.getByText("On in this browser")).toBeVisible();

  const held = await product.api("calls", { tool: "shop__wipe", waitSeconds: 0 }, TOKEN);
  const titlesIn = (page) => page.evaluate(() => window.tray.map(({ title }) => title));
  await expect.poll(() => titlesIn(first)).toEqual(["Approval needed: bot calls shop__wipe"]);
  const [card] = await Promise.all([
    browser.waitForEvent("page"),
    first.evaluate(() => window.tray[0].onclick()),
  ]);
  await expect(card).toHaveURL(`/approvals/${held.approvalId}`);
  await expect(card.getByRole("button", { name: /^Reject/ })).toBeVisible();
  expect([await titlesIn(second), shop.calls]).toEqual([[], []]);

  await expect.poll(() => slack.messages).toHaveLength(1);
  const [message] = slack.messages;
  await fetch(
    `${product.url}/api/slack/interactions`,
    clickOn(message, "Approve", slack.addMember(approver.email)),
  );
  await expect(card.getByRole("button", { name: /^Reject/ })).toBeHidden();
  await expect.poll(() => message.text).toBe("Approved: bot calls shop__wipe");
  await expect.poll(() => shop.calls).toHaveLength(1);
});
