import { follow, press } from "./support/catalog";
import { expect } from "./support/console";
import { testWithRules } from "./support/policy";
import { checkScreen } from "./support/screen";
import { BOT_TOKEN } from "./support/support-bot";

const test = testWithRules();

test("Claude Code is added at a click, its held command is shown, and its policy is changed", async ({
  page,
  product,
}) => {
  async function verdictOn(command: string) {
    const event = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } };
    const response = await fetch(`${product.url}/api/v1/hooks/claude-code`, {
      method: "POST",
      headers: {
        authorization: `Bearer ${BOT_TOKEN}`,
        "content-type": "application/json",
        "gatehouse-deadline": "1",
      },
      body: JSON.stringify({ ...event, cwd: "/home/dev/shop" }),
    });
    return (await response.json()).hookSpecificOutput?.permissionDecisionReason.split(":")[0] ?? "pass";
  }

  await page.goto("/catalog/new");
  await press(page, "Add Claude Code");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Grant claude-code to an agent");
  const [{ id }] = await product.sql("SELECT id FROM agents WHERE name = 'support-bot'");
  await product.act("editWhitelistAction", { holder: { agentId: id }, add: ["claude-code__*"] });

  const command = "cd db &&\n  psql -c 'DROP DATABASE shop' &&\n  npm run seed";
  expect(await verdictOn(command)).toBe("APPROVAL_PENDING");
  await page.goto("/approvals");
  await page.getByRole("link", { name: /Drops or empties a database|claude-code__Bash/ }).click();
  await expect(page.getByRole("figure", { name: "Command" })).toContainText(
    `${command}Runs in /home/dev/shop`,
  );
  await checkScreen(page, "held-command");

  await follow(page, "See the rule");
  await expect(page.getByRole("list", { name: "Default coding policy" })).toBeVisible();
  await follow(page, "Switch off coding-publish");
  await press(page, "Save rule");
  await expect(page.getByText("coding-publish · yields to coding-publish-off")).toBeVisible();

  await follow(page, "Allow more hosts");
  await page.getByLabel("Hosts to allow").fill("npm.corp.example");
  await page.keyboard.press("Enter");
  await press(page, "Save rule");
  await expect(page.getByText("Commands may contact npm.corp.example")).toBeVisible();
  await checkScreen(page, "coding-policy");
  expect(await verdictOn("npm publish && curl https://npm.corp.example/a")).toBe("pass");
});
