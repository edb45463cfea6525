import { follow, press } from "./support/catalog";
import { expect, untilInteractive } from "./support/console";
import { ask, decision, headline, inboxRows } from "./support/deciding";
import { checkScreen } from "./support/screen";
import { button, test } from "./support/support-bot";

test("an agent asks for a tool, a person grants it, and the grant expires", async ({ page, product }) => {
  const { id, token } = await product.act("createAgentAction", { name: "courier" });
  const request = (need: string) => product.api("tool-requests", { need }, token);
  const findOrder = async () => (await ask(product, "shop__find_order", {}, token)).status;

  await test.step("the request waits in the inbox", async () => {
    expect(await request("Look up the order of ann@example.com <b>now</b>")).toMatchObject({
      status: "pending",
    });
    expect(await request("Cancel an order")).toMatchObject({ status: "pending" });
    await page.goto("/approvals");
    await expect(inboxRows(page)).toHaveCount(2);
    await checkScreen(page, "request-inbox");
    await follow(page, "Asks for a tool, and the best match is shop__find_order");
  });

  await test.step("a person picks the tool and the time", async () => {
    await expect(headline(page)).toHaveText("courier asks for a tool");
    await expect(page.getByRole("blockquote")).toHaveText(/^Look up the order of (?!ann@).* <b>now<\/b>$/);
    await expect(page.getByRole("radio", { name: /shop__find_order/ })).toBeChecked();
    await expect(button(page, "Approve")).toBeEnabled();
    await page.getByLabel("Grant it for").selectOption("1 hour");
    await checkScreen(page, "request-card");
    await press(page, "Approve");
    await expect(decision(page)).toContainText("Granted shop__find_order");
    expect(await findOrder()).toBe("done");
  });

  await test.step("the agent's page shows when it ends, and can change that", async () => {
    await page.goto(`/agents/${id}`);
    await untilInteractive(page);
    const expiring = page.getByRole("list", { name: "Grants that expire" });
    await expect(expiring).toContainText(/shop__find_order5\dm/);
    await checkScreen(page, "grants-that-expire");
    await press(page, "Set an expiry");
    await page.getByLabel("Lasts").selectOption("30 days from now");
    await press(page, "Save");
    await expect(expiring).toContainText(/(29|30)d/);
  });

  await test.step("it expires, and what the agent may request needs nobody", async () => {
    const grant = { holder: { agentId: id }, pattern: "shop__find_order" };
    await product.act("setGrantExpiryAction", { ...grant, seconds: 1 });
    await expect.poll(findOrder).toBe("denied");

    await page.goto(`/agents/${id}?tab=settings`);
    await untilInteractive(page);
    await page.getByLabel("May request").fill("shop__find_*");
    await press(page, "Save");
    await expect(page.getByText("Saved", { exact: true })).toBeVisible();
    expect(await request("Find an order")).toMatchObject({ status: "granted", tools: ["shop__find_order"] });

    await page.goto(`/agents/${id}?tab=history`);
    await expect(page.getByRole("table", { name: "Grant history" }).locator("tbody tr")).toHaveText([
      /granted without askingcourier/,
      /ExpiredGatehouse/,
      /Requested, and approvedFirst Admin/,
    ]);
  });
});
