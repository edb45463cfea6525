import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { test as base, expect } from "@playwright/test";
import { CLIENT_KINDS, connectClient, textOf } from "@/test/mcp-clients";
import { isRunning, wrapped } from "@/test/processes";
import { Command, runGatehouse } from "./support/command";
import { type Gatehouse, READY, startGatehouse } from "./support/server";

const test = base.extend<{ server: Gatehouse }>({
  server: async ({}, use) => {
    const server = await startGatehouse({ config: { agents: { bot: { token: TOKEN, tools: [] } } } });
    await use(server);
    await server.stop();
  },
});

const TOKEN = "a-token-that-only-these-tests-use-0123456789";

/** Makes a call that is refused, which leaves a record. Returns the id of its trace. */
async function leaveTrace(server) {
  const response = await fetch(`${server.url}/api/v1/calls`, {
    method: "POST",
    headers: { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" },
    body: JSON.stringify({ tool: "none__such", arguments: {} }),
  });
  const call = await response.json();
  expect(call.status).toBe("denied");
  return call.id;
}

async function traceIds(server) {
  const headers = { authorization: `Bearer ${server.adminToken}` };
  const { items } = await (await fetch(`${server.url}/api/v1/admin/traces`, { headers })).json();
  return items.map((trace) => trace.id).sort();
}

const pidFile = (server) => join(server.dataDir, "postgres", "postmaster.pid");
const postgresPid = async (server) => Number.parseInt(await readFile(pidFile(server), "utf8"), 10);

test("keeps every record through each kind of crash", async ({ server }) => {
  const crashes = {
    "kill -9 of Gatehouse": () => server.kill(),
    "kill -9 of Gatehouse and all of PostgreSQL's process group": async () => {
      process.kill(-(await postgresPid(server)), "SIGKILL");
      await server.kill();
    },
    "kill -9 of PostgreSQL alone, which Gatehouse reports": async () => {
      process.kill(await postgresPid(server), "SIGKILL");
      expect(await server.process.ended).toBe(1);
      expect(server.process.output).toContain("The embedded database stopped unexpectedly");
    },
  };

  const traces = [];
  for (const [name, crash] of Object.entries(crashes)) {
    await test.step(name, async () => {
      traces.push(await leaveTrace(server));
      await crash();
      await server.restart();
      expect(await traceIds(server)).toEqual(traces.toSorted());
    });
  }
});

test("stops cleanly on SIGINT and SIGTERM, its database too", async ({ server }) => {
  expect(await server.process.signal("SIGINT")).toBe(0);
  await server.restart();
  expect(await server.process.signal("SIGTERM")).toBe(0);
  await expect(readFile(pidFile(server))).rejects.toMatchObject({ code: "ENOENT" });
  expect(server.output).not.toContain("failed");
});

test("100 client sessions share one wrapped program, of which a shutdown leaves nothing", async ({
  server,
}) => {
  const command = wrapped(process.execPath, resolve("test/upstreams/unruly-stdio.mjs"), "stubborn");
  const sources = { local: { kind: "mcp", zone: "internal", command } };
  await server.restart({ config: { sources, agents: { bot: { token: TOKEN, tools: ["local__*"] } } } });

  const clients = [];
  for (let session = 0; session < 100; session++) {
    const client = await connectClient(server.url, TOKEN, {
      kind: CLIENT_KINDS[session % CLIENT_KINDS.length],
    });
    expect(textOf(await client.call("local__tick"))).toBe("ticked");
    clients.push(client);
  }
  const family = async (client, detached) =>
    JSON.parse(textOf(await client.call("local__family", { detached })));
  const [first, last] = [await family(clients[0], false), await family(clients[99], true)];
  expect(last[0], "the program's process id").toBe(first[0]);
  expect([...first, ...last].every(isRunning)).toBe(true);

  expect(await server.process.signal("SIGTERM")).toBe(0);
  expect([...first, ...last].filter(isRunning)).toEqual([]);
  await Promise.all(clients.map((client) => client.close()));
});

test("refuses a second start on its data directory or its port, and keeps serving", async ({ server }) => {
  const port = String(server.port);
  expect(await runGatehouse(["start", "--data-dir", server.dataDir, "--port", port])).toEqual({
    status: 1,
    output: expect.stringContaining(`Another Gatehouse is already running on ${server.dataDir}.`),
  });
  expect(await runGatehouse(["start", "--data-dir", join(server.folder, "other"), "--port", port])).toEqual({
    status: 1,
    output: expect.stringContaining(`Port ${port} on 127.0.0.1 is already in use.`),
  });
  await leaveTrace(server);
});

test("of two first starts at the same moment, one runs, on a port that it picks", async ({ server }) => {
  const start = () => new Command(["start", "--data-dir", "shared", "--port", "0"], { cwd: server.folder });
  const starts = [start(), start()];
  const loser = await Promise.race(starts.map((run) => run.ended.then(() => run)));
  const winner = starts.find((run) => run !== loser);

  expect(loser.output).toContain("Another Gatehouse is already running");
  expect((await fetch(`${await winner.printed(READY)}/api/health`)).status).toBe(200);
  expect(await winner.signal("SIGTERM")).toBe(0);
});

test("logs an error that nobody caught without its message, and keeps serving", async ({ server }) => {
  const faults = `process.on("SIGUSR2", () => {
    Promise.reject(new RangeError("private " + "words"));
    throw new TypeError("private " + "words");
  })`;
  await server.restart({ env: { NODE_OPTIONS: `--import=data:text/javascript;base64,${btoa(faults)}` } });
  // Next sets up its own handlers again when it first renders a page.
  await fetch(server.firstAdminLink);

  process.kill(server.process.pid, "SIGUSR2");
  await server.process.printed(/failed: TypeError/);
  await server.process.printed(/failed: RangeError/);
  await leaveTrace(server);
  expect(server.output).not.toContain("private words");
});
