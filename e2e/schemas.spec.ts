import { object, text } from "@/test/overlays";
import { tool } from "@/test/tools";
import { BOT_TOKEN, follow, press, test } from "./support/catalog";
import { expect, untilInteractive } from "./support/console";
import { checkScreen } from "./support/screen";

const filter = object({ status: { enum: ["open", "paid", "void"] }, tags: { type: "array", items: text } });
const properties = { apiKey: text, limit: { type: "integer", maximum: 1000 }, filter, reasoning: text };
const orders = (own: object) =>
  tool("orders", "read", { inputSchema: object(own, { required: ["apiKey"] }) });

test("a schema is tightened by form, by JSON and by its findings' fixes", async ({
  page,
  pageAs,
  product,
  serve,
}) => {
  const upstream = await serve([orders(properties)]);
  const source = { name: "shop", zone: "internal", settings: { kind: "mcp", url: upstream.url } };
  const { id: sourceId } = await product.act("addSourceAction", source);
  const [{ id: agentId }] = await product.sql("SELECT id FROM agents");
  await product.act("grantSourceAction", { sourceId, agentId, scope: "reads" });
  const call = (args: object) => product.api("calls", { tool: "shop__orders", arguments: args }, BOT_TOKEN);
  const argument = (name: string) =>
    page
      .getByRole("list", { name: "Arguments" })
      .getByRole("listitem")
      .filter({ has: page.getByText(name, { exact: true }) });

  await page.goto(`/catalog/sources/${sourceId}`);
  await expect(page.getByRole("row", { name: /shop__orders/ })).toContainText("Score 25");
  await checkScreen(page, "schemas-table");
  await follow(page, "shop__orders");
  await untilInteractive(page);
  await press(page, "Hide it");
  await expect(argument("reasoning")).toContainText("hidden");

  await argument("apiKey").getByRole("button").click();
  await argument("apiKey").getByLabel("Given by").selectOption("hidden");
  await expect(argument("apiKey")).toContainText("so fix its value instead");
  await argument("apiKey").getByLabel("Given by").selectOption("value");
  await argument("apiKey").getByLabel("Value", { exact: true }).fill("007-secret");
  await argument("limit").getByRole("button").click();
  await argument("limit").getByLabel("Maximum").fill("5000");
  await expect(argument("limit")).toContainText("is wider than the tool's own maximum");
  await expect(page.getByRole("button", { name: "Save overlay" })).toBeDisabled();
  await checkScreen(page, "schemas-form");

  await page.getByRole("radiogroup", { name: "View of the overlay" }).getByLabel("JSON").check();
  await expect(page.getByText("properties.limit.maximum: is wider")).toBeVisible();
  await checkScreen(page, "schemas-json");
  const draft = {
    apiKey: { fixed: { value: "007-secret" } },
    limit: { maximum: 50 },
    reasoning: { hidden: true },
  };
  await page.getByRole("textbox", { name: "Overlay as JSON" }).fill(JSON.stringify({ properties: draft }));
  await page.getByRole("radio", { name: "What agents see" }).check();
  const shown = page.getByRole("region", { name: "what agents see" });
  await expect(shown).toContainText('"maximum": 50');
  await expect(shown).not.toContainText("apiKey");
  await press(page, "Save overlay");
  await expect(argument("limit")).toContainText("up to 50");

  await press(page, "Fix all");
  await expect(page.getByRole("heading", { name: "Schema Score 100" })).toBeVisible();
  expect((await call({ limit: 51 })).code).toBe("ARGUMENTS_INVALID");
  await call({ limit: 50, filter: null });
  expect(upstream.calls).toMatchObject([{ arguments: { limit: 50, apiKey: "007-secret" } }]);

  const auditor = await pageAs("auditor");
  await auditor.goto(page.url());
  await expect(auditor.getByLabel("Description for agents")).toBeDisabled();
  expect(await auditor.content()).not.toContain("007-secret");

  const { limit: _, ...fewer } = properties;
  upstream.setTools([orders(fewer)], { notify: false });
  await product.act("checkSourceAction", { id: sourceId });
  const { items } = await product.api("admin/tools");
  await product.act("reviewToolsAction", {
    decision: "accept",
    tools: items.map(({ id, offeredPin }) => ({ id, offeredPin })),
  });
  await page.reload();
  await expect(page.getByText("Withheld from agents until its overlay is corrected")).toBeVisible();
  await checkScreen(page, "schemas-misfit");
  await press(page, "Drop the settings of unknown arguments");
  await expect(page.getByText("It would score 100")).toBeVisible();
  await press(page, "Save overlay");
  await expect.poll(async () => (await call({})).status).toBe("done");
});
