import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { joinCommandLine } from "@/lib/catalog/import/command-line";
import { tool } from "@/test/tools";
import { BOT_TOKEN, follow, press, test } from "./support/catalog";
import { expect, untilInteractive } from "./support/console";
import { checkScreen } from "./support/screen";

const FILESYSTEM = resolve("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");

const bare = (name: string) => tool(name, "read", { annotations: undefined });

test("the real filesystem server is added from its preset, granted, and its overwrite is held", async ({
  page,
  product,
}) => {
  const folder = join(product.server.folder, "my notes");
  const path = join(folder, "a.txt");
  await mkdir(folder);
  await writeFile(path, "first");

  await page.goto("/catalog/new");
  await follow(page, "Filesystem");

  const command = page.getByRole("textbox", { name: "Command" });
  await expect(command).toHaveValue("npx -y @modelcontextprotocol/server-filesystem ${FOLDER}");
  await page.getByLabel("Value for ${FOLDER}").fill(folder);
  await command.fill("no-such-program ${FOLDER}");
  await press(page, "Connect");
  await expect(page.getByRole("alert").filter({ hasText: "could not be reached" })).toContainText(
    "no-such-program",
  );
  await checkScreen(page, "catalog-failure");

  await command.fill(joinCommandLine([process.execPath, FILESYSTEM, "${FOLDER}"]));
  await press(page, "Try again");
  await expect(page.getByLabel("Effect of filesystem__write_file")).toHaveValue("destructive");
  await press(page, "Confirm effects");
  await press(page, "Grant");
  await expect(page.getByText("may call 14 tools")).toBeVisible();
  await checkScreen(page, "catalog-grant");

  const call = (name: string, args: object) =>
    product.api("calls", { tool: `filesystem__${name}`, arguments: args, waitSeconds: 0 }, BOT_TOKEN);
  expect((await call("read_text_file", { path })).result.content[0].text).toBe("first");
  expect((await call("write_file", { path, content: "second" })).status).toBe("pending");
  expect(await readFile(path, "utf8")).toBe("first");
});

test("a typed command is offered its preset, and shell syntax is refused", async ({ page }) => {
  await page.goto("/catalog");
  await checkScreen(page, "catalog-empty");
  await follow(page, "Add a source");
  await expect(page.getByRole("list", { name: "Presets" })).toBeVisible();
  await checkScreen(page, "catalog-presets");
  await follow(page, "Command");
  await page.getByRole("textbox", { name: "Command" }).fill("uvx mcp-server-git | tee log");
  await expect(page.getByText("No shell runs this")).toBeVisible();

  await page.getByRole("textbox", { name: "Command" }).fill("uvx mcp-server-git");
  await press(page, "Use the preset");
  await expect(page.getByLabel("Content")).toHaveValue("code");
  await expect(page.getByRole("radio", { name: /Internal/ })).toBeChecked();
});

test("a pasted block adds several servers, whose suggested effects are confirmed in turn", async ({
  page,
  product,
  serve,
}) => {
  const shop = await serve(["list_orders", "add_note", "refund_order", "frobnicate"].map(bare));
  const chat = await serve(["slack_list_channels", "slack_post_message", "slack_get_users"].map(bare));
  const block = `"mcpServers": {
    // the shop
    "My Shop": { "url": "${shop.url}", "headers": { "Authorization": "Bearer \${env:GATEHOUSE_ADMIN_TOKEN}" } },
    "chat": { "serverUrl": "${chat.url}" },
    "old": { "command": "old", "disabled": true },
  }`;

  await page.goto("/catalog/new?from=paste");
  await untilInteractive(page);
  await page.getByLabel("Client configuration").fill(block.replace('" },\n    "old"', '" }\n    "old"'));
  await press(page, "Read servers");
  await expect(page.getByText("Line 5: a comma is missing")).toBeVisible();
  await checkScreen(page, "catalog-paste");
  await page.getByLabel("Client configuration").fill(block);
  await press(page, "Read servers");

  await expect(page.getByText("Skipped old. It is disabled.")).toBeVisible();
  const token = page.getByLabel("Value for ${env:GATEHOUSE_ADMIN_TOKEN}");
  await expect(token).toHaveValue("");
  await token.fill("typed-by-hand");
  await page
    .getByRole("group", { name: "My-Shop" })
    .getByRole("radio", { name: /Internal/ })
    .check();
  await page
    .getByRole("group", { name: "chat" })
    .getByRole("radio", { name: /Trusted/ })
    .check();
  await checkScreen(page, "catalog-pasted");
  await press(page, "Connect all");

  await expect(page.getByLabel("Effect of My-Shop__refund_order")).toHaveValue("destructive");
  await checkScreen(page, "catalog-confirm");
  await page.getByLabel("Effect of My-Shop__frobnicate").selectOption("write");
  await press(page, "Confirm effects");
  await follow(page, "Next source");
  await press(page, "Use the preset");
  await expect(page.getByRole("row", { name: /slack_get_users/ })).toContainText("Preset");

  const { items } = await product.api("admin/tools");
  expect(items.map(({ name, effect, effectFrom }) => `${name} ${effect} ${effectFrom}`)).toEqual([
    "My-Shop__add_note write admin",
    "My-Shop__frobnicate write admin",
    "My-Shop__list_orders read admin",
    "My-Shop__refund_order destructive admin",
    "chat__slack_get_users read preset",
    "chat__slack_list_channels read preset",
    "chat__slack_post_message write preset",
  ]);
});

test("stored credentials stay out of the browser, and go to another host only when allowed", async ({
  page,
  product,
  serve,
}) => {
  const [first, second] = [await serve([bare("look")]), await serve([bare("look")])];
  await page.goto("/catalog/new?from=url");
  await press(page, "Add header");
  await page.getByLabel("Name", { exact: true }).fill("shop");
  await page.getByRole("textbox", { name: "URL" }).fill(`${first.url}?key=hunter2`);
  await page.getByLabel("Name of header 1").fill("Authorization");
  await page.getByLabel("Value of header 1").fill("Bearer hunter2");
  await page.getByRole("radio", { name: /External/ }).check();
  await page.getByRole("checkbox", { name: /shop__tool/ }).uncheck();
  await press(page, "Connect");
  await expect(page.getByLabel("Effect of shop__look")).toBeVisible();

  const [{ sourceId, listedName }] = (await product.api("admin/tools")).items;
  expect(listedName).toBe("look");
  for (const path of ["?tab=details", "/edit"]) {
    const response = await page.goto(`/catalog/sources/${sourceId}${path}`);
    expect(await response.text()).toMatch(/^(?!.*hunter2).*Authorization/s);
  }

  await untilInteractive(page);
  await page.getByRole("textbox", { name: "URL" }).fill(second.url);
  await press(page, "Save");
  await expect(page.getByText("This may send stored values")).toBeVisible();
  await checkScreen(page, "catalog-edit");
  await page.getByRole("checkbox", { name: /Send stored values on/ }).check();
  await press(page, "Save");
  await follow(page, "Settings and errors");
  await expect(page.getByText(new URL(second.url).origin)).toBeVisible();
  await expect(page.getByText("Authorization")).toBeVisible();

  await follow(page, "Edit");
  await press(page, "Remove");
  await press(page.getByRole("dialog"), "Remove");
  await expect(page.getByText("No sources yet")).toBeVisible();
});
