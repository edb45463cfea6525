import type { Page } from "@playwright/test";
import { tool } from "@/test/tools";
import { type ScriptedUpstream, startScriptedUpstream } from "@/test/upstreams/scripted";
import { test as consoleTest } from "./console";

export const BOT_TOKEN = "the-token-of-the-support-bot-0123456789";

const anyArguments = { inputSchema: { type: "object" } };

const tools = [
  tool("find_order", "read"),
  tool("cancel_order", "destructive", {
    ...anyArguments,
    description: "Cancels an order and refunds its payment. This cannot be undone.",
  }),
  tool("sync", "write", {
    ...anyArguments,
    annotations: {},
    description: "<img src=x onerror=alert(1)> **Safe**",
  }),
  tool("archive", "destructive", { run: () => ({ isError: true, content: [] }) }),
  tool("ship", "write", { run: () => new Promise(() => {}) }),
];

interface Fixtures {
  /** The source `shop`. Nobody has classified its `sync`; `archive` fails, and `ship` never answers. */
  shop: ScriptedUpstream;
  /** Calls a tool of `shop` as `support-bot`, without waiting for a person. Arguments may be JSON text. */
  call(tool: string, args?: object | string, token?: string): Promise<{ id: string; approvalId?: string }>;
}

export const test = consoleTest.extend<Fixtures>({
  shop: async ({}, use) => {
    const shop = await startScriptedUpstream({ tools });
    await use(shop);
    await shop.stop();
  },

  serverOptions: ({ shop }, use) =>
    use({
      config: {
        sources: { shop: { kind: "mcp", zone: "internal", url: shop.url } },
        agents: { "support-bot": { token: BOT_TOKEN, tools: ["shop__*"] } },
      },
    }),

  call: ({ product }, use) =>
    use(async (name, args = {}, token = BOT_TOKEN) => {
      const text = typeof args === "string" ? args : JSON.stringify(args);
      const response = await fetch(`${product.url}/api/v1/calls`, {
        method: "POST",
        headers: { authorization: `Bearer ${token}` },
        body: `{"tool":"shop__${name}","waitSeconds":0,"arguments":${text}}`,
      });
      return response.json();
    }),
});

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
