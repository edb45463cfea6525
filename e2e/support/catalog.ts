import type { Page } from "@playwright/test";
import { type ScriptedTool, type ScriptedUpstream, startScriptedUpstream } from "@/test/upstreams/scripted";
import { test as base } from "./console";

export const BOT_TOKEN = "the-token-of-the-catalog-tests-0123456789";

/** Adds an agent `bot` with no grants, and `serve`, which starts an upstream that stops with the test. */
export const test = base.extend<{ serve(tools: ScriptedTool[]): Promise<ScriptedUpstream> }>({
  serverOptions: { config: { agents: { bot: { token: BOT_TOKEN } } } },

  serve: async ({}, use) => {
    const started: ScriptedUpstream[] = [];
    await use(async (tools) => {
      started.push(await startScriptedUpstream({ tools }));
      return started.at(-1);
    });
    await Promise.all(started.map((upstream) => upstream.stop()));
  },
});

export const press = (page: Pick<Page, "getByRole">, name: string) =>
  page.getByRole("button", { name, exact: true }).click();

export const follow = (page: Page, name: string) => page.getByRole("link", { name, exact: true }).click();
