import { tool } from "@/test/tools";
import { expect } from "./support/console";
import { checkScreen } from "./support/screen";
import { testWithShop } from "./support/shop";

const test = testWithShop();
const testWithMany = testWithShop({}, () =>
  Array.from({ length: 3000 }, (_, index) => tool(`tool_${index}`, index % 3 ? "read" : "destructive")),
);

async function openEditor(page, product) {
  const { id } = await product.act("createAgentAction", { name: "laptop" });
  await page.goto(`/agents/${id}`);
  return id;
}

async function save(page) {
  await page.getByRole("button", { name: "Save whitelist" }).click();
  await expect(page.getByText("Not saved")).toBeHidden();
}

const granted = async (product) =>
  (await product.sql("SELECT pattern FROM grants")).map(({ pattern }) => pattern).sort();

test("changes are reviewed, saved and kept in the history", async ({ page, product }) => {
  const agentId = await openEditor(page, product);
  await page.getByRole("button", { name: "Select reads" }).click();
  await page.getByRole("checkbox", { name: "shop__refund" }).press("Space");
  await page.getByLabel("Pattern", { exact: true }).fill("refund");
  await page.getByRole("button", { name: "Add pattern" }).click();
  await expect(page.getByText("A pattern must be source__tool")).toBeVisible();
  await page.getByLabel("Pattern", { exact: true }).fill("shop__cancel_*");
  await page.getByRole("button", { name: "Add pattern" }).click();
  await expect(page.getByText("Matches nothing")).toBeVisible();

  // Another admin's edit arrives meanwhile, and neither is lost.
  await product.act("editWhitelistAction", { holder: { agentId }, add: ["shop__add_note"] });
  await expect(page.getByRole("checkbox", { name: "shop__add_note" })).toBeChecked();
  await expect(page.getByText("3 tools added, 0 removed")).toBeVisible();
  await checkScreen(page, "whitelist-draft");

  page.once("dialog", (question) => question.dismiss());
  await page.getByRole("link", { name: "History" }).click();

  await page.getByRole("button", { name: "Review changes" }).click();
  await expect(page.getByText("This grants 1 destructive tool")).toBeVisible();
  await checkScreen(page, "whitelist-review");
  await save(page);
  expect(await granted(product)).toEqual([
    "shop__add_note",
    "shop__cancel_*",
    "shop__get_order",
    "shop__list_orders",
    "shop__refund",
  ]);

  await expect(page.getByText("No tool matches 1 grant")).toBeVisible();
  await page.getByRole("button", { name: "Clear" }).click();
  await page.getByRole("button", { name: "Remove shop__cancel_*" }).click();
  await page.getByRole("checkbox", { name: "Whole source" }).check();
  await expect(page.getByText("via shop__*")).toHaveCount(4);
  await page.getByRole("button", { name: "Review changes" }).click();
  await save(page);
  expect(await granted(product)).toEqual(["shop__*"]);

  await page.getByRole("link", { name: "History" }).click();
  await expect(page.getByRole("row", { name: /Removed shop__refund .* First Admin/ })).toBeVisible();
  await checkScreen(page, "grant-history");
});

testWithMany("3,000 tools are searched and granted without drawing them all", async ({ page, product }) => {
  await expect.poll(() => product.sql("SELECT 1 FROM tools LIMIT 1"), { timeout: 60_000 }).toHaveLength(1);
  await openEditor(page, product);
  const rows = page.getByRole("region", { name: "shop" }).getByRole("listitem");
  await expect(rows).toHaveCount(50);

  await page.getByRole("button", { name: "Select reads" }).click();
  await expect(page.getByText("2,000 tools added")).toBeVisible();
  await page.getByRole("searchbox").fill("TOOL_2997");
  await expect(rows).toHaveCount(1);
  await rows.getByRole("checkbox").check();

  await page.getByRole("button", { name: "Review changes" }).click();
  await expect(page.getByRole("list", { name: "Added" }).getByRole("listitem").first()).toContainText(
    "shop__tool_2997",
  );
  await save(page);
  expect(await granted(product)).toHaveLength(2001);
});
