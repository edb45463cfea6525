import { follow, press } from "./support/catalog";
import { expect, untilInteractive } from "./support/console";
import { addRule, call, testWithRules } from "./support/policy";
import { checkScreen } from "./support/screen";

const test = testWithRules();

test("a rule built with no CEL holds a real call, with no restart", async ({ page, product }) => {
  test.slow();
  const refund = (amount: number) => call(product, "refund", { order: "A-1", amount });
  const condition = page.getByRole("group", { name: "Condition 1" });
  expect((await refund(900)).status).toBe("done");

  await page.goto("/agents");
  await untilInteractive(page);
  await page.keyboard.type("gp");
  await expect(page.getByRole("heading", { name: "No rules yet" })).toBeVisible();
  await checkScreen(page, "policy-empty");

  await follow(page, "New rule");
  await press(page, "Save rule");
  await expect(page.getByLabel("Name", { exact: true })).toBeFocused();
  await page.keyboard.type("큰 refunds");
  await page.getByLabel("Description").fill("Finance checks these.");
  await page.getByRole("combobox", { name: "Tools" }).fill("ref");
  await page.getByRole("option", { name: "shop__refund" }).first().click();
  await press(page, "Add a condition");
  await condition.getByLabel("What to test").selectOption("amount");
  await condition.getByLabel("Test", { exact: true }).selectOption("is more than");
  await condition.getByLabel("Value").fill("5,00");
  await page.getByRole("radio", { name: "Expression" }).click();
  await expect(condition).toContainText("Give a number");
  await condition.getByLabel("Value").fill("500");
  await page.getByLabel("Message to the agent").fill("A person checks this.");

  await test.step("the tester has the unsaved rule in force", async () => {
    const args = page.getByRole("textbox", { name: "Arguments" });
    await expect(args).toContainText('"amount": 1');
    await args.fill('{"order": "A-1", "amount": 900}');
    await press(page, "Test the call");
    await expect(page.getByRole("region", { name: "Explanation" })).toContainText(
      /Hold.*Decided by 큰 refunds.*APPROVAL_PENDING.*A person checks this/s,
    );
    await checkScreen(page, "rule-builder");
  });

  await press(page, "Save rule");
  await expect(page.getByRole("table", { name: "Rules" })).toContainText("When amount is more than 500");
  expect((await refund(500)).status).toBe("done");
  await addRule(product, { name: "one-reason", tools: ["shop__refund"], set: { reason: "late" } });
  const held = await refund(900);
  expect(held).toMatchObject({
    status: "pending",
    message: expect.stringContaining("A person checks this."),
  });

  await page.goto(`/approvals/${held.approvalId}`);
  await expect(page.getByText("The rule “큰 refunds” holds it. Finance checks these.")).toBeVisible();
  await expect(page.getByText("The rule “one-reason” changed reason.")).toBeVisible();
  await checkScreen(page, "approval-by-rule");
  await follow(page, "See the rule");
  await expect(condition.getByLabel("Value")).toHaveValue("500");
});

test("an expression is completed, and its mistakes and risks are shown in place", async ({
  page,
  product,
}) => {
  await page.goto("/policy/new");
  await page.getByLabel("Name", { exact: true }).fill("typed");
  await page.getByRole("combobox", { name: "Tools" }).fill("shop__*");
  await page.keyboard.press("Enter");
  await page.getByLabel("Verdict").selectOption("Allow");
  await expect(page.getByText("shop__wipe will run with no approval")).toBeVisible();
  await page.getByText("Override flow control").click();
  await page.getByLabel("It carries a secret").check();
  await expect(page.getByText("This lifts a refusal (secret)")).toBeVisible();

  await page.getByRole("radio", { name: "Expression" }).check();
  await page.getByRole("textbox", { name: "Condition" }).pressSequentially("args.am");
  await page.getByRole("listbox").getByRole("option", { name: "amount" }).click();
  await page.keyboard.type(" < 5 && agent.nme == 'x'");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("nme");
  await expect(page.getByText(/args.amount is not an argument of .* is denied/)).toBeVisible();
  await checkScreen(page, "rule-expression");

  await press(page, "Save rule");
  await expect(page.getByText("Correct what is marked above.")).toBeVisible();
  await expect(page.getByRole("textbox", { name: "Condition" })).toBeFocused();
  expect(await product.sql("SELECT FROM policy_versions")).toHaveLength(0);
});

test("templates fill in each kind of rule", async ({ page, product }) => {
  test.slow();
  page.on("dialog", (dialog) => dialog.accept());
  await page.goto("/policy/new");
  for (const title of ["Office hours", "Refunds a day", "Ask OPA", "Clamp a page size"]) {
    await press(page, "Templates");
    await follow(page, title);
    await expect(page.getByText(`From the template “${title}”`)).toBeVisible();
    await checkScreen(page, `template-${title.split(" ")[0].toLowerCase()}`);
  }
  await press(page, "Save rule");
  await expect(page.getByText("Choose at least one tool")).toBeVisible();
  await page.keyboard.type("shop__list*\n");
  await press(page, "Save rule");
  await expect(page.getByRole("table", { name: "Rules" })).toContainText("Clamps limit");
  expect((await call(product, "list_orders", { limit: 999 })).result.content[0].text).toBe('{"limit":100}');
});

test("an edit is not lost to someone else's, nor theirs to it, and a token stays on the server", async ({
  page,
  pageAs,
  product,
}) => {
  const consult = { url: "http://127.0.0.1:1/allow", token: "the-secret-of-the-decision-point" };
  await addRule(product, { name: "opa", consult });
  const other = await pageAs("admin");
  await Promise.all([page.goto("/policy/rules/opa"), other.goto("/policy/rules/opa")]);
  expect(await page.content()).not.toContain(consult.token);
  await page.getByLabel("Description").fill("Mine.");

  await other.getByLabel("Description").fill("Theirs.");
  await press(other, "Save rule");
  await expect(page.getByText("Someone has changed this rule since you opened it")).toBeVisible();
  await expect(page.getByLabel("Description")).toHaveValue("Mine.");
  await press(page, "Keep mine, to replace theirs");
  await press(page, "Save rule");
  await expect(page.getByText("1 rule in version 3")).toBeVisible();

  await page.goto("/policy/versions/3");
  await expect(page.locator("ins")).toHaveText("+ description: Mine.");
  await expect(page.getByRole("figure")).toContainText('token: "(hidden)"');
  expect(await page.content()).not.toContain(consult.token);

  await page.goto("/policy/rules/opa");
  await press(page, "Remove");
  await press(page, "Remove rule");
  await expect(page.getByRole("heading", { name: "No rules yet" })).toBeVisible();
});
