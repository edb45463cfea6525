import type { Page } from "@playwright/test";
import { tool } from "@/test/tools";
import { startScriptedUpstream } from "@/test/upstreams/scripted";
import { follow, press } from "./support/catalog";
import { expect, untilInteractive } from "./support/console";
import { ask, decision, inboxRows, openHeld } from "./support/deciding";
import { addRule } from "./support/policy";
import { checkScreen } from "./support/screen";
import { test as base, button } from "./support/support-bot";

const REFUND = "shop__refund";

const properties = {
  order_id: { type: "integer" },
  amount: { type: "number", maximum: 5000, description: "In euros." },
  note: { type: "string" },
};

const test = base.extend({
  shop: async ({}, use) => {
    const refund = tool("refund", "destructive", { inputSchema: { type: "object", properties } });
    const shop = await startScriptedUpstream({ tools: [refund] });
    await use(shop);
    await shop.stop();
  },
});

async function addTag(page: Page, label: string, tag: string) {
  await page.getByRole("combobox", { name: label }).fill(tag);
  await page.keyboard.press("Enter");
}

test("a rule asks for two people, an edit clears their votes, and two at once get one outcome", async ({
  page,
  pageAs,
  product,
  shop,
}) => {
  const [ann, bo, cy] = [
    await product.addPerson("approver", { name: "Ann", groups: ["finance"] }),
    await product.addPerson("approver", { name: "Bo", groups: ["finance"] }),
    await product.addPerson("approver", { name: "Cy" }),
  ];

  await test.step("an admin puts someone in a group, and names it in a rule", async () => {
    await page.goto(`/users/${cy.id}`);
    await untilInteractive(page);
    await page.getByLabel("Groups").fill("Finance");
    await page.keyboard.press("Enter");
    await expect.poll(() => product.sql("SELECT FROM users WHERE 'finance' = ANY (groups)")).toHaveLength(3);

    await page.goto("/policy/new");
    await page.getByLabel("Name", { exact: true }).fill("refunds");
    await addTag(page, "Tools", REFUND);
    await addTag(page, "Approver groups", "finance");
    await page.getByLabel("Approvals needed").selectOption("4");
    await expect(page.getByText("It needs 4 approvals, but has 3 approvers to ask.")).toBeVisible();
    await page.getByLabel("Approvals needed").selectOption("2");
    await page.getByLabel("The agent's owner").selectOption("May not decide");
    await page.getByLabel("Expires after").fill("20m");
    await addTag(page, "Escalate to", "cfo");
    await page.getByLabel("Escalate after").fill("30m");
    await press(page, "Save rule");
    await expect(page.getByLabel("Escalate after")).toHaveAccessibleDescription(/sooner than expires/);
    await checkScreen(page, "rule-approvers");
    await page.getByLabel("Expires after").fill("4h");
    await press(page, "Save rule");
    await expect(page).toHaveURL("/policy");
  });

  const args = { order_id: 17, amount: 900, note: "Confirm to maria.keller@gmail.com" };
  await openHeld(page, product, REFUND, args);
  const [asAnn, asBo, asCy] = await Promise.all([ann, bo, cy].map(pageAs));
  await Promise.all([asAnn, asBo].map((theirs) => theirs.goto(page.url())));

  await test.step("someone outside the group is told why, and sees who is still needed", async () => {
    await press(asAnn, "Approve");
    await expect(decision(asAnn)).toContainText("You have approved it.");
    await expect(decision(page)).toContainText(
      /3h 5\dm left.*Only people in the group finance.*Ann approved it.*but not the agent's owner1 of 2.*Waiting for Bo, Cy\..*Escalates to cfo in/,
    );
    await expect(button(page, "Approve")).toBeHidden();
  });

  await test.step("an edit shows its mistakes in place, and writes no mask back", async () => {
    await expect(decision(asBo)).toContainText("Ann approved it");
    await asBo.keyboard.press("e");
    const [amount, note] = ["amount", "note"].map((name) => asBo.getByRole("dialog").getByLabel(name));
    await expect(asBo.getByText("Saving clears the votes cast so far.")).toBeVisible();
    const masked = await note.inputValue();
    expect(masked).not.toContain("maria.keller");
    await note.fill(`${masked} today`);
    await press(asBo, "Save and preview");
    await expect(note).toHaveAccessibleDescription(/still holds a mask/);
    await press(asBo, "Reset");
    await amount.fill("9000");
    await press(asBo, "Save and preview");
    await expect(amount).toHaveAccessibleDescription(/5000/);
    await checkScreen(asBo, "approval-edit");
    await amount.fill("250");
    await press(asBo, "Save and preview");
    await expect(asBo.getByText("Earlier votes no longer count.")).toBeVisible();
  });

  await test.step("whoever had it open keeps what they saw, until they ask for the new version", async () => {
    const amount = asAnn.getByRole("definition").nth(1);
    await expect(decision(asAnn)).toContainText("This request has changed since you opened it");
    await expect(amount).toHaveText("900");
    await expect(button(asAnn, "Approve")).toBeDisabled();
    await checkScreen(asAnn, "approval-stale");
    await press(asAnn, "Show the new version");
    await expect(amount).toHaveText("250");
    await press(asAnn, "Approve");
    await expect(decision(asAnn)).toContainText(/An edit cleared this vote.*1 of 2/);
  });

  await test.step("the last vote is cast by two people at once", async () => {
    await asCy.goto(page.url());
    await product.withDatabase(async (client) => {
      await client.query("BEGIN; SELECT FROM held_calls FOR UPDATE");
      await Promise.all([asBo, asCy].map((theirs) => press(theirs, "Approve")));
      const blocked =
        "SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE '%FROM approvals%'";
      await expect.poll(() => product.sql(blocked)).toHaveLength(2);
      await client.query("COMMIT");
    });
    const tooLate = (theirs: Page) => theirs.getByText("This request was already approved.").count();
    await expect.poll(async () => (await tooLate(asBo)) + (await tooLate(asCy))).toBe(1);
    for (const theirs of [asBo, asCy]) await expect(decision(theirs)).toContainText("Approved, and it ran");
    expect(shop.calls).toEqual([{ name: "refund", arguments: { ...args, amount: 250 } }]);
    expect(await product.sql("SELECT FROM votes WHERE looked_ms > 0 AND opened_at < at")).toHaveLength(3);
  });

  await test.step("an escalation lets a second group decide", async () => {
    const approvers = { group: "board", escalate: { after: "1s", to: "finance" } };
    await addRule(product, {
      name: "large",
      tools: [REFUND],
      when: "args.amount > 1000",
      verdict: "hold",
      approvers,
    });
    await openHeld(asAnn, product, REFUND, { amount: 2000 });
    await expect(decision(asAnn)).toContainText("Needs board or finance (escalated)");
    await press(asAnn, "Approve");
    await expect(decision(asAnn)).toContainText("(escalated)1 of 1");
  });
});

test("like requests get one decision or a standing approval, and a pause stops them", async ({
  page,
  pageAs,
  product,
  shop,
}) => {
  const refund = (order_id: number, amount = 20) => ask(product, REFUND, { order_id, amount });
  const approver = await pageAs("approver");

  await test.step("by keyboard, a group is decided without the one that is unticked or came late", async () => {
    for (const order of [1, 2, 3]) await refund(order);
    await approver.goto("/approvals");
    await expect(inboxRows(approver)).toHaveText([/3 alike.*They differ in order_id/]);
    await untilInteractive(approver);
    for (const key of ["j", "Enter"]) await approver.keyboard.press(key);
    await approver.getByLabel("Include request 3").press("Space");
    await refund(4);
    await expect(approver.getByText("Left out: 1 new or changed request")).toBeVisible();
    await expect(button(approver, "Approve 2")).toBeEnabled();
    for (const key of ["d", "Tab", "Tab", "Enter"]) await approver.keyboard.press(key);
    await expect.poll(() => shop.calls.map((call) => call.arguments.order_id).sort()).toEqual([1, 2]);
  });

  await test.step("on a phone, like calls are allowed within limits", async () => {
    await follow(approver, "Open request 3");
    await press(approver, "Allow like calls");
    await expect(approver.getByLabel("Maximum of amount")).toHaveValue("20");
    await checkScreen(approver, "approval-allow-like");
    await approver.setViewportSize({ width: 375, height: 740 });
    await approver.getByLabel("Maximum of amount").fill("10");
    await press(approver, "Approve and allow for 1 hour");
    await expect(approver.getByText("Must allow the call being approved")).toBeVisible();
    await approver.getByLabel("Maximum of amount").fill("50");
    await approver.getByLabel("Expires after").selectOption("8 hours");
    await approver.getByLabel("Most calls").fill("5");
    await press(approver, "Approve and allow for 8 hours");
    await expect.poll(() => shop.calls).toHaveLength(4);
    expect([(await refund(5, 50)).status, (await refund(6, 51)).status]).toEqual(["done", "pending"]);
  });

  await test.step("the standing approval is listed and revoked", async () => {
    await page.goto("/approvals/standing");
    await expect(page.getByRole("article")).toContainText(
      /Used 2 of 5 times, 7h 5\dm left.*amount is from 0 to 50/,
    );
    await checkScreen(page, "approvals-standing");
    await press(page, "Revoke");
    await expect(page.getByRole("article")).toContainText("First Admin revoked it.");
  });

  await test.step("a source is paused from its page, which cancels what is held", async () => {
    await openHeld(approver, product, REFUND, { order_id: 7, amount: 20 });
    await page.goto("/catalog");
    await follow(page, "shop");
    await press(page, "Pause");
    await press(page, "Pause shop");
    await expect(decision(approver)).toContainText("Cancelled. It did not run");
    expect((await refund(8)).code).toBe("SOURCE_PAUSED");
  });

  await test.step("everything is paused from any page, and only an admin can resume", async () => {
    await page.setViewportSize({ width: 375, height: 740 });
    await press(page, "Open the menu");
    await press(page, "Pause everything");
    await press(page.getByRole("dialog", { name: "Pause everything?" }), "Pause everything");
    await expect(button(page, "Resume everything")).toBeVisible();
    await expect(approver.getByRole("region", { name: "Pauses" })).toContainText("Everything is paused.");
    await expect(approver.getByRole("button", { name: /Resume/ })).toBeHidden();
    expect((await refund(8)).code).toBe("GATE_PAUSED");
    await checkScreen(page, "paused");
    await press(page, "Resume everything");
    await press(page, "Resume shop");
    await expect(page.getByRole("region", { name: "Pauses" })).toBeHidden();
    expect((await refund(8)).status).toBe("pending");
  });
});
