import { startApplication } from "@/test/providers/applications";
import { startProvider } from "@/test/providers/provider";
import { test as consoleTest, expect } from "./support/console";
import { checkScreen } from "./support/screen";
import { BOT_TOKEN } from "./support/support-bot";

const test = consoleTest.extend({
  provider: async ({}, use) => {
    const provider = await startProvider();
    await use(provider);
    provider.stop();
  },
  serverOptions: ({ provider }, use) =>
    use({
      config: {
        providers: { main: { api: "openai", url: provider.url } },
        sources: { shop: { kind: "client", zone: "internal", tools: { find: { effect: "read" } } } },
        agents: { bot: { token: BOT_TOKEN, tools: ["shop__*"], models: ["main/*"], wait: "0s" } },
      },
    }),
});

test("a model call's trace shows its tokens and findings, and leads to the calls it proposed and back", async ({
  page,
  product,
  provider,
}) => {
  const tools = ["find", "refund"].map((name) => ({ name, parameters: { type: "object" } }));
  const setup = { base: `${product.url}/api/llm/main`, token: BOT_TOKEN, system: "Show your work.", tools };
  const app = startApplication("chat", { ...setup, stream: true });
  provider.script({
    reasoning: "QUOKKA",
    text: "I will ask joe.bloggs@example.org as well.",
    calls: tools.map(({ name }) => ({ id: name, name, arguments: {} })),
  });
  await app.say("Refund mina.park@example.com");

  await page.goto("/traces");
  await expect(page.getByText("Tokens: 30 in, 12 out")).toBeVisible();
  await checkScreen(page, "traces-with-model");
  await page.getByRole("link", { name: "main/large" }).click();
  await expect(page.getByText("asks for visible reasoning")).toBeVisible();
  await expect(page.getByRole("list", { name: "Hidden from the caller" })).toContainText("Reasoning");
  await expect(page.getByText("Withheld APPROVAL_PENDING")).toBeVisible();
  expect(await page.content()).not.toMatch(/QUOKKA|mina\.park|joe\.bloggs/);
  await checkScreen(page, "trace-model");

  await page.getByRole("link", { name: "shop__find" }).click();
  await expect(page.getByText("Proposed by")).toBeVisible();
  await page.getByRole("link", { name: "main/large" }).click();
  await expect(page.getByText("Prompt version")).toBeVisible();
});
