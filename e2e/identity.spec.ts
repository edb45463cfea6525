import { once } from "node:events";
import { createServer } from "node:http";
import type { Page } from "@playwright/test";
import { freePort } from "@/test/free-port";
import { signInClient } from "@/test/oauth-client";
import { tool } from "@/test/tools";
import { startScriptedUpstream } from "@/test/upstreams/scripted";
import { expect, test } from "./support/console";
import { SSO_CLIENT, startIdentityProvider } from "./support/identity-provider";
import { checkScreen } from "./support/screen";
import { startTlsProxy } from "./support/tls-proxy";

const ACCOUNTS = {
  mia: { name: "Mia Park", email: "mia@example.com", email_verified: true, groups: ["Support"] },
  eve: { email: "eve@example.com", email_verified: true, groups: ["Sales"] },
  admin: { name: "Ada Admin", email: "admin@example.com", groups: ["Admins"] },
};

async function logInAtProvider(page: Page, button: string, login: string) {
  await page.getByRole("button", { name: button }).click();
  await page.getByLabel("Login").fill(login);
  await page.getByRole("button", { name: "Log in" }).click();
}

const behindProxy = test.extend({
  ignoreHTTPSErrors: true,
  serverOptions: async ({}, use) => {
    const port = await freePort();
    const proxy = await startTlsProxy(port);
    const provider = await startIdentityProvider(proxy.url, ACCOUNTS);
    const upstream = await startScriptedUpstream({ tools: [tool("look", "read")] });
    await use({
      args: ["--port", String(port)],
      env: { GATEHOUSE_URL: proxy.url, GATEHOUSE_TRUSTED_PROXIES: "127.0.0.1" },
      config: {
        sources: { crm: { kind: "mcp", zone: "internal", url: upstream.url } },
        teams: { support: { tools: ["crm__*"] } },
        sso: {
          issuer: provider.issuer,
          ...SSO_CLIENT,
          label: "Example ID",
          mappings: [{ group: "Support", team: "support" }],
        },
      },
    });
    proxy.stop();
    provider.stop();
    await upstream.stop();
  },
});

behindProxy(
  "behind a TLS proxy, a person connects a client by URL, signs in at the provider, and disconnects it",
  async ({ product, pageAs }) => {
    const page = await pageAs("nobody");
    const editor = createServer((_, response) => response.end("Back in the editor"));
    await once(editor.listen(0, "127.0.0.1").unref(), "listening");

    const client = await signInClient(`${product.url}/api/mcp`, {
      redirectUrl: `http://127.0.0.1:${editor.address().port}/callback`,
      async visit(url) {
        await page.goto(url.href);
        await logInAtProvider(page, "Continue with Example ID", "mia");
        await expect(page.getByText("Tools, as one of the team support")).toBeVisible();
        await checkScreen(page, "consent");
        await page.getByRole("button", { name: "Allow" }).click();
        await expect(page.getByText("Back in the editor")).toBeVisible();
        return page.url();
      },
    });
    editor.close();
    expect((await client.call("crm__look")).isError).toBeFalsy();

    const cookies = await page.context().cookies(product.url);
    expect(cookies.find(({ name }) => name.endsWith(".session"))).toMatchObject({
      secure: true,
      httpOnly: true,
    });
    const response = await page.goto("/account");
    expect(response.headers()["strict-transport-security"]).toContain("max-age");
    await page.getByRole("row", { name: "Test editor" }).getByRole("button", { name: "Disconnect" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Disconnect" }).click();
    await expect(page.getByText("No client is connected.")).toBeVisible();
    await expect(client.call("crm__look")).rejects.toThrow();
    await client.close();

    const outsider = await pageAs("nobody");
    await outsider.goto("/sign-in");
    await logInAtProvider(outsider, "Continue with Example ID", "eve");
    await expect(outsider.getByRole("heading", { name: "You have no access to Gatehouse" })).toBeVisible();
    await outsider.goto("/api/auth/callback/sso?code=unasked&state=unasked");
    await expect(outsider.getByRole("heading", { name: "Single sign-on did not complete" })).toBeVisible();
  },
);

test("an admin sets single sign-on up in the console, links their account, and makes an API token", async ({
  page,
  product,
}) => {
  const provider = await startIdentityProvider(product.url, ACCOUNTS);
  await page.goto("/users/sso");
  await page.getByLabel("Issuer").fill(provider.issuer);
  await page.getByLabel("Client ID").fill(SSO_CLIENT.clientId);
  await page.getByLabel("Client secret").fill(SSO_CLIENT.clientSecret);
  await expect(page.getByRole("button", { name: "Save" })).toBeEnabled();
  await page.getByLabel("Group at the provider").fill("Admins");
  await page.getByLabel("Approver groups").fill("finance");
  await page.getByLabel("Allow passwords too").uncheck();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("button", { name: "Turn off" })).toBeVisible();
  await checkScreen(page, "sso");

  await page.goto("/account");
  await logInAtProvider(page, "Link to single sign-on", "admin");
  await expect(page.getByText("Single sign-on sets your name")).toBeVisible();
  await expect(page.getByText("finance")).toBeVisible();
  provider.stop();
  await expect(product.signIn(product.admin.email)).rejects.toThrow("Passwords are switched off");

  await page.getByRole("button", { name: "New token" }).click();
  await page.getByLabel("Name").fill("Nightly report");
  await page.getByLabel("traces:read").check();
  await page.getByRole("button", { name: "Create token" }).click();
  const token = await page.getByText(/^ghk_/).innerText();
  expect(await product.api("admin/traces", undefined, token)).toMatchObject({ items: [] });
  await page.getByRole("button", { name: "Done" }).click();
  await checkScreen(page, "account-tokens");

  await page.getByRole("row", { name: "Nightly report" }).getByRole("button", { name: "Revoke" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByText("No API tokens.")).toBeVisible();
  await expect(product.api("admin/traces", undefined, token)).rejects.toThrow("401");
});
