import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Page } from "@playwright/test";
import { startThrowawayDatabase } from "@/lib/db/embedded/throwaway";
import { startMariaDb } from "@/test/mariadb";
import { tool } from "@/test/tools";
import { serveOnLoopback } from "@/test/upstreams/http";
import { test as base, follow, press } from "./support/catalog";
import { expect, untilInteractive } from "./support/console";
import { checkScreen } from "./support/screen";

const KEY = "the-key-of-the-shop-0123456789";
const BIG = "9007199254740993";

const test = base.extend<{ api: { origin: string; seen: string[] } }>({
  api: async ({}, use) => {
    const seen: string[] = [];
    const { origin, stop } = await serveOnLoopback(async (request, response) => {
      const { method, url, headers } = request;
      seen.push(
        `${method} ${url} ${headers["x-key"] ?? headers.authorization} ${await text(request)}`.trim(),
      );
      response.writeHead(200, { "content-type": "application/json" }).end('{"note":"<img src=x>"}');
    });
    await use({ origin, seen });
    await stop();
  },
});

const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const outcome = (page: Page) => page.getByRole("region", { name: "Outcome" });

async function begin(page: Page, way: string, name: string) {
  await page.goto(`/catalog/new?from=${way}`);
  await untilInteractive(page);
  await field(page, "Name").fill(name);
  await page.getByRole("radio", { name: /^Internal/ }).check();
}

async function expectTest(page: Page, finding: string) {
  await press(page, "Test connection");
  await expect(page.getByText(finding)).toBeVisible();
}

/** Saves the source, and returns the path of its page. */
async function connect(page: Page): Promise<string> {
  await press(page, "Connect");
  await page.waitForURL(/\/confirm/);
  return new URL(page.url()).pathname.replace("/confirm", "");
}

async function tryTool(page: Page, sourcePath: string, name: string, args: Record<string, string>) {
  await page.goto(sourcePath);
  await follow(page, name);
  await expect(page.getByRole("button", { name: "Run", exact: true })).toBeEnabled();
  for (const [argument, value] of Object.entries(args)) {
    // The argument's kind is chosen further down, in a list with the same label.
    await field(page, argument).and(page.locator(":not(select)")).fill(value);
  }
  await press(page, "Run");
}

test("a folder is added, and a held trial's outcome arrives live", async ({ page, product }) => {
  const root = join(product.server.folder, "notes");
  await begin(page, "files", "notes");
  await field(page, "Root folder").fill(root);
  await expectTest(page, "The root folder does not exist.");
  await mkdir(root);
  await writeFile(join(root, "a.txt"), "first");
  await expectTest(page, "It offers 6 tools.");
  await checkScreen(page, "source-files");
  const path = await connect(page);

  await tryTool(page, path, "notes__write", { path: "a.txt", content: "second" });
  await expect(outcome(page)).toContainText("It waits for approval");
  await checkScreen(page, "trial-held");
  await follow(page, "Open the request");
  await expect(page.getByText("First Admin, from the console")).toBeVisible();
  const approvalId = page.url().split("/").at(-1);
  await page.goBack();
  await expect(outcome(page)).toContainText("It waits for approval");
  await product.api(`admin/approvals/${approvalId}/decision`, { decision: "approve" });
  await expect(outcome(page)).toContainText('"replaced":true');
  expect(await readFile(join(root, "a.txt"), "utf8")).toBe("second");

  await field(page, "Run as").selectOption({ label: "bot (not granted)" });
  await press(page, "Run");
  await expect(outcome(page)).toContainText("TOOL_NOT_GRANTED");
  await follow(page, "Open the trace");
  await expect(page.getByText("First Admin tried this call from the console.")).toBeVisible();
});

test("PostgreSQL is added with a named query, and edited without its URL", async ({ page }) => {
  const database = await startThrowawayDatabase();
  try {
    await begin(page, "postgres", "crm");
    await field(page, "Database URL").fill(database.url);
    await page.getByLabel(/^Read-only/).check();
    await press(page, "Add query");
    await field(page, "Tool name").fill("echo");
    await field(page, "SQL").fill(
      "SELECT :id::bigint + n AS id, '010-2345-1234' AS phone FROM generate_series(0, 2) n",
    );
    await field(page, "Type of id").selectOption("integer");
    await expectTest(page, "The role is a superuser");
    await checkScreen(page, "source-postgres");
    const path = await connect(page);

    await page.goto(`${path}/edit`);
    await untilInteractive(page);
    await expect(field(page, "Type of id")).toHaveValue("integer");
    expect(await page.content()).not.toContain(new URL(database.url).password);
    await field(page, "Most rows").fill("2");
    await press(page, "Save");
    await follow(page, "Settings and errors");
    await expectTest(page, "It offers 3 tools.");
    await checkScreen(page, "source-saved-test");

    await tryTool(page, path, "crm__echo", { id: BIG });
    const masked = "010-****-1234";
    await expect(outcome(page).getByRole("cell")).toHaveText([BIG, masked, "9007199254740994", masked]);
    await expect(outcome(page)).toContainText("More rows were left out");
    await page.getByRole("radiogroup", { name: "View of the arguments" }).getByLabel("JSON").check();
    await expect(page.getByRole("textbox", { name: "Arguments" })).toContainText(`"id": ${BIG}`);
    await checkScreen(page, "trial-rows");
  } finally {
    await database.stop();
  }
});

test("MariaDB is added and queried", async ({ page }) => {
  const server = await startMariaDb();
  try {
    await begin(page, "mysql", "stock");
    await field(page, "Database URL").fill(await server.createDatabase());
    await expectTest(page, "It offers 3 tools.");
    await tryTool(page, await connect(page), "stock__query", { sql: `SELECT ${BIG} AS id` });
    await expect(outcome(page).getByRole("cell")).toHaveText([BIG]);
  } finally {
    await server.stop();
  }
});

test("a large OpenAPI document is uploaded, picked from and re-imported", async ({ page, api }) => {
  const upload = (summary: string) => {
    const parameters = [{ name: "id", in: "path", required: true, schema: { type: "integer" } }];
    const document = {
      openapi: "3.0.3",
      info: { title: "Shop", description: "<b>padding</b> ".repeat(200_000) },
      servers: [{ url: `${api.origin}/v1` }],
      components: { securitySchemes: { key: { type: "apiKey", in: "header", name: "X-Key" } } },
      paths: {
        "/orders/{id}": {
          get: { operationId: "getOrder", summary, tags: ["orders"], parameters },
          delete: { operationId: "deleteOrder", summary: "Deletes an order", tags: ["orders"], parameters },
        },
        "/staff": { get: { operationId: "listStaff", summary: "Lists the staff", tags: ["staff"] } },
      },
    };
    const file = {
      name: "shop.json",
      mimeType: "application/json",
      buffer: Buffer.from(JSON.stringify(document)),
    };
    return field(page, "Document").setInputFiles(file);
  };

  await begin(page, "openapi", "shop");
  await field(page, "Read from").selectOption("upload");
  await upload("Gets an order");
  await expect(field(page, "Server URL")).toHaveValue(`${api.origin}/v1`);
  await expect(field(page, "Sent under the name")).toHaveValue("X-Key");
  await field(page, "Key").fill(KEY);
  await field(page, "Tag").selectOption("staff");
  await press(page, "Clear these");
  await field(page, "Tag").selectOption("");
  await expectTest(page, "It offers 2 tools.");
  await checkScreen(page, "source-openapi");
  await field(page, "Search the operations").fill("delete");
  await press(page, "Clear these");
  await expect(page.getByText("1 of 3 picked")).toBeVisible();
  const path = await connect(page);

  await tryTool(page, path, "shop__getOrder", { id: BIG });
  await expect(outcome(page)).toContainText("<img src=x>");
  expect(api.seen).toContain(`GET /v1/orders/${BIG} ${KEY}`);

  await page.goto(`${path}/edit`);
  await expect(page.getByText("1 of 3 picked")).toBeVisible();
  expect(await page.content()).not.toContain(KEY);
  await upload("Gets one order, revised");
  await expect(page.getByText("Gets one order, revised")).toBeVisible();
  await press(page, "Save");
  await follow(page, "shop__getOrder");
  await expect(page.getByText("What changed")).toBeVisible();
  await expect(page.getByText("revised").first()).toBeVisible();
});

test("one HTTP endpoint is added, and its token stays with its host", async ({ page, api }) => {
  await begin(page, "http", "notes");
  await field(page, "Method").selectOption("POST");
  await field(page, "URL").fill(`${api.origin}/boards/{board}/notes`);
  await page
    .getByRole("textbox", { name: "Schema of the arguments" })
    .fill('{ "properties": { "text": { "type": "string" } }, "required": ["text"] }');
  await field(page, "Authentication").selectOption("bearer");
  await field(page, "Token").fill(KEY);
  await page.getByText("More settings").click();
  await expectTest(page, "It offers 1 tool.");
  await checkScreen(page, "source-http");
  const path = await connect(page);

  await tryTool(page, path, "notes__call", { board: "7", text: "hello" });
  await expect(outcome(page)).toContainText("Done");
  expect(api.seen).toContain(`POST /boards/7/notes Bearer ${KEY} {"text":"hello"}`);

  await page.goto(`${path}/edit`);
  await untilInteractive(page);
  await field(page, "URL").fill(api.origin.replace("127.0.0.1", "localhost"));
  await expectTest(page, "This may send stored values to a different host");
});

test("an MCP server is tested before it is saved, and only admins may try its tools", async ({
  page,
  pageAs,
  serve,
}) => {
  await begin(page, "url", "shop");
  await field(page, "URL").fill((await serve([tool("look", "read")])).url);
  await expectTest(page, "It offers 1 tool.");
  await tryTool(page, await connect(page), "shop__look", {});
  await expect(outcome(page)).toContainText("Done");

  const approver = await pageAs("approver");
  await approver.goto(page.url());
  await expect(approver.getByRole("heading", { name: "shop__look" })).toBeVisible();
  await expect(approver.getByRole("heading", { name: "Try it" })).toHaveCount(0);
});

test("a mail tool's recipients are suggested, and marked once an admin agrees", async ({ page, serve }) => {
  const inputSchema = { type: "object", properties: { to: { type: "string" }, body: { type: "string" } } };
  await begin(page, "url", "mail");
  await page.getByRole("radio", { name: /^External/ }).check();
  await field(page, "URL").fill((await serve([tool("send_email", "write", { inputSchema })])).url);
  const path = await connect(page);
  await page.getByLabel("Mark “to” as naming the recipient").check();
  await checkScreen(page, "recipients");
  await press(page, "Confirm effects");
  await page.waitForURL((url) => !url.pathname.endsWith("/confirm"));

  await page.goto(path);
  await follow(page, "mail__send_email");
  await expect(page.getByRole("combobox", { name: "to", exact: true })).toHaveValue("recipient");
});

test("only an admin may send the catalog a form of over 1 MB", async ({ product }) => {
  const { cookie } = await product.addPerson("approver");
  for (const headers of [{}, { cookie }]) {
    const response = await fetch(`${product.url}/catalog/new`, {
      method: "POST",
      headers,
      body: "x".repeat(1_100_000),
    });
    expect(response.status).toBe(413);
  }
});
