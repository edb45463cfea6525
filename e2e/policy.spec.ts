import { follow, press } from "./support/catalog";
import { expect } from "./support/console";
import { addRule, call, testWithRules } from "./support/policy";
import { checkScreen } from "./support/screen";

const test = testWithRules([{ name: "no-private", when: "facts.url.private", verdict: "deny" }]);

const filler = Array.from({ length: 1000 }, (_, number) => ({
  name: `limit-${number}`,
  tools: ["shop__refund"],
  when: `args.amount > ${number}`,
  verdict: "hold",
}));

test("versions are compared and rolled back", async ({ page, pageAs, product }) => {
  await addRule(product, {
    name: "refunds-a-day",
    tools: ["shop__refund"],
    budget: { sum: "args.amount", limit: 2000, per: "24h" },
    verdict: "deny",
  });
  await addRule(product, {
    name: "typo",
    tools: ["shop__refnud"],
    agents: ["support-bot"],
    verdict: "hold",
    shadow: true,
  });
  await page.goto("/policy");
  await expect(page.getByText("Does not exist: the tool shop__refnud")).toBeVisible();
  await checkScreen(page, "policy");

  await follow(page, "refunds-a-day");
  await page.getByLabel("At most").fill("10");
  await press(page, "Save rule");
  await follow(page, "Versions");
  const refund = () => call(product, "refund", { order: "A-1", amount: 50 });
  expect((await refund()).status).toBe("denied");
  await expect(page.getByRole("row").nth(1)).toContainText(
    /changed refunds-a-day.*First Admin in the console/,
  );
  await expect(page.getByRole("row").last()).toContainText("Configuration file");
  await checkScreen(page, "versions");

  await follow(page, "Version 4");
  await expect(page.locator("del, ins")).toHaveText([/limit: 2000/, /limit: 10/]);
  await checkScreen(page, "version");
  await page.goto("/policy/versions/2");
  await press(page, "Roll back to this");
  await expect(page.getByRole("dialog")).toContainText(/Reverts.*refunds-a-day.*Removes.*typo/);
  await press(page, "Roll back");
  await expect(page.getByText("Rolled back to version 2")).toBeVisible();
  expect((await refund()).status).toBe("done");

  const auditor = await pageAs("auditor");
  await auditor.goto("/audit");
  await expect(
    auditor.getByText(
      "saved version 5 of the policy, restoring version 2: changed refunds-a-day; removed typo",
    ),
  ).toBeVisible();
  await auditor.goto("/policy/rules/no-private");
  await expect(auditor.getByLabel("Verdict")).toBeDisabled();
  await checkScreen(auditor, "rule-read-only");
});

test("the tester explains a verdict from the facts of a marked argument", async ({ page, product }) => {
  const [{ id }] = await product.sql("SELECT id FROM tools WHERE name = 'fetch_page'");
  await page.goto(`/catalog/tools/${id}`);
  await expect(page.getByRole("button", { name: "Mark arguments" })).toBeEnabled();
  await page.getByRole("combobox", { name: "address", exact: true }).selectOption("URL");
  await press(page, "Mark arguments");
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  await checkScreen(page, "argument-kinds");

  await page.goto("/policy/test");
  const args = page.getByRole("textbox", { name: "Arguments" });
  await expect(args).toContainText("address");
  await args.fill('{"address": "http://localhost/admin"}');
  await page.getByText("Subject, claims and time").click();
  await press(page, "Test the call");
  const explanation = page.getByRole("region", { name: "Explanation" });
  await expect(explanation).toContainText(/Deny.*Decided by no-private.*url.hosts.*localhost.*POLICY_DENIED/);
  await checkScreen(page, "tester");

  await args.fill("{");
  await press(page, "Test the call");
  await expect(explanation).toContainText("Invalid JSON");
  expect((await product.api("admin/traces")).items).toEqual([]);
});

test("observe mode is marked while it lasts, and traces show what it and a shadow rule would have changed", async ({
  page,
  product,
}) => {
  await addRule(product, { name: "no-lists", tools: ["shop__list*"], verdict: "deny", shadow: true });
  const rows = page.getByRole("table", { name: "Traces" }).locator("tbody tr");
  await page.goto("/agents");
  await follow(page, "support-bot");
  await press(page, "Observe");
  await page.getByLabel("For how long").selectOption("8 hours");
  await press(page, "Start observe mode");
  await expect(page.getByText(/This agent is in observe mode for another 7h/)).toBeVisible();
  await checkScreen(page, "agent-observed");
  for (const name of ["wipe", "list_orders", "fetch_page"])
    expect((await call(product, name)).status).toBe("done");

  await follow(page, "See the calls that would have been held");
  await expect(rows).toHaveText([/shop__wipe/]);
  await follow(page, "shop__wipe");
  await expect(page.getByText("Observe mode skipped a hold.")).toBeVisible();

  await page.goto("/traces?difference=shadow");
  await expect(rows).toHaveText([/shop__list_orders/]);
  await checkScreen(page, "traces-shadow");
  await follow(page, "shop__list_orders");
  await expect(page.getByText("With the shadow rules in force, the verdict would be deny.")).toBeVisible();
  await expect(page.getByRole("list", { name: "Rule outcomes" }).getByRole("listitem")).toHaveText([
    /no-lists.*Shadow.*deny/,
    /no-private.*not matched/,
  ]);
  await checkScreen(page, "trace-shadow");
  await follow(page, "policy version 2");
  await expect(page.getByRole("heading", { name: "Version 2", exact: true })).toBeVisible();

  await page.goto("/agents");
  await expect(page.getByRole("row", { name: "support-bot" })).toContainText("Observed");
  await page.goto("/policy");
  await press(page, "End now");
  await expect(page.getByText("is in observe mode")).toBeHidden();
  expect((await call(product, "wipe")).status).toBe("pending");
  await page.goto("/audit");
  await expect(page.getByText(/put the agent support-bot in observe mode until .* UTC/)).toBeVisible();
});

testWithRules(filler)("1,000 rules are paged and searched", async ({ page }) => {
  await page.goto("/policy");
  const rows = page.getByRole("table", { name: "Rules" }).locator("tbody tr");
  await expect(rows).toHaveCount(100);
  await follow(page, "Next page");
  await expect(rows.first()).toContainText("limit-100");
  await page.getByRole("searchbox").fill("limit-987");
  await expect(rows).toHaveText([/limit-987/]);
});
