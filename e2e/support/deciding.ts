import type { Page } from "@playwright/test";
import { expect } from "./console";
import type { Product } from "./product";
import { BOT_TOKEN } from "./support-bot";

/** Calls a tool as the agent, without waiting for a person. */
export const ask = (product: Product, tool: string, args: object, token = BOT_TOKEN) =>
  product.api("calls", { tool, arguments: args, waitSeconds: 0 }, token);

/** Makes a call that must be held, and opens its card. */
export async function openHeld(page: Page, product: Product, tool: string, args: object, token?: string) {
  const held = await ask(product, tool, args, token);
  expect(held).toMatchObject({ status: "pending" });
  await page.goto(`/approvals/${held.approvalId}`);
  return held;
}

export const headline = (page: Page) => page.getByRole("heading", { level: 1 });
export const decision = (page: Page) => page.getByRole("region", { name: "Decision" });
export const inboxRows = (page: Page) =>
  page.getByRole("table", { name: "Pending requests" }).locator("tbody tr");
