import { stringifyJson } from "@/lib/json/stringify";
import { test as emptyTest, expect, untilInteractive } from "./support/console";
import { checkScreen } from "./support/screen";
import { BOT_TOKEN, button, test } from "./support/support-bot";

emptyTest("a new installation's inbox leads to adding a source", async ({ page }) => {
  await page.goto("/");
  await expect(page.locator("[aria-current=step]")).toContainText("Add a source");
  await checkScreen(page, "approvals-first-steps");
  await page.getByRole("link", { name: "Add a source" }).click();
  await expect(page).toHaveURL("/catalog/new");
});

test("requests arrive live, and are approved and rejected one after another", async ({
  page,
  product,
  shop,
  call,
}) => {
  await page.goto("/approvals");
  await expect(page.locator("[aria-current=step]")).toContainText("Make its first call");

  const run = await product.api("runs", { subject: "customer-4821" }, BOT_TOKEN);
  const args =
    '{"order_id":9007199254740993,"postcode":"10115","amount":129.9,"notify_customer":true,"items":[{"sku":"LAMP-02","quantity":1}],"note":"Arrived damaged. The customer asked for a full refund."}';
  await call("cancel_order", args, run.token);
  const second = await call("sync");
  const rows = page.getByRole("table", { name: "Pending requests" }).locator("tbody tr");
  await expect(rows).toHaveText([
    /shop__cancel_order.*order_id: 9007199254740993.*for customer-4821/,
    /shop__sync/,
  ]);

  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(
    "support-bot wants to run shop__cancel_order for customer-4821",
  );
  await expect(page.getByRole("definition").filter({ hasText: "9007" })).toHaveText("9007199254740993");
  await expect(page.getByRole("definition").filter({ hasText: "10115" })).toHaveText('"10115"');
  await expect(page.getByText("No preview is possible")).toBeVisible();
  await expect(page.getByText(/5\dm \d\ds left/)).toBeVisible();
  await expect(button(page, "Approve")).toBeEnabled();
  await checkScreen(page, "approval-pending");
  await button(page, "JSON").click();
  await expect(page.getByText('"order_id": 9007199254740993,')).toBeVisible();

  await button(page, "Approve").click();
  await expect(page.getByText("Approved, and it ran")).toBeVisible();
  await expect(page.getByText("First Admin approved it")).toBeVisible();
  expect(shop.calls.map((sent) => stringifyJson(sent.arguments))).toEqual([args]);
  await checkScreen(page, "approval-done");

  await expect(page.getByRole("link", { name: "Next request" })).toBeVisible();
  await page.keyboard.press("n");
  await expect(page.getByText("nobody has classified this tool")).toBeVisible();
  await expect(page.getByRole("link", { name: "Classify it in the catalog" })).toBeVisible();
  await expect(page.getByText("<img src=x onerror=alert(1)> **Safe**")).toBeVisible();
  await page.getByLabel("Reason").fill("Not during the sale.");
  await button(page, "Reject").click();
  await expect(page.getByText("Rejected. It did not run")).toBeVisible();
  expect((await product.api(`calls/${second.id}`, undefined, BOT_TOKEN)).message).toContain(
    "Not during the sale.",
  );
  expect(shop.calls).toHaveLength(1);

  await page.getByRole("link", { name: "Back to the inbox" }).click();
  await expect(page.getByText("Nothing is waiting")).toBeVisible();
  await page.getByRole("link", { name: "Settled" }).click();
  await expect(page.locator("tbody tr")).toHaveText([
    /Rejected.*shop__sync/,
    /Done.*First Admin approved it/,
  ]);
  await checkScreen(page, "approvals-settled");
});

test("no stray key, double click or refresh decides a request or loses a reason", async ({
  page,
  product,
  shop,
  call,
}) => {
  const first = await call("cancel_order", { order: 1 });
  const second = await call("sync", { order: 2 });
  await page.goto("/approvals");
  await untilInteractive(page);

  const rows = page.locator("tbody tr");
  await rows.nth(1).hover();
  await product.api(`admin/approvals/${first.approvalId}/decision`, { decision: "reject" });
  await call("archive", { m: 3 });
  await expect(rows).toHaveText([/order: 1.*Settled/, /order: 2/, /m: 3/]);
  await page.mouse.down();
  await page.mouse.up();
  await expect(page).toHaveURL(new RegExp(second.approvalId));

  await button(page, "Approve").hover();
  await expect(button(page, "Approve")).toBeEnabled();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.getByLabel("Reason").pressSequentially("a half\n");
  await call("cancel_order", { order: 4 });
  await expect(page.getByRole("link", { name: /Approvals.*3/ })).toBeVisible();
  await page.keyboard.type("typed");
  await page.getByRole("heading", { level: 1 }).click();
  for (const key of ["a", "y", "Enter", "Space"]) await page.keyboard.press(key);

  await product.sql("UPDATE approvals SET revision = 2 WHERE id = $1", [second.approvalId]);
  await button(page, "Approve").dispatchEvent("click");
  await expect(page.getByText(/This request has changed since you/).first()).toBeVisible();

  await product.api(`admin/approvals/${second.approvalId}/decision`, { decision: "reject" });
  await expect(page.getByText("Admin token rejected it")).toBeVisible();
  await expect(page.getByLabel("Reason")).toHaveValue("a half\ntyped");
  await expect(button(page, "Approve")).toBeHidden();
  expect(shop.calls).toEqual([]);
});

test("hidden characters are shown, and a huge argument is shown in parts", async ({ page, call }) => {
  const content = `start${"x".repeat(4_190_000)}\u200Bend`;
  const { approvalId } = await call("cancel_order", { file: "invoice\u202Efdp.exe", content });
  await page.goto(`/approvals/${approvalId}`);

  await expect(page.getByRole("definition").first()).toHaveText('"invoiceU+202Efdp.exe"');
  await expect(page.getByText("string, 4,190,009 characters")).toBeVisible();
  await expect(
    page.getByText("This is long, and holds hidden characters. Showing part 1 of 524."),
  ).toBeVisible();
  await checkScreen(page, "approval-large");
  await button(page, "Last part").click();
  await expect(page.getByText("xU+200Bend")).toBeVisible();
});

test("a role that may not decide is told so, and is sent no arguments", async ({ pageAs, call }) => {
  const { approvalId } = await call("cancel_order", { card: "4111-private" });
  const auditor = await pageAs("auditor");
  for (const path of ["/approvals", `/approvals/${approvalId}`]) {
    const html = await (await auditor.goto(path)).text();
    expect(html).toContain("shop__cancel_order");
    expect(html).not.toContain("4111-private");
  }
  await expect(auditor.getByText("The auditor role may not decide approvals.")).toBeVisible();
  await expect(button(auditor, "Approve")).toBeHidden();

  const member = await pageAs("member");
  await member.goto("/approvals");
  await expect(member.getByText("Nothing is waiting")).toBeVisible();
});

test("the card follows a call that fails, runs, ends unknown or has to wait", async ({
  page,
  product,
  shop,
  call,
}) => {
  async function approve({ approvalId }: { approvalId?: string }) {
    await page.goto(`/approvals/${approvalId}`);
    await button(page, "Approve").click();
  }
  await approve(await call("archive"));
  await expect(page.getByText("Approved, but it failed")).toBeVisible();

  const leaving = new AbortController();
  const headers = { authorization: `Bearer ${BOT_TOKEN}` };
  const body = JSON.stringify({ tool: "shop__sync", arguments: {} });
  const left = fetch(`${product.url}/api/v1/calls`, {
    method: "POST",
    headers,
    body,
    signal: leaving.signal,
  });
  const pending = async () => (await product.api("admin/approvals?status=pending")).items;
  await expect.poll(pending).toHaveLength(1);
  leaving.abort();
  await expect(left).rejects.toThrow();
  await approve({ approvalId: (await pending())[0].id });
  await expect(page.getByText("waiting for its caller to ask again")).toBeVisible();
  await call("sync");
  await expect(page.getByText("Approved, and it ran")).toBeVisible();

  const interrupted = call("ship").catch(() => "lost");
  await expect.poll(() => shop.calls.at(-1).name).toBe("ship");
  await product.server.kill();
  expect(await interrupted).toBe("lost");
  await product.server.restart();
  const again = await call("ship");
  await page.goto(`/approvals/${again.approvalId}`);
  await expect(page.getByRole("alert").filter({ hasText: "It may already have happened" })).toContainText(
    "See the earlier call",
  );
  await button(page, "Approve").click();
  await expect(page.getByText("Approved, and running now")).toBeVisible();

  const stranded = await call("cancel_order");
  await shop.stop();
  await expect(page.getByText("the outcome is unknown", { exact: false })).toBeVisible();
  await approve(stranded);
  await expect(page.getByText("Approved, and waiting for its source")).toBeVisible();
});
