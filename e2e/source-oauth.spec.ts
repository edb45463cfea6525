import type { Page } from "@playwright/test";
import { startProtectedUpstream } from "@/test/upstreams/oauth";
import { follow, press } from "./support/catalog";
import { expect, test } from "./support/console";
import { checkScreen } from "./support/screen";

async function connectAs(page: Page, login: string) {
  await press(page, "Connect");
  await page.getByLabel("Login").fill(login);
  await press(page, "Log in");
  await expect(page.getByText("Connected", { exact: true })).toBeVisible();
}

test("an admin adds a source that people sign in to, and a person's agent calls it as that person", async ({
  page,
  pageAs,
  product,
}) => {
  const upstream = await startProtectedUpstream();
  await page.goto("/catalog/new");
  await follow(page, "URL");
  await page.getByRole("textbox", { name: "Name" }).fill("notes");
  await page.getByRole("textbox", { name: "URL" }).fill(upstream.url);
  await page.getByLabel("Authentication").selectOption("OAuth sign-in");
  await page.getByRole("radio", { name: /^Internal/ }).check();
  await checkScreen(page, "source-oauth-form");
  await press(page, "Connect");

  await expect(page.getByText("Not connected")).toBeVisible();
  await connectAs(page, "lister");
  await expect(page.getByRole("link", { name: "notes__get" })).toBeVisible();
  await checkScreen(page, "source-oauth-source");

  const mia = await product.addPerson("member");
  const { id } = await product.act("createAgentAction", { name: "helper", ownerId: mia.id });
  await product.act("editWhitelistAction", { holder: { agentId: id }, add: ["notes__*"] });
  const { token } = await product.act("issueTokenAction", { id });
  const call = () => product.api("calls", { tool: "notes__get", arguments: {} }, token);

  const own = await pageAs(mia);
  await own.goto(/http\S+$/.exec((await call()).message)[0]);
  await connectAs(own, "mia");
  await checkScreen(own, "source-oauth-account");
  expect(JSON.parse((await call()).result.content[0].text).account).toBe("mia");

  await press(own, "Disconnect");
  await press(own.getByRole("dialog"), "Disconnect");
  await expect(own.getByText("Not connected")).toBeVisible();
  expect((await call()).code).toBe("ACCOUNT_NOT_CONNECTED");
  await upstream.stop();
});
