import { follow, press } from "./support/catalog";
import { expect } from "./support/console";
import { addRule, call, testWithRules } from "./support/policy";
import { checkScreen } from "./support/screen";

const test = testWithRules();

test("a change is replayed, a suggestion adopted and a trace exported", async ({ page, product }) => {
  await addRule(product, {
    name: "refunds",
    tools: ["shop__refund"],
    when: "args.amount > 10",
    verdict: "hold",
  });
  const refund = (amount: number) =>
    call(product, "refund", { order: `A-${amount}`, amount, reason: "late" });
  const decide = async (amount: number, decision: string) => {
    const { id, approvalId } = await refund(amount);
    await product.api(`admin/approvals/${approvalId}/decision`, { decision });
    return id;
  };
  await Promise.all([20, 25, 30, 35, 40, 45, 50, 55, 60, 80].map((amount) => decide(amount, "approve")));
  const rejectedId = await decide(900, "reject");

  await page.goto("/policy/rules/refunds");
  await press(page, "Replay");
  await expect(page.getByText("Every call would have had the same verdict.")).toBeVisible();
  await press(page, "Back to the rule");
  await press(page, "Remove");
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("11 → 0");
  const warning = dialog
    .getByRole("alert")
    .filter({ hasText: "1 call that a person rejected would now pass" });
  await expect(warning.getByRole("link")).toHaveAttribute("href", `/traces/${rejectedId}`);
  await dialog.getByText("shop__refund").click();
  await expect(dialog.getByRole("list", { name: "Changes" }).getByRole("link")).toHaveCount(11);
  await checkScreen(page, "replay");

  await page.goto("/policy");
  await follow(page, "Suggestions");
  await expect(page.getByRole("article")).toContainText(/amount is from 0 to 80.*10 prompts saved/);
  await page.getByText("The change, and the calls").click();
  await checkScreen(page, "suggestions");
  await press(page, "Adopt");
  await expect(page.getByText("Nothing to suggest")).toBeVisible();
  expect([(await refund(70)).status, (await refund(81)).status]).toEqual(["done", "pending"]);

  await page.goto(`/traces/${rejectedId}`);
  await press(page, "Export as test");
  await expect(dialog).toContainText(/amount: 900.*verdict: "hold"/s);
  if (process.env.SCREENSHOTS) await checkScreen(page, "export-case");
  const downloading = page.waitForEvent("download");
  await press(page, "Download");
  expect((await downloading).suggestedFilename()).toBe(`${rejectedId}.yaml`);
});
