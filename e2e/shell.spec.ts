import { tool } from "@/test/tools";
import { startScriptedUpstream } from "@/test/upstreams/scripted";
import { expect, test, untilInteractive } from "./support/console";
import { checkScreen } from "./support/screen";

test("the keyboard reaches screens, rows, commands and help", async ({ page, product }) => {
  const { id } = await product.invite("member");
  const type = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.goto("/account");
  await untilInteractive(page);

  await type("Tab");
  await expect(page.getByRole("link", { name: "Skip to content" })).toBeInViewport();
  await type("Enter");
  await expect(page.getByRole("main")).toBeFocused();

  await type("g", "u");
  await expect(page.getByRole("table", { name: "Users" })).toBeVisible();
  await type("/", "j", "?");
  await expect(page.getByRole("searchbox")).toHaveValue("j?");
  await page.getByRole("button", { name: "Clear" }).click();
  await expect(page.getByRole("link", { name: "Member 1" })).toBeVisible();
  await type("j", "j", "k", "j", "Enter");
  await expect(page).toHaveURL(`/users/${id}`);

  await type("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toBeVisible();
  await checkScreen(page, "help");
  await type("Escape", "Control+k");
  await expect(page.getByRole("dialog", { name: "Command menu" })).toBeVisible();
  await checkScreen(page, "commands");
  await page.keyboard.type("account");
  await type("Enter");
  await expect(page).toHaveURL("/account");
});

test("the theme follows the system until chosen, and a phone has a drawer", async ({ page }) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await page.goto("/account");
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await background()).not.toBe(light);

  await page.getByRole("button", { name: "Account menu" }).click();
  await page.getByRole("menuitemradio", { name: "Light theme" }).click();
  expect(await background()).toBe(light);
  expect(await (await page.reload()).text()).toMatch(/<html[^>]* data-theme="light"/);

  await page.setViewportSize({ width: 375, height: 740 });
  await page.getByRole("button", { name: "Open the menu" }).click();
  await checkScreen(page, "drawer");
  await page.getByRole("dialog").getByRole("link", { name: "Users" }).click();
  await expect(page.getByRole("table", { name: "Users" })).toBeVisible();
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("eight tabs stay live on one connection, through a closed tab and a restart", async ({
  page,
  product,
}) => {
  const tabs = [page];
  while (tabs.length < 8) tabs.push(await page.context().newPage());
  let streams = 0;
  page.context().on("request", (request) => request.url().endsWith("/api/console/changes") && streams++);
  for (const tab of tabs) await tab.goto("/users");

  async function expectAllToFollow() {
    const { name } = await product.invite("member");
    for (const tab of tabs) await expect(tab.getByRole("link", { name })).toBeVisible();
  }

  await expectAllToFollow();
  expect(streams).toBe(1);
  await tabs.shift().close();
  await expectAllToFollow();

  const last = tabs.at(-1);
  await last.getByRole("button", { name: "Invite user" }).click();
  await last.getByLabel("Email", { exact: true }).fill("typed@example.com");
  await last.getByLabel("Name", { exact: true }).fill("Typed Meanwhile");
  await product.server.process.signal("SIGTERM");
  await expect(last.getByText("Offline. Reconnecting…")).toBeVisible();
  await last.getByRole("button", { name: "Create link" }).click();
  await expect(last.getByText("Gatehouse did not answer")).toBeVisible();

  await product.server.restart();
  await expect(last.getByText("Offline. Reconnecting…")).toBeHidden();
  await last.getByRole("button", { name: "Create link" }).click();
  await last.getByRole("button", { name: "Done" }).click();
  await expect(tabs[0].getByRole("link", { name: "Typed Meanwhile" })).toBeVisible();
});

test("the count of waiting approvals follows the gate", async ({ page, product }) => {
  const token = "the-token-of-the-shell-test-0123456789";
  const upstream = await startScriptedUpstream({ tools: [tool("wipe", "destructive")] });
  try {
    const sources = { shop: { kind: "mcp", zone: "internal", url: upstream.url } };
    await product.server.restart({ config: { sources, agents: { bot: { token, tools: ["shop__*"] } } } });
    await page.goto("/account");
    const link = page.getByRole("link", { name: "Approvals" });

    const { approvalId } = await product.api("calls", { tool: "shop__wipe", waitSeconds: 0 }, token);
    await expect(link).toHaveText("Approvals1 waiting");
    await checkScreen(page, "waiting");
    await product.api(`admin/approvals/${approvalId}/decision`, { decision: "reject" });
    await expect(link).toHaveText("Approvals");
  } finally {
    await upstream.stop();
  }
});

test("a failure on the server is shown and logged without what was typed", async ({ page, product }) => {
  await product.sql("ALTER TABLE users ADD CHECK (name <> 'Private Name')");
  await page.goto(`/users/${product.admin.id}`);
  await page.getByLabel("Name").fill("Private Name");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Something went wrong in Gatehouse")).toBeVisible();
  await expect(page.getByLabel("Name")).toHaveValue("Private Name");

  await page.getByLabel("Groups").evaluate((field: HTMLInputElement) => {
    field.style.display = "none";
    field.value = "x".repeat(1_100_000);
  });
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("A form may hold at most 1 MB")).toBeVisible();

  await product.sql("ALTER TABLE sessions RENAME device TO moved");
  await page.reload();
  await expect(page.getByRole("heading", { name: "This page could not be shown" })).toBeVisible();
  await checkScreen(page, "failure");

  expect(product.server.output).toMatch(/A console action failed.*Showing a page failed/s);
  expect(product.server.output).not.toMatch(/Private Name|does not exist/);
});
