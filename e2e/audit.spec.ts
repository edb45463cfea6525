import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { QUICK_PRODUCT, runGatehouse } from "./support/command";
import { expect } from "./support/console";
import { checkScreen } from "./support/screen";
import { button, test } from "./support/support-bot";

test("changes read as sentences, and verifying the log finds an edited record and a cut tail", async ({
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

  const downloading = page.waitForEvent("download");
  await button(page, "Save a checkpoint").click();
  const saved = join(product.server.folder, "checkpoint.json");
  await (await downloading).saveAs(saved);
  await expect(page.getByText("Number 1, signed")).toBeVisible();

  await button(page, "Verify the log").click();
  await expect(page.getByText("No record was altered")).toBeVisible();
  await button(page, "Done").click();

  await product.sql("ALTER TABLE records DISABLE TRIGGER records_append_only");
  const [{ seq, chain }] = await product.sql(
    "UPDATE records SET actor_id = 'admin-token' WHERE kind = 'grant.added' RETURNING seq, chain",
  );
  const [last] = await product.sql(
    "DELETE FROM records WHERE id = (SELECT max(id) FROM records) RETURNING seq",
  );
  await product.sql("DELETE FROM checkpoints");
  const altered = `Record ${seq} of ${chain} is altered.`;
  const cut = `Record ${last.seq} of ${chain} is cut from the end of the chain.`;

  await button(page, "Verify the log").click();
  await expect(page.getByText(altered)).toBeVisible();
  await expect(page.getByText(cut)).toBeHidden();
  await page.getByLabel("Saved checkpoint").setInputFiles(saved);
  await expect(page.getByText(cut)).toBeVisible();
  await checkScreen(page, "audit-verified");
  await button(page, "Done").click();

  const audit = (...args) => runGatehouse(["audit", ...args], { program: QUICK_PRODUCT });
  const exported = join(product.server.folder, "log.jsonl");
  const { output } = await audit("export", "--data-dir", product.server.dataDir);
  await writeFile(exported, output.match(/^\{.*\}$/gm).join("\n"));
  const verified = await audit("verify", exported, "--checkpoint", saved);
  expect(verified).toEqual({ status: 3, output: expect.stringContaining(altered) });
  expect(verified.output).toContain(cut);

  // Enough to take more than one stretch.
  await product.sql(`INSERT INTO records (chain, seq, at, kind, data, hash)
    SELECT 'chn_forged', seq, now(), 'run.started', '{}', 'wrong' FROM generate_series(1, 10100) seq`);
  await button(page, "Verify the log").click();
  await expect(page.getByText(/to 10100 of chn_forged are altered/)).toBeVisible();
});
