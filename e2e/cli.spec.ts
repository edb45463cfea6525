import { readFileSync } from "node:fs";
import { mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import pg from "pg";
import { packageRoot } from "@/lib/core/package-root";
import { locateEmbeddedDatabase } from "@/lib/db/embedded/start";
import { startThrowawayDatabase } from "@/lib/db/embedded/throwaway";
import { Command, runGatehouse } from "./support/command";
import { READY, startGatehouse } from "./support/server";

const EMAIL = "admin@example.com";
const SECRET = "0123456789abcdef0123456789abcdef";

const cleanUps = [];
test.afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

async function started(starting) {
  const running = await starting;
  cleanUps.push(() => running.stop());
  return running;
}

async function scratchFolder() {
  const folder = await mkdtemp(join(tmpdir(), "gatehouse-"));
  cleanUps.push(() => rm(folder, { recursive: true }));
  return folder;
}

async function addAdmin(databaseUrl) {
  const database = new pg.Client(databaseUrl);
  await database.connect();
  await database.query(
    "INSERT INTO users (id, email, name, role, created_at) VALUES ('usr_1', $1, 'A', 'admin', now())",
    [EMAIL],
  );
  await database.end();
}

async function resetPassword(args, options?) {
  const { status, output } = await runGatehouse(["reset-password", EMAIL, ...args], options);
  expect(status, output).toBe(0);
  return /http\S+/.exec(output)[0];
}

async function expectLinkToWork(page, link) {
  await page.goto("about:blank");
  await page.goto(link);
  await expect(page.getByText(EMAIL)).toBeVisible();
}

test("prints its help and version", async () => {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(await runGatehouse(["--version"])).toEqual({ status: 0, output: `${version}\n` });
  expect(await runGatehouse(["--help"])).toEqual({
    status: 0,
    output: expect.stringContaining("--data-dir"),
  });
});

test("refuses what it cannot use in one line, and creates nothing", async () => {
  const home = await scratchFolder();
  const rude = createServer((socket) => socket.resume().end()).listen(0, "127.0.0.1");
  cleanUps.push(() => rude.close());
  await expect.poll(() => rude.listening).toBe(true);
  const DATABASE_URL = `postgresql://gate:hunter2@127.0.0.1:${rude.address().port}/gate`;

  for (const [args, env, status, cause] of [
    [["start", "--prot", "1"], {}, 2, "Unknown option '--prot'"],
    [["start", "--data-dir", join(process.execPath, "data")], {}, 1, "as the data directory (ENOTDIR)"],
    [["start", "--config", join(home, "absent.yaml")], {}, 1, "there is no such file"],
    [["start"], { GATEHOUSE_SECRET: "hunter2" }, 1, "at least 32 characters"],
    [["start"], { DATABASE_URL }, 1, "GATEHOUSE_SECRET must hold the master key"],
    [["start"], { DATABASE_URL, GATEHOUSE_SECRET: SECRET }, 1, "Cannot connect to DATABASE_URL"],
    [["reset-password", EMAIL], {}, 1, `Found no database in ${home}`],
  ]) {
    const result = await runGatehouse(args, { env: { ...env, HOME: home } });
    expect(result).toEqual({ status, output: expect.stringMatching(/^gatehouse: .+\n$/) });
    expect(result.output).toContain(cause);
    expect(result.output).not.toContain("hunter2");
  }
  expect(await readdir(home)).toEqual([]);
});

test("npm start builds nothing twice, reads paths from where it was run, and passes signals on", async () => {
  const cwd = await scratchFolder();
  await writeFile(join(cwd, "gate.yaml"), "agents: { bot: {} }");
  const program = ["npm", "--prefix", packageRoot(), "start", "--"];
  const npm = new Command(["--config", "gate.yaml", "--data-dir", "data", "--port", "0"], { program, cwd });
  await npm.printed(READY);

  expect(await npm.signal("SIGTERM")).toBe(0);
  expect(npm.output).toContain("Gatehouse is stopping");
  expect(npm.output).not.toMatch(/Installing|Building/);
  expect(await readdir(join(cwd, "data"))).toContain("postgres");
});

test("resets a password whether or not the server is running", async ({ page }) => {
  const server = await started(startGatehouse());
  const flags = ["--data-dir", server.dataDir];
  expect(server.firstAdminLink).toContain(server.url);
  await addAdmin((await locateEmbeddedDatabase(server.dataDir)).url);

  await expectLinkToWork(page, await resetPassword(flags));
  expect(await runGatehouse(["reset-password", "nobody@example.com", ...flags])).toEqual({
    status: 1,
    output: expect.stringContaining("There is no such user"),
  });

  await server.kill();
  const link = await resetPassword(flags);
  await server.restart();
  expect(server.firstAdminLink).toBeUndefined();
  await expectLinkToWork(page, link);
});

test("runs on DATABASE_URL, and only with the master key that it was set up with", async ({ page }) => {
  const database = await started(startThrowawayDatabase());
  const env = { DATABASE_URL: database.url, GATEHOUSE_SECRET: SECRET };
  const server = await started(startGatehouse({ env }));
  expect(await readdir(server.folder)).toEqual([]);

  await addAdmin(database.url);
  await expectLinkToWork(page, await resetPassword([], { env: { ...env, GATEHOUSE_URL: server.url } }));

  const otherKey = { env: { ...env, GATEHOUSE_SECRET: SECRET.toUpperCase() } };
  expect(await runGatehouse(["start", "--port", "0"], otherKey)).toEqual({
    status: 1,
    output: expect.stringContaining("The master key is not the one"),
  });
});
