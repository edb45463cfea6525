import { dirname } from "node:path";
import { runGatehouse } from "./support/command";
import { expect, untilInteractive } from "./support/console";
import { checkScreen } from "./support/screen";
import { testWithShop } from "./support/shop";

const test = testWithShop({ agents: { laptop: { tools: ["claude-code__*"] } } });

test("an agent's managed settings are chosen and downloaded, and the doctor finds no hole in them", async ({
  page,
}, testInfo) => {
  await page.goto("/agents");
  await page.getByRole("main").getByRole("link", { name: "laptop", exact: true }).click();
  await page.getByRole("link", { name: "Set-up" }).click();
  await page.getByRole("link", { name: "install the hooks" }).click();
  await untilInteractive(page);

  await page.getByLabel("Permission mode").selectOption("acceptEdits");
  await expect(page.getByRole("region", { name: "install command" })).toContainText("--mode acceptEdits");
  await page.getByLabel("Only the gate as MCP server").check();
  await page.getByRole("radio", { name: "macOS" }).check();
  const settings = page.getByRole("region", { name: "managed settings" });
  await expect(settings).toContainText('"allowManagedMcpServersOnly": true');
  await expect(settings).toContainText("ClaudeCode/hook.js");
  await checkScreen(page, "agent-hardening");

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Download" }).click(),
  ]);
  const file = testInfo.outputPath(download.suggestedFilename());
  await download.saveAs(file);
  const { output } = await runGatehouse([
    "doctor",
    "--scope",
    "managed",
    "--managed-dir",
    dirname(file),
    "--json",
  ]);
  expect(JSON.parse(output)).toEqual({ holes: 0, files: [file], findings: [] });
});
