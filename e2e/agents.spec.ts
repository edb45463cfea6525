import { expect } from "./support/console";
import { checkScreen } from "./support/screen";
import { testWithShop } from "./support/shop";

const test = testWithShop();
const testWithFile = testWithShop({
  teams: { support: { tools: ["shop__get_order"] } },
  agents: {
    "support-bot": { token: "a-token-from-the-file", team: "support", tools: ["shop__list_*"], wait: "2m" },
  },
});

const button = (scope, name: string) => scope.getByRole("button", { name, exact: true });
const link = (page, name: string | RegExp) => page.getByRole("main").getByRole("link", { name, exact: true });
const shownToken = (page) => page.getByRole("region", { name: "token", exact: true });
const call = (product, token: string) =>
  product.api("calls", { tool: "shop__get_order", arguments: {} }, token);

async function confirm(page, opener: string, submit = opener) {
  await button(page, opener).click();
  await button(page.getByRole("dialog"), submit).click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

test("an agent is created, connected, paused, rotated, revoked and removed", async ({ page, product }) => {
  test.slow();
  await page.goto("/agents");
  await checkScreen(page, "agents-empty");
  await button(page, "New agent").click();
  await page.getByLabel("Name").fill("laptop");
  await page.getByLabel("Owner").selectOption({ index: 1 });
  await checkScreen(page, "agent-new");
  await button(page, "Create agent").click();

  const token = await shownToken(page).innerText();
  await page.getByRole("checkbox", { name: "shop__get_order" }).check();
  await confirm(page, "Review changes", "Save whitelist");
  await checkScreen(page, "agent-created");

  await link(page, "Connect a client").click();
  await expect(page.getByRole("region", { name: "command" })).toContainText(`Bearer ${token}`);
  await button(page, "Set wait to 100 s").click();
  await expect(page.getByText("A wait of 100 s fits this client")).toBeVisible();
  await link(page, "Spring AI").click();
  await expect(page.getByText("A wait of 100 s is too long for this client")).toBeVisible();
  await expect(page.getByText("Waiting for the first call")).toBeVisible();
  await checkScreen(page, "agent-setup-waiting");

  expect(await call(product, token)).toMatchObject({ status: "done" });
  await expect(page.getByText("First call received")).toBeVisible();

  await link(page, "Agents").click();
  await link(page, "laptop").click();
  await link(page, "Set-up").click();
  await expect(page.getByRole("region", { name: "command" })).toContainText("Bearer YOUR_AGENT_TOKEN");
  expect(await page.content()).not.toContain(token);
  await checkScreen(page, "agent-setup");

  await confirm(page, "Pause", "Pause agent");
  expect(await call(product, token)).toMatchObject({ code: "AGENT_PAUSED" });
  await button(page, "Resume").click();
  await confirm(page, "Rotate token");
  const rotated = await shownToken(page).innerText();
  await expect(page.getByText("Waiting for the first call")).toBeVisible();
  await expect(call(product, token)).rejects.toThrow("401");
  expect(await call(product, rotated)).toMatchObject({ status: "done" });

  await link(page, "Settings").click();
  await page.getByLabel("Wait, in seconds").fill("20");
  await page.getByLabel("Owner").selectOption("Nobody");
  await button(page, "Save").click();
  await expect(page.getByText("No owner")).toBeVisible();
  expect(await product.sql("SELECT wait_seconds FROM agents")).toEqual([{ wait_seconds: 20 }]);

  await confirm(page, "Revoke token");
  await expect(shownToken(page)).toBeHidden();
  await expect(call(product, rotated)).rejects.toThrow("401");
  await checkScreen(page, "agent-settings");
  await confirm(page, "Remove agent");
  await expect(page.getByText("No agents yet")).toBeVisible();
});

testWithFile("what the file manages is marked, and says where to change it", async ({ page, product }) => {
  await product.act("createAgentAction", { name: "laptop", ownerId: product.admin.id });
  await call(product, "a-token-from-the-file");
  await page.goto("/agents");
  await expect(page.getByRole("row", { name: /support-bot/ })).toContainText(/Managed.*support.*2.*just now/);
  await checkScreen(page, "agents");

  await link(page, "support-bot").click();
  await expect(page.getByRole("checkbox", { name: "shop__list_orders" })).toBeDisabled();
  await expect(page.getByRole("listitem").filter({ hasText: "shop__get_order" })).toContainText("from team");
  await checkScreen(page, "agent-managed-tools");

  await link(page, "Settings").click();
  await expect(page.getByLabel("Team")).toBeDisabled();
  await expect(page.getByText("it is rotated there")).toBeVisible();
  await page.getByLabel("Owner").selectOption({ index: 1 });
  await button(page, "Save").click();
  await expect(page.getByText("Owned by First Admin")).toBeVisible();
  await checkScreen(page, "agent-managed-settings");
});

testWithFile(
  "a member sees only their own agent and its tools, and may rotate its token",
  async ({ pageAs, product }) => {
    const member = await product.addPerson("member");
    const { id } = await product.act("createAgentAction", { name: "mine", ownerId: member.id });
    await product.act("editWhitelistAction", { holder: { agentId: id }, add: ["shop__get_order"] });
    const page = await pageAs(member);

    await page.goto("/agents");
    await expect(page.getByRole("row")).toHaveCount(2);
    const served = await (await page.goto(`/agents/${id}`)).text();
    expect(served).toContain("shop__get_order");
    expect(served).not.toContain("shop__refund");
    await expect(page.getByRole("checkbox")).toHaveCount(0);
    await checkScreen(page, "agent-as-member");

    await link(page, "Settings").click();
    await confirm(page, "Rotate token");
    expect(await call(product, await shownToken(page).innerText())).toMatchObject({ status: "done" });
    await expect(button(page, "Revoke token")).toBeHidden();
  },
);

test("a team grants its tools to its members, until it is removed", async ({ page, product }) => {
  const { token } = await product.act("createAgentAction", { name: "laptop" });
  await page.goto("/teams");
  await checkScreen(page, "teams-empty");
  await button(page, "New team").click();
  await page.getByLabel("Name").fill("support");
  await button(page, "Create team").click();
  await button(page, "Select reads").click();
  await confirm(page, "Review changes", "Save whitelist");

  await link(page, /^Members/).click();
  await confirm(page, "Add agent", "Add to team");
  expect(await call(product, token)).toMatchObject({ status: "done" });
  await checkScreen(page, "team-members");
  await confirm(page, "Take out laptop", "Take out");
  expect(await call(product, token)).toMatchObject({ code: "TOOL_NOT_GRANTED" });

  await link(page, "Teams").click();
  await expect(page.getByRole("row", { name: "support 0 2" })).toBeVisible();
  await checkScreen(page, "teams");
  await link(page, "support").click();
  await confirm(page, "Remove team");
  await expect(page.getByText("No teams yet")).toBeVisible();
});
