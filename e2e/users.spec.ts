import type { Page } from "@playwright/test";
import { runGatehouse } from "./support/command";
import { expect, test } from "./support/console";
import { PASSWORD } from "./support/product";
import { checkScreen } from "./support/screen";
import { trySignIn } from "./support/sign-in";

const NEW_PASSWORD = "quite another password";

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

/** Presses a button, and then the one of the same name in the dialog that asks. */
async function confirm(page: Page, name: string) {
  await press(page, name);
  await page.getByRole("dialog").getByRole("button", { name, exact: true }).click();
}

async function takeLink(page: Page): Promise<string> {
  const link = await page.getByRole("region", { name: "link" }).innerText();
  await press(page, "Done");
  return link;
}

async function choosePassword(page: Page, link: string, password: string) {
  await page.goto(link);
  await page.getByLabel("New password").fill(password);
  await press(page, "Set password and sign in");
  await expect(page).toHaveURL("/approvals");
}

test("an admin invites someone, whose role then decides what they see", async ({ page, pageAs, product }) => {
  await page.goto("/users");
  await press(page, "Invite user");
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name").fill("New <b>Auditor</b>");
  await dialog.getByLabel("Email").fill(product.admin.email);
  await dialog.getByLabel("Role").selectOption("auditor");
  await dialog.getByLabel("Groups").fill("Finance, on-call,");
  await press(page, "Create link");
  await expect(dialog.getByText("There is already a user with this address")).toBeVisible();
  await checkScreen(page, "invite");

  await dialog.getByLabel("Email").fill("new@example.com");
  await press(page, "Create link");
  await expect(dialog.getByText("It is not shown again")).toBeVisible();
  await checkScreen(page, "invite-link");
  const link = await takeLink(page);
  const row = page.getByRole("row", { name: "New <b>Auditor</b>" });
  await expect(row).toContainText(/Auditorfinanceon-callNo password/);
  await checkScreen(page, "users");

  const theirs = await pageAs("nobody");
  await theirs.goto(link);
  await expect(theirs.getByText("You will sign in as new@example.com")).toBeVisible();
  await checkScreen(theirs, "set-password");
  await choosePassword(theirs, link, PASSWORD);
  await expect(row).toContainText("Active");
  await theirs.getByRole("link", { name: "Users" }).click();
  await expect(theirs.getByRole("table", { name: "Users" })).toBeVisible();
  await expect(theirs.getByRole("button", { name: "Invite user" })).toHaveCount(0);

  await row.getByRole("link").click();
  await expect(page.getByRole("heading", { name: "Profile" })).toBeVisible();
  await checkScreen(page, "user");
  await page.getByLabel("Role").selectOption("member");
  await press(page, "Save");
  await expect(theirs.getByRole("heading", { name: "Your role may not see this page" })).toBeVisible();
  await expect(theirs.getByRole("navigation", { name: "Screens" }).getByRole("link")).toHaveText([
    "Overview",
    "Approvals",
    "Traces",
    "Findings",
    "Growth",
    "Fatigue",
    "Agents",
  ]);
  await checkScreen(theirs, "forbidden");
});

test("signing out everywhere, disabling and a reset each turn an open tab away", async ({
  page,
  pageAs,
  product,
}) => {
  const { id, email } = await product.addPerson("approver");
  await page.goto(`/users/${id}`);

  async function expectTurnedAwayBy(button: string) {
    const theirs = await pageAs({ cookie: await product.signIn(email) });
    await theirs.goto("/account");
    await confirm(page, button);
    await expect(theirs).toHaveURL("/sign-in?next=%2Faccount");
    return theirs;
  }

  await expectTurnedAwayBy("Sign out everywhere");
  await expectTurnedAwayBy("Disable");
  expect(await trySignIn(product.url, email, PASSWORD)).toHaveProperty("error");
  await press(page, "Enable");
  await expect(page.getByText("User enabled")).toBeVisible();

  const theirs = await expectTurnedAwayBy("Reset password");
  await choosePassword(theirs, await takeLink(page), NEW_PASSWORD);
  expect(await trySignIn(product.url, email, PASSWORD)).toHaveProperty("error");
  expect(product.server.output).not.toMatch(/failed|\n\s+at /);
});

test("the last admin stays one, and gets back in from the command line", async ({ page, product }) => {
  await page.goto(`/users/${product.admin.id}`);
  await confirm(page, "Disable");
  await expect(page.getByRole("dialog")).toContainText("This is the last active admin");
  await checkScreen(page, "confirm");

  const { output } = await runGatehouse([
    "reset-password",
    product.admin.email,
    "--data-dir",
    product.server.dataDir,
  ]);
  await expect(page).toHaveURL(/\/sign-in/);
  await choosePassword(page, /http\S+/.exec(output)[0], NEW_PASSWORD);
});

test("changing one's own password ends the other sessions", async ({ page, product }) => {
  await product.signIn(product.admin.email);
  await page.goto("/account");
  await page.getByLabel("Current password").fill("a wrong guess");
  await page.getByLabel("New password").fill(NEW_PASSWORD);
  await press(page, "Change password");
  await expect(page.getByText("This is not your current password")).toBeVisible();
  await expect(page.getByRole("button", { name: "End session" })).toHaveCount(1);
  await checkScreen(page, "account");

  await page.getByLabel("Current password").fill(PASSWORD);
  await press(page, "Change password");
  await expect(page.getByText("Password changed")).toBeVisible();
  await expect(page.getByLabel("New password")).toBeEmpty();
  await expect(page.getByRole("button", { name: "End session" })).toHaveCount(0);
  expect(await trySignIn(product.url, product.admin.email, NEW_PASSWORD)).toHaveProperty("cookie");
});

test("filters live in the URL, and a bad address is explained", async ({ page, product }) => {
  await product.invite("auditor");
  await product.invite("member");
  const rows = page.getByRole("table", { name: "Users" }).getByRole("link");
  await page.goto("/users");

  await page.getByLabel("Role").selectOption("auditor");
  await expect(rows).toHaveText(["Auditor 1"]);
  await page.getByRole("searchbox").fill("member");
  await expect(page).toHaveURL("/users?role=auditor&search=member");
  await expect(page.getByRole("heading", { name: "Nobody matches" })).toBeVisible();
  await checkScreen(page, "users-empty");
  await page.getByRole("link", { name: "Show everyone" }).click();
  await expect(rows).toHaveCount(3);
  await expect(page.getByRole("searchbox")).toBeEmpty();

  await page.goto("/users?role=king");
  await page.getByRole("link", { name: "Clear the filters" }).click();
  await expect(rows).toHaveCount(3);

  expect((await page.goto("/users/nobody")).status()).toBe(404);
  await expect(page.getByRole("heading", { name: "Not found" })).toBeVisible();
  await checkScreen(page, "not-found");
});
