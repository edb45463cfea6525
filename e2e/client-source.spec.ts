import { z } from "zod";
import { Gatehouse } from "@/sdk/index";
import { BOT_TOKEN, follow, press, test } from "./support/catalog";
import { expect, untilInteractive } from "./support/console";
import { checkScreen } from "./support/screen";

function application(url, source?: string) {
  const gate = new Gatehouse({ url, token: BOT_TOKEN, source });
  const define = (name, description, fields) =>
    gate.tool({
      name,
      description,
      input: z.object({}),
      run: () => ({ email: "ada@example.com" }),
      ...fields,
    });
  return {
    find: define("find_order", "Looks an order up.", { effect: "read" }),
    mail: define("send_mail", "Sends a customer mail.", { effect: "write", zone: "external" }),
  };
}

test("a new application is one review away from working, and a declared source needs none", async ({
  page,
  product,
}) => {
  const { find } = application(product.server.url);
  await expect(find({})).rejects.toThrow("TOOL_NOT_GRANTED");

  await page.goto("/catalog");
  await follow(page, "bot");
  await expect(page.getByText("bot has offered 2 tools")).toBeVisible();
  await untilInteractive(page);
  await press(page, "Review and grant");
  await expect(page.getByLabel("Zone of bot__send_mail")).toHaveValue("external");
  await checkScreen(page, "client-review");
  await press(page, "Accept all and grant");
  await expect(page.getByText("bot has offered 2 tools")).toBeHidden();
  const { value, callId } = await find.invoke({});
  expect(value).toEqual({ email: "a***@example.com" });

  await follow(page, "Settings");
  await expect(page.getByText("offered 2 new or changed tools")).toBeVisible();
  await checkScreen(page, "client-source");
  await page.goto(`/traces/${callId}`);
  await expect(page.getByText("Cleared for the agent to run")).toBeVisible();

  await page.goto("/catalog/new?from=client");
  await untilInteractive(page);
  await page.getByLabel("Name", { exact: true }).fill("shop");
  await page.getByRole("radio", { name: /^Internal/ }).check();
  await press(page, "Add");
  await press(page, "Grant");
  await expect(page.getByText("Granted", { exact: true })).toBeVisible();
  await follow(page, "Done");
  await expect(page.getByRole("heading", { name: "Registering tools" })).toBeVisible();
  expect(await application(product.server.url, "shop").find({})).toEqual(value);
});
