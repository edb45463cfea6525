import { execFile } from "node:child_process";
import { chmod, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "@playwright/test";
import { packageRoot } from "@/lib/core/package-root";
import { THOROUGH } from "@/test/thorough";
import { startGatehouse } from "./support/server";

const NOBODY = 65534;

let folder: string;

test.beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), "gatehouse-install-"));
  await chmod(folder, 0o755);
});

test.afterEach(async () => {
  await run("chmod", ["-R", "u+w", folder]);
  await rm(folder, { recursive: true });
});

async function run(command, args, cwd = folder) {
  // As from a shell of its own, without the settings of the npm that runs these tests.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("npm_")));
  return (await promisify(execFile)(command, args, { cwd, env })).stdout.trim();
}

const APPLICATION = `
import { GateError, tool, verifyReceipt } from "gatehouse/sdk";
import type { aiTools } from "gatehouse/sdk/ai";
import type { agentTools } from "gatehouse/sdk/openai-agents";
import { z } from "zod";

const input = z.object({ id: z.number() });
const find = tool({ name: "find", description: "Finds.", input, effect: "read", run: ({ id }) => ({ id, at: new Date() }) });

export async function typesAreKept(adapters: [typeof aiTools, typeof agentTools]) {
  const found: { id: number; at: string } = await find({ id: 1 });
  // @ts-expect-error The input has the schema's type.
  await find({ id: "1" });
  // @ts-expect-error The types of what it re-exports are there too.
  await verifyReceipt("", { source: 1 });
  return [found, adapters.map((adapt) => adapt([find]))];
}

console.log(await find({ id: 1 }).catch((error) => error instanceof GateError && error.code));
`;

/** Compiles an application against the installed SDK, and runs it with no token. */
async function expectSdkToWork(project) {
  await writeFile(join(project, "application.mts"), APPLICATION);
  const tools = join(packageRoot(), "node_modules");
  const types = ["--types", "node", "--typeRoots", join(tools, "@types")];
  const flags = ["--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022", ...types];
  await run(join(tools, ".bin", "tsc"), [...flags, "application.mts"], project);
  expect(await run("env", ["GATEHOUSE_TOKEN=", process.execPath, "application.mjs"], project)).toBe(
    "UNAUTHENTICATED",
  );
}

/** Makes the installation read-only, and runs it as a user who cannot ignore that. */
async function expectToWork(program, page) {
  await run("chmod", ["-R", "a-w", folder]);
  const server = await startGatehouse({
    program: [program],
    uid: process.getuid() === 0 ? NOBODY : undefined,
  });
  try {
    const failures = [];
    page.on("response", (response) => response.status() >= 400 && failures.push(response.url()));
    await page.goto(server.firstAdminLink);
    await expect(page.getByRole("textbox", { name: "Email" })).toBeVisible();

    const headers = { authorization: `Bearer ${server.adminToken}` };
    const traces = await fetch(`${server.url}/api/v1/admin/traces`, { headers });
    expect(await traces.json()).toMatchObject({ items: [] });
    expect(failures).toEqual([]);
    expect(server.output).not.toMatch(/EACCES|failed/);
  } finally {
    await server.stop();
  }
}

test("works when installed globally from npm pack", async ({ page }) => {
  const tarball = await run("npm", ["pack", "--silent", "--pack-destination", folder], packageRoot());
  await run("npm", ["install", "--global", "--prefer-offline", "--prefix", folder, join(folder, tarball)]);
  // Inside the package, its own name resolves through its exports.
  await expectSdkToWork(join(folder, "lib", "node_modules", "gatehouse"));
  await expectToWork(join(folder, "bin", "gatehouse"), page);
});

test("works when installed from a git URL, which holds the last commit", async ({ page }) => {
  test.skip(!THOROUGH, "It builds the whole product a second time.");
  const project = join(folder, "project");
  await mkdir(project);
  await writeFile(join(project, "package.json"), "{}");
  await run("npm", ["install", "--prefer-offline", `git+file://${packageRoot()}`], project);
  await expectSdkToWork(project);
  await expectToWork(join(project, "node_modules", ".bin", "gatehouse"), page);
});
