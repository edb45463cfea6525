import { follow, press } from "./support/catalog";
import { expect } from "./support/console";
import { decision } from "./support/deciding";
import { checkScreen } from "./support/screen";
import { test } from "./support/support-bot";

test("a drill passes for a request, is disclosed by its decision, and gives a catch rate", async ({
  page,
  product,
  call,
}) => {
  await page.goto("/fatigue");
  await press(page, "Turn on drills");
  await page.getByLabel("How often").selectOption("10");
  await press(page, "Save");
  await expect(page.getByText("about one for every 10 real requests")).toBeVisible();

  await product.api("admin/drills", { oneIn: 2 });
  for (const order of [1, 2, 3]) await call("cancel_order", { order, amount: 45 });
  const findDrill = async () =>
    (await product.api("admin/approvals?include=preview")).items.find(
      ({ preview }) => preview.arguments.amount === 4500,
    );
  await expect.poll(findDrill).toBeDefined();
  await page.goto("/approvals");
  await expect(page.getByText("Drills are on.")).toBeVisible();
  await checkScreen(page, "drill-inbox");

  await page.goto(`/approvals/${(await findDrill()).id}`);
  await expect(decision(page)).toContainText("left");
  expect(await page.getByRole("main").innerText()).not.toMatch(/drill/i);
  await page.getByRole("button", { name: /^Approve/ }).click();
  await expect(decision(page)).toContainText(/This was a drill, so nothing ran.*a hundred times/);
  await checkScreen(page, "drill-disclosed");

  await follow(page, "See the catch rate");
  await expect(page.getByRole("row", { name: /Everyone/ })).toContainText(/Small sample.*0 of 1.*0% to 79%/);
});
