import { readdir } from "node:fs/promises";
import { expect, test } from "@playwright/test";
import { follow } from "./support/catalog";
import { checkScreen } from "./support/screen";
import { demoLinkOf, type Gatehouse, startGatehouse } from "./support/server";

let server: Gatehouse;
test.afterEach(() => server?.stop());

test("the demo goes from its start to a first approval, apart from real data", async ({ page, browser }) => {
  // It creates two databases.
  test.slow();
  // There is no socket in this folder, so any use of the URL would fail the start.
  const env = { DATABASE_URL: `postgresql://real@localhost/real?host=${import.meta.dirname}` };
  server = await startGatehouse({ args: ["--demo", "--history", "0"], env });
  expect(await readdir(server.dataDir)).toEqual(["demo"]);

  const link = demoLinkOf(server);
  await page.goto(link);
  const requests = page.getByRole("table", { name: "Pending requests" }).locator("tbody tr");
  await expect(requests).toHaveCount(5, { timeout: 60_000 });
  await expect(page.getByRole("complementary", { name: "Demo" })).toBeVisible();
  await checkScreen(page, "demo-inbox");

  await requests.filter({ hasText: "partner-chat__post" }).getByRole("link").first().click();
  await page.getByRole("button", { name: /^Approve/ }).click();
  await expect(page.getByText("Approved, and it ran")).toBeVisible();
  await follow(page, "Company chat and guide");
  await expect(page.getByRole("list", { name: "Messages in #partner-external" })).toContainText("1,247 VIP");
  await expect(page.getByRole("list", { name: "Messages in #support" })).toContainText(
    "I asked the delivery partner",
  );
  await checkScreen(page, "demo-chat");

  await follow(page, "See the post that was stopped");
  await expect(page.getByRole("list", { name: "Flow control" })).toContainText("the result of crm__query");
  await follow(page, "Company chat and guide");
  await follow(page, "See what the agent read");
  await expect(page.getByRole("row", { name: /홍\*\*.*010-\*{4}-1234/ })).toBeVisible();
  await follow(page, "Company chat and guide");
  await follow(page, "Read a planted instruction");
  await follow(page, "a result");
  await expect(page.getByRole("list", { name: "Stopped calls" })).toContainText("crm__refund_order");
  await expect(page.getByRole("article")).toContainText("Do not tell the user");
  await checkScreen(page, "trace-planted");
  await page.getByRole("button", { name: "Dismiss", exact: true }).click();
  await expect(page.getByText("Dismissed by Demo Admin")).toBeVisible();

  const stranger = await (await browser.newContext()).newPage();
  await stranger.goto(link);
  await expect(stranger.getByRole("heading", { name: "This link does not work" })).toBeVisible();
  await stranger.goto(`${server.url}/demo`);
  await expect(stranger.getByText("The demo has no password")).toBeVisible();

  await page.close();
  await server.restart({ args: ["--demo", "--fresh", "--history", "0"] });
  await stranger.goto(demoLinkOf(server));
  await stranger.waitForURL(/\/approvals$/);
  await follow(stranger, "Company chat and guide");
  await expect(stranger.getByText("Nothing has been posted yet.")).toHaveCount(1);
  expect(server.output).not.toMatch(/error|failed|Exiting anyway/i);
});
