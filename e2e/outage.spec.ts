import type { Page } from "@playwright/test";
import { press } from "./support/catalog";
import { expect, test } from "./support/console";
import type { Product } from "./support/product";

const CHANGES = "**/api/console/changes";
const isRefresh = (message: { url(): string }) => message.url().includes("_rsc=");
const offline = (page: Page) => page.getByText("Offline. Reconnecting…");

/** Opens the teams, and runs `meanwhile` while a refresh has begun to arrive and waits for a locked table. */
async function duringRefresh(page: Page, product: Product, meanwhile: () => Promise<unknown>) {
  // The feed's first word starts the refresh, so it is held back until the lock is taken.
  const feed = new Promise<() => Promise<void>>((hold) => {
    page.route(CHANGES, (route) => hold(() => route.continue()), { times: 1 });
  });
  await page.goto("/teams");
  const openFeed = await feed;

  await product.withDatabase(async (client) => {
    await client.query("BEGIN; LOCK TABLE teams");
    await Promise.all([page.waitForResponse(isRefresh), openFeed()]);
    await meanwhile();
  });
}

test("a tab outlasts a refresh that is cut midway, refused, or answered with 503", async ({
  page,
  product,
}) => {
  await duringRefresh(page, product, async () => {
    await press(page, "New team");
    await page.getByLabel("Name").fill("typed");
    await product.server.kill();
  });
  await expect(offline(page)).toBeVisible();
  await page.waitForEvent("requestfailed", isRefresh);
  await page.route(/_rsc=/, (route) => route.fulfill({ status: 503 }), { times: 1 });
  await page.waitForResponse((response) => isRefresh(response) && response.status() === 503);
  await press(page, "Create team");
  await expect(page.getByText("Gatehouse did not answer")).toBeVisible();

  await product.server.restart();
  await expect(offline(page)).toBeHidden();
  await expect(page.getByLabel("Name")).toHaveValue("typed");
  await product.act("createTeamAction", { name: "afterwards" });
  await expect(page.getByText("afterwards")).toBeVisible();
});

test("a shutdown lets a page that is under way finish", async ({ page, product }) => {
  const { process } = product.server;
  const ending = Promise.race([
    page.waitForEvent("requestfinished", isRefresh).then(() => "finished"),
    page.waitForEvent("requestfailed", isRefresh).then(() => "cut"),
  ]);
  await duringRefresh(page, product, async () => {
    process.signal("SIGTERM");
    await expect(offline(page)).toBeVisible();
  });

  expect(await process.ended).toBe(0);
  expect(await ending).toBe("finished");
  expect(process.output).not.toContain("failed");
});
