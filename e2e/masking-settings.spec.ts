import { follow, press } from "./support/catalog";
import { expect } from "./support/console";
import { testWithRules } from "./support/policy";
import { checkScreen } from "./support/screen";

const test = testWithRules();

const SAMPLE = "Badge EMP-004217 works on Bluebird. Write to jane.doe@acme.io or desk@acme.io.";

test("an admin changes the settings, and sees what they do to a sample", async ({
  page,
  pageAs,
  product,
}) => {
  const dialog = page.getByRole("dialog");
  const outcome = page.getByRole("region", { name: "Outcome" });
  async function save() {
    await press(dialog, "Save");
    await expect(dialog).toBeHidden();
  }

  await page.goto("/masking");
  await press(page, "Add pattern");
  await dialog.getByLabel("Name").fill("badge");
  await dialog.getByLabel("Regular expression").fill("EMP-(\\d{6}");
  await press(dialog, "Save");
  await expect(dialog.getByRole("alert")).toContainText("not a valid RE2 expression");
  await dialog.getByLabel("Regular expression").fill("EMP-\\d{6}");
  await save();
  await expect(page.getByRole("list", { name: "Patterns" })).toContainText("badge");

  // Another admin saves while this dialog is open, and the page behind it follows.
  await press(page, "Edit exceptions");
  await dialog.getByLabel("Values").fill("desk@acme.io");
  const item = { name: "projects", words: ["Bluebird", "Night Train"] };
  await product.act("editMaskingAction", { version: 1, list: "dictionaries", item });
  await expect(page.getByText("2 words")).toBeVisible();
  await press(dialog, "Save");
  await expect(dialog.getByRole("alert")).toContainText("Someone has changed");
  await press(dialog, "Cancel");
  await press(page, "Edit exceptions");
  await dialog.getByLabel("Values").fill("desk@acme.io");
  await save();
  await expect(page.getByText("1 value")).toBeVisible();

  await press(page, "Add choice");
  await dialog.getByLabel("Action").selectOption("Pseudonym");
  for (const [name, value] of [
    ["Types", "email"],
    ["Agents", "support-bot"],
  ]) {
    await dialog.getByRole("combobox", { name }).fill(value);
    await page.keyboard.press("Enter");
  }
  await save();
  await expect(page.getByRole("list", { name: "Choices" })).toContainText("Agents: support-bot");

  await page.getByLabel("Sample text").fill(SAMPLE);
  await press(page, "Mask the sample");
  await expect(outcome).toContainText("j***@acme.io or desk@acme.io");
  await expect(outcome).not.toContainText(/004217|Bluebird/);
  await page.getByRole("combobox", { name: "Agent" }).selectOption("support-bot");
  await press(page, "Mask the sample");
  await expect(page.getByRole("row", { name: /jane\.doe/ })).toContainText(/E-mail address.*Pseudonym.*pii_/);
  await checkScreen(page, "masking");

  await follow(page, "Built-in types");
  await expect(page.getByRole("row", { name: /Phone number/ })).toContainText("010-****-1234");
  await checkScreen(page, "masking-types");

  const auditor = await pageAs("auditor");
  await auditor.goto("/masking");
  await expect(auditor.getByText("2 words")).toBeVisible();
  expect(await auditor.content()).not.toMatch(/Bluebird|desk@acme/);
});
