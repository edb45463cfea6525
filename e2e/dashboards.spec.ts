import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { fillHistory } from "@/bench/long-history";
import { expect, test } from "./support/console";
import type { Product } from "./support/product";
import { checkScreen } from "./support/screen";

const TRACES = 4000;

async function fill(product: Product): Promise<void> {
  await product.withDatabase((client) => fillHistory(client, TRACES));
  const counted =
    "SELECT sum(allow + warn + mask + hold + deny)::int FROM call_tallies WHERE agent_id = '*' AND minutes = 15";
  await expect.poll(() => product.sql(counted), { timeout: 60_000 }).toEqual([{ sum: TRACES }]);
}

const panel = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

async function expectChart(page: Page, name: string): Promise<void> {
  await expect(page.getByText("Times in Asia/Seoul")).toBeVisible();
  await expect(panel(page, name).getByRole("application")).toBeVisible();
}

test("the Overview is home, and a figure leads to its calls and into a file", async ({ page, product }) => {
  await fill(product);
  await page.goto("/");
  await expect(page).toHaveURL("/overview");
  await expectChart(page, "Calls by verdict");
  await page.getByRole("combobox", { name: "Range" }).selectOption("30d");
  await expect(page).toHaveURL("/overview?range=30d");
  await checkScreen(page, "overview");

  await page.getByRole("button", { name: "Calls by verdict as a table" }).click();
  const denied = panel(page, "Calls by verdict").locator("a[href*='counted=deny']").first();
  const [day, count] = [await denied.locator("xpath=ancestor::tr/th").innerText(), await denied.innerText()];

  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "Calls by verdict as CSV" }).click();
  const file = await readFile(await (await downloading).path(), "utf8");
  expect(file).toMatch(new RegExp(`^"${day}",\\d+,\\d+,\\d+,\\d+,${count}\r$`, "m"));

  await denied.click();
  await expect(page).toHaveURL(/\/traces\?since=[\d-]+T15%3A00/);
  await expect(page.getByRole("table", { name: "Traces" }).locator("tbody tr")).toHaveCount(
    Math.min(Number(count), 50),
  );
});

test("unused tools are revoked from Growth, and Fatigue leads to a person's decisions", async ({
  page,
  product,
}) => {
  await fill(product);
  await page.goto("/growth");
  await expectChart(page, "Whitelist size by agent");
  await checkScreen(page, "growth");

  await page.getByRole("combobox", { name: "Agent" }).selectOption({ label: "agent-1" });
  await expect(panel(page, "Whitelist size by agent").getByRole("listitem")).toHaveText(["agent-1"]);
  const revoke = page.getByRole("button", { name: /^Revoke \d+ unused tools/ });
  const offered = Number(/\d+/.exec(await revoke.innerText()));
  const countGrants = async () => (await product.sql("SELECT FROM grants")).length;
  const before = await countGrants();
  await revoke.click();
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByText("Unused tools revoked")).toBeVisible();
  expect(await countGrants()).toBe(before - offered);

  await page.goto("/fatigue?range=90d");
  await expectChart(page, "Approving as a sitting goes on");
  await checkScreen(page, "fatigue");
  await panel(page, "Approvers").getByRole("link", { name: "Approver 1" }).click();
  await expect(page.getByRole("table", { name: "Decisions" }).locator("tbody tr").first()).toContainText(
    "Approver 1",
  );
});
