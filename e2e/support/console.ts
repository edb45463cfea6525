import { type BrowserContext, test as base, expect, type Page } from "@playwright/test";
import type { Role } from "@/lib/core/actor";
import { type Person, type Product, startProduct } from "./product";
import type { ServerOptions } from "./server";

interface Fixtures {
  /** Set it with `test.use`, or override it as a fixture when the configuration needs a running upstream. */
  serverOptions: ServerOptions;
  /** A product of this test's own, with its first admin. */
  product: Product;
  /** Opens a page in a browser of its own: as a new user of that role, as that person, or signed out. */
  pageAs(who: Role | Pick<Person, "cookie"> | "nobody"): Promise<Page>;
}

/**
 * `page` is signed in as the first admin, and takes paths such as "/users". An uncaught error in any page,
 * a hydration mismatch included, fails the test, as does a breach of the content security policy.
 */
export const test = base.extend<Fixtures>({
  serverOptions: [{}, { option: true }],

  product: async ({ serverOptions }, use, testInfo) => {
    const product = await startProduct(serverOptions);
    await use(product);
    if (testInfo.status !== testInfo.expectedStatus) {
      await testInfo.attach("server output", { body: product.server.output });
    }
    await product.server.stop();
  },

  pageAs: async ({ browser, product }, use) => {
    const contexts: BrowserContext[] = [];
    const faults: string[] = [];

    await use(async (who) => {
      // Not the server's zone, so that a time drawn by the server would fail to hydrate.
      const context = await browser.newContext({ baseURL: product.url, timezoneId: "Asia/Seoul" });
      contexts.push(context);
      context.on("weberror", (fault) => faults.push(fault.error().message));
      context.on(
        "console",
        (line) => /Content.Security.Policy/.test(line.text()) && faults.push(line.text()),
      );

      if (who !== "nobody") {
        const { cookie } = typeof who === "string" ? await product.addPerson(who) : who;
        await addCookies(context, product.url, cookie);
      }
      return context.newPage();
    });

    await Promise.all(contexts.map((context) => context.close()));
    expect(faults).toEqual([]);
  },

  page: async ({ pageAs, product }, use) => use(await pageAs(product.admin)),
});

export { expect };

/** Clicks wait for the page to be interactive by themselves. Key presses need this first. */
export async function untilInteractive(page: Page): Promise<void> {
  await expect(page.getByRole("button", { name: /Go to…|Open the menu/ })).toBeEnabled();
}

export function addCookies(context: BrowserContext, url: string, header: string): Promise<void> {
  const pairs = header.split("; ").map((pair) => pair.split("="));
  return context.addCookies(pairs.map(([name, value]) => ({ name, value, url })));
}
