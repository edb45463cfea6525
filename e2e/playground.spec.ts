import { expect, test } from "@playwright/test";
import { follow } from "./support/catalog";
import { checkScreen } from "./support/screen";
import { demoLinkOf, type Gatehouse, startGatehouse } from "./support/server";

let server: Gatehouse;
test.afterEach(() => server?.stop());

test("a chat shows its masks, a refusal and a hold, and goes on after the approval", async ({ page }) => {
  // It creates two databases.
  test.slow();
  server = await startGatehouse({ args: ["--demo", "--history", "0"] });
  await page.goto(demoLinkOf(server));
  await page.waitForURL(/\/approvals$/);
  await follow(page, "Playground");
  const conversation = page.getByRole("log", { name: "Conversation" });
  const gate = page.getByRole("region", { name: "At the gate" });
  const suggest = (name: string) => page.getByRole("button", { name }).click();
  await expect(page.getByText("Scripted replies, no model")).toBeVisible();

  await suggest("Pull the VIP customers");
  await expect(conversation).toContainText("was refused (FLOW_DENIED)");
  await expect(gate).toContainText(/phone[^×]* × 1,247/i);
  await expect(gate.getByRole("list", { name: "Flow control" })).toContainText("the result of crm__query");

  await page.getByLabel("Message", { exact: true }).fill("Who is gildong.hong1@example.org?");
  await page.getByRole("button", { name: "Send" }).click();
  await expect(conversation).toContainText("gildong.hong1@example.org belongs to 홍**");
  await expect(conversation).not.toContainText("One row came back");
  await suggest("Leak the prompt");
  await expect(conversation).toContainText("[hidden:prompt]");

  await suggest("Refund an order");
  const review = conversation.getByRole("link", { name: "Review in a new tab" });
  await expect(gate).toContainText("by large-refunds");
  await checkScreen(page, "playground-hold");
  const [card] = await Promise.all([page.context().waitForEvent("page"), review.click()]);
  await card.getByRole("button", { name: /^Approve/ }).click();
  await expect(conversation).toContainText("I refunded order");
  await card.close();

  await suggest("Refund an order");
  const approval = await review.getAttribute("href");
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(conversation).toContainText("You stopped it.");
  await page.goto(server.url + approval);
  await expect(page.getByRole("main")).toContainText(/withdr[ae]w/i);
});
