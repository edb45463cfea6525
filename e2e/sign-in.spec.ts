import type { Page } from "@playwright/test";
import { Command, QUICK_PRODUCT } from "./support/command";
import { addCookies, expect, test } from "./support/console";
import { PASSWORD, startProduct, tokenOf } from "./support/product";
import { checkScreen } from "./support/screen";
import { READY, startGatehouse } from "./support/server";
import { trySignIn } from "./support/sign-in";

async function signIn(page: Page, email: string, password = PASSWORD) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
}

const accountMenu = (page: Page) => page.getByRole("button", { name: "Account menu" });

test("the printed link creates the first admin, once, and its token travels in no URL or header", async ({
  browser,
}) => {
  const server = await startGatehouse();
  const page = await (await browser.newContext()).newPage();
  try {
    // Only `allHeaders` has what really went over the network.
    const sent: Promise<string>[] = [];
    page.on("response", (response) => {
      const request = response.request();
      sent.push(request.allHeaders().then((headers) => request.url() + JSON.stringify(headers)));
    });

    await page.goto(server.url);
    await expect(page.getByRole("heading", { name: "Gatehouse has no admin yet" })).toBeVisible();
    await checkScreen(page, "no-admin");

    await page.route("**/setup", (route) =>
      route.request().method() === "POST" ? route.abort() : route.continue(),
    );
    await page.goto(server.firstAdminLink);
    await expect(page.getByRole("heading", { name: "The link could not be checked" })).toBeVisible();
    await checkScreen(page, "link-unchecked");
    await page.unrouteAll();
    await page.getByRole("button", { name: "Try again" }).click();
    await expect(page.getByLabel("Name")).toBeVisible();
    await page.reload();
    await page.getByLabel("Name").fill("First Admin");
    await page.getByLabel("Email").fill("admin@example.com");
    await page.getByLabel("Password").fill("too short");
    await page.getByRole("button", { name: "Create admin" }).click();
    await expect(page.getByText("Must have at least 12 characters")).toBeVisible();
    await expect(page.getByLabel("Password")).toBeFocused();
    await checkScreen(page, "setup");

    await page.getByLabel("Password").fill(PASSWORD);
    await page.getByRole("button", { name: "Create admin" }).click();
    await expect(page).toHaveURL(`${server.url}/approvals`);
    await expect(accountMenu(page)).toContainText("First Admin");

    await page.goto(server.firstAdminLink);
    await expect(page.getByRole("heading", { name: "This link does not work" })).toBeVisible();
    await checkScreen(page, "used-link");
    const requests = await Promise.all(sent);
    expect(requests.join()).toContain(`"referer":"${server.url}/setup"`);
    expect(requests.filter((text) => text.includes(tokenOf(server.firstAdminLink)))).toEqual([]);
  } finally {
    await page.context().close();
    await server.stop();
  }
});

test("signing in returns to the wanted page, and signing out ends the session itself", async ({
  product,
  pageAs,
}) => {
  const page = await pageAs("nobody");
  const response = await page.goto("/users?role=admin");
  expect(response.headers()).toMatchObject({
    "x-frame-options": "DENY",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "content-security-policy": expect.stringContaining("frame-ancestors 'none'"),
    "cache-control": expect.stringContaining("no-store"),
  });

  await signIn(page, product.admin.email, "not the password");
  await expect(page.getByText("The email or the password is wrong.")).toBeVisible();
  await expect(page.getByLabel("Email")).toHaveValue(product.admin.email);
  await checkScreen(page, "sign-in");

  await signIn(page, product.admin.email);
  await expect(page).toHaveURL("/users?role=admin");
  const cookies = await page.context().cookies();
  expect(cookies.find(({ name }) => name.endsWith(".session"))).toMatchObject({
    httpOnly: true,
    sameSite: "Lax",
  });

  await page.goto("/sign-in?next=//example.invalid/users");
  await expect(page).toHaveURL("/approvals");

  await accountMenu(page).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page).toHaveURL("/sign-in");
  await page.context().addCookies(cookies);
  await page.goto("/users");
  await expect(page).toHaveURL("/sign-in?next=%2Fusers");
  expect(product.server.output).not.toMatch(/failed|\n\s+at /);
});

test("the console works under each of its names, beside another installation", async ({
  product,
  pageAs,
}) => {
  const { port, dataDir } = product.server;
  const other = await startProduct();
  const page = await pageAs("nobody");
  // Started by hand, since only the browser takes this name for the loopback address.
  await product.server.process.signal("SIGTERM");
  const env = { GATEHOUSE_URL: `http://gate.localhost:${port}` };
  const named = new Command(["start", "--data-dir", dataDir, "--port", String(port)], {
    env,
    program: QUICK_PRODUCT,
  });
  try {
    await named.printed(READY);
    await addCookies(page.context(), other.url, other.admin.cookie);
    for (const host of ["localhost", "127.0.0.1", "gate.localhost"]) {
      await page.goto(`http://${host}:${port}/account`);
      await signIn(page, product.admin.email);
      await expect(page).toHaveURL(`http://${host}:${port}/account`);
      await page.getByRole("button", { name: "End session" }).click();
      await expect(page.getByText("Session ended")).toBeVisible();
    }
    await page.goto(`${other.url}/account`);
    await expect(page.getByRole("heading", { name: "Your account" })).toBeVisible();
  } finally {
    await named.signal("SIGTERM");
    await other.server.stop();
  }
});

test("guessing is throttled, across a restart, whatever address the client claims", async ({
  product,
  pageAs,
}) => {
  const guesses = await Promise.all(
    Array.from({ length: 14 }, (_, n) =>
      trySignIn(product.url, product.admin.email, `guess ${n}`, {
        "x-forwarded-for": `192.0.2.${n}`,
        "x-gatehouse-client-address": `192.0.2.${n}`,
      }),
    ),
  );
  expect(guesses.filter(({ error }) => error.includes("is wrong"))).toHaveLength(10);
  // One count for the account, and one for the only real address.
  expect(await product.sql("SELECT attempts FROM sign_in_throttles ORDER BY 1")).toEqual([
    { attempts: 10 },
    { attempts: 14 },
  ]);

  await product.server.restart();
  const page = await pageAs("nobody");
  await page.goto("/sign-in");
  await signIn(page, product.admin.email);
  await expect(page.getByText(/Too many failed attempts. Try again in \d+ minutes/)).toBeVisible();
  expect(product.server.output).not.toMatch(/guess|example\.com/);
});
