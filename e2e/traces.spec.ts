import { expect, untilInteractive } from "./support/console";
import { checkScreen } from "./support/screen";
import { BOT_TOKEN, button, test } from "./support/support-bot";

test("traces are filtered, searched and paged through the URL", async ({ page, call }) => {
  await page.goto("/traces");
  await expect(page.getByText("No calls yet")).toBeVisible();
  await checkScreen(page, "traces-empty");

  await Promise.all(Array.from({ length: 50 }, () => call("find_order")));
  const invalid = await call("find_order", { undeclared: 1 });
  await call("missing");
  await call("cancel_order");
  await button(page, "Refresh").click();
  const rows = page.locator("tbody tr");
  await expect(rows).toHaveCount(50);
  await page.getByRole("link", { name: "Next page" }).click();
  await expect(rows).toHaveCount(3);

  await page.getByLabel("Status").selectOption("Denied");
  await expect(rows).toHaveText([/does not exist.*TOOL_NOT_GRANTED/, /shop__find_order.*ARGUMENTS_INVALID/]);
  await page.getByLabel("Time", { exact: true }).selectOption("Last hour");
  await expect(page).toHaveURL("/traces?status=denied&range=1h");
  await checkScreen(page, "traces");
  await page.getByLabel("Tool", { exact: true }).selectOption("shop__find_order");
  await expect(rows).toHaveCount(1);

  await button(page, "Clear").click();
  await expect(rows).toHaveCount(50);
  await page.getByRole("searchbox").fill("CANCEL");
  await expect(rows).toHaveText([/Pending.*shop__cancel_order/]);
  await page.getByRole("searchbox").fill(invalid.id);
  await expect(rows).toHaveText([/ARGUMENTS_INVALID/]);

  await button(page, "Exact times").click();
  await page.getByLabel("Until").fill("2020-01-01T09:00");
  await button(page, "Apply").click();
  await expect(page).toHaveURL(/until=2020-01-01T00%3A00/);
  await expect(page.getByText("No call matches")).toBeVisible();

  await page.goto("/traces?since=yesterday");
  await expect(page.getByText(/since: must be a time/)).toBeVisible();
});

test("a trace shows each step, who decided and what a code means, and masked payloads", async ({
  page,
  product,
  call,
}) => {
  const held = await call("cancel_order", { note: "<b>Ask</b> maeve@example.net" });
  await product.act("decideApprovalAction", { id: held.approvalId, decision: "approve" });
  await product.api(`calls/${held.id}?waitSeconds=10`, undefined, BOT_TOKEN);

  const response = await page.goto(`/traces/${held.id}`);
  expect(await response.text()).not.toContain("maeve@example.net");
  await expect(page.getByRole("region", { name: "arguments, part 1" })).toHaveText(/^<b>Ask<\/b> m\*+@/);
  const records = page.getByRole("list", { name: "Records" });
  await expect(records.getByRole("heading")).toHaveText([
    "Held for approval",
    "Approved by First Admin",
    "Sent to its source",
    "Outcome recorded",
    "Outcome delivered to the agent",
  ]);
  await expect(records.getByRole("row", { name: /^Execute answered .*s$/ })).toBeVisible();
  const [{ hash }] = await product.sql("SELECT hash FROM records WHERE kind = 'call.held'");
  await untilInteractive(page);
  await records
    .getByText(/of its chain/)
    .first()
    .click();
  await expect(page.getByText(hash)).toBeVisible();
  await checkScreen(page, "trace");

  await page.goto(`/traces/${(await call("find_order", { m: "abc", undeclared: 1 })).id}`);
  await expect(page.getByText("The arguments did not fit the tool's schema.")).toBeVisible();
  await page.getByText("As proposed").click();
  await expect(page.getByText("string(3)")).toBeVisible();
  await checkScreen(page, "trace-denied");

  const [retried] = await Promise.all(Array.from({ length: 14 }, () => call("cancel_order")));
  await page.goto(`/traces/${retried.id}`);
  await expect(page.getByText("Left out: 3 more identical calls")).toBeVisible();
});
