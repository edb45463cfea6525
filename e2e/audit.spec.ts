import { expect } from "./support/console";
import { checkScreen } from "./support/screen";
import { button, test } from "./support/support-bot";

test("changes read as sentences, and verifying the log finds an edited record", async ({
  pageAs,
  product,
}) => {
  const page = await pageAs("auditor");
  await page.goto("/audit");
  const changes = page.getByRole("list", { name: "Changes" }).locator("summary");
  await expect(changes.filter({ hasText: "First Admin invited Auditor 1 as auditor" })).toContainText(
    "in the console",
  );
  await expect(changes.filter({ hasText: / recorded |undefined/ })).toHaveCount(0);
  await checkScreen(page, "audit");

  await page.getByLabel("Subject").selectOption("Grants");
  await expect(changes).toHaveText([
    /^Configuration file granted shop__\* to the agent support-bot.*by the file/,
  ]);

  await button(page, "Verify the log").click();
  await expect(page.getByText("No record was altered")).toBeVisible();
  await button(page, "Done").click();

  await product.sql("ALTER TABLE records DISABLE TRIGGER records_append_only");
  const [{ seq, chain }] = await product.sql(
    "UPDATE records SET actor_id = 'admin-token' WHERE kind = 'grant.added' RETURNING seq, chain",
  );
  await button(page, "Verify the log").click();
  await expect(page.getByText(`Record ${seq} of ${chain} is altered.`)).toBeVisible();
  await checkScreen(page, "audit-verified");
  await button(page, "Done").click();

  // Enough to take more than one stretch.
  await product.sql(`INSERT INTO records (chain, seq, at, kind, data, hash)
    SELECT 'chn_forged', seq, now(), 'run.started', '{}', 'wrong' FROM generate_series(1, 12000) seq`);
  await button(page, "Verify the log").click();
  await expect(page.getByText("Faults: 12,001.")).toBeVisible();
});
