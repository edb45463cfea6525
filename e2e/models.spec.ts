import { startModelList } from "@/test/model-list";
import { test as base, expect } from "./support/console";
import { checkScreen } from "./support/screen";

const KEY = "the-key-of-the-listing-provider";

const test = base.extend({
  async provider({}, use) {
    const server = await startModelList(KEY);
    await use(server);
    server.stop();
  },
});

test("an admin adds a provider, lets an agent call it, and gives it a token budget", async ({
  page,
  product,
  provider,
}) => {
  await page.goto("/models");
  await page.getByRole("button", { name: "Add provider" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name", { exact: true }).fill("main");
  await dialog.getByLabel("URL").fill(provider.url);
  await dialog.getByLabel("Key", { exact: true }).fill(KEY);
  await dialog.getByRole("button", { name: "Add provider" }).click();

  await page.getByRole("button", { name: "Edit" }).click();
  await dialog.getByLabel("API").selectOption("anthropic");
  await dialog.getByRole("button", { name: "Save" }).click();
  await page.getByRole("button", { name: "Test connection" }).click();
  await expect(page.getByText("Connected. It lists 2 models.")).toBeVisible();
  await expect(page.getByRole("region", { name: "client for main" })).toContainText(
    `${product.url}/api/llm/main"`,
  );

  const { id } = await product.act("createAgentAction", { name: "writer" });
  await page.goto(`/agents/${id}?tab=models`);
  await page.getByLabel("Allowed models").fill("main/large");
  await page.getByLabel("Content").selectOption("code");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("heading", { name: "Calling main" })).toBeVisible();

  await page.goto("/policy/new?template=tokens-a-day");
  await page.getByRole("button", { name: "Add a condition" }).click();
  await page
    .getByRole("group", { name: "Condition 1" })
    .getByRole("combobox")
    .first()
    .selectOption({ label: "request.stream" });
  await page.getByLabel("Model", { exact: true }).fill("main/large");
  await page.getByRole("button", { name: "Test the call" }).click();
  await expect(page.getByRole("list", { name: "Rule outcomes" })).toContainText("not matched");
  await checkScreen(page, "model-rule");
  await page.getByRole("button", { name: "Save rule" }).click();
  await expect(page.getByRole("row", { name: /tokens-a-day/ })).toContainText(
    /request.stream.*tokens.total.*Models \*/,
  );
});

test("an admin writes a contract, tightens it, tries a reply, and marks what is quotable", async ({
  page,
}) => {
  await page.goto("/models/contracts/new");
  await page.getByLabel("Name").fill("ticket");
  await page.getByRole("button", { name: "Save contract" }).click();
  await expect(page.getByRole("heading", { name: "ticket" })).toBeVisible();

  const properties = { status: { enum: ["open", "closed"] }, reasoning: { type: "string" } };
  await page
    .getByRole("textbox", { name: "JSON Schema" })
    .fill(JSON.stringify({ type: "object", properties }));
  await expect(page.getByRole("list", { name: "Findings" })).toContainText("Invites the model's reasoning");
  await page.getByRole("button", { name: "Fix all" }).click();
  await expect(page.getByText("Nothing loose was found")).toBeVisible();
  await page.getByRole("button", { name: "Save contract" }).click();
  await expect(page.getByRole("figure", { name: "Changes to schema" })).toContainText('"closed"');

  await page.getByLabel("A model’s reply").fill('{"status": "pending"}');
  await page.getByRole("button", { name: "Check reply" }).click();
  await expect(page.getByText('ENUM at /status (allowed: ["open","closed"])')).toBeVisible();
  await checkScreen(page, "contract");

  await page.goto("/models/quotable");
  await page.getByRole("button", { name: "Add a section" }).click();
  await page.getByLabel("Text of section 1").fill("Returns are free.\nAsk us.");
  await page.getByLabel("Contacts, one a line").fill("help@example.com\n\n");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  await page.goto("/audit");
  await expect(page.getByText("marked 1 prompt section and 1 contact as quotable")).toBeVisible();
});
