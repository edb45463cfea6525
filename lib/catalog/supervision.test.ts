import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { SECOND } from "@/lib/core/clock";
import { startGate } from "@/test/gate";
import { isRunning } from "@/test/processes";
import { eventually, startScene, textOf } from "@/test/scene";
import { latch, tool } from "@/test/tools";
import { unrulyProgram } from "@/test/upstreams/harness";
import { addSource, removeSource } from "./manage-sources";

const HANGS = [process.execPath, "-e", "process.stdin.resume()"];

const sourceNamed = (gate, name) =>
  gate.context.db.source.findUnique({ where: { name }, include: { faults: true } });

test("a session that has expired is renewed, and the call is sent once", async () => {
  const { gate, upstream, token } = await startScene();

  for (const round of [1, 2, 3]) {
    upstream.expireSessions();
    expect((await gate.call(token, "app__put")).status).toBe("done");
    expect(upstream.calls).toHaveLength(round);
  }
  expect(await sourceNamed(gate, "app")).toMatchObject({ health: "up", faults: [] });
});

test("one source exits and one hangs: a third still works, also after a restart", async () => {
  const { gate, token } = await startScene();
  await gate.addSource("exits", { kind: "mcp", command: [process.execPath, "-e", "process.exit(3)"] });
  await gate.change((change) =>
    addSource(change, { name: "hangs", zone: "internal", settings: { kind: "mcp", command: HANGS } }),
  );

  expect((await gate.call(token, "app__get")).status).toBe("done");
  const exits = await sourceNamed(gate, "exits");
  expect(exits.health).toBe("down");
  expect(exits.faults[0].message).toContain("3");

  await gate.stop();
  const restarted = await startGate({ databaseUrl: gate.databaseUrl });
  expect((await restarted.call(token, "app__get")).status).toBe("done");
  expect((await restarted.request("/api/health")).status).toBe(503);
  restarted.clock.advance(10 * SECOND);
  await eventually(async () => expect((await restarted.request("/api/health")).status).toBe(200));
});

test("a program that dies in a write is restarted, and the write is not repeated", async () => {
  const gate = await startGate();
  await gate.addSource("local", { kind: "mcp", command: unrulyProgram });
  const { token } = await gate.addAgent("bot", ["local__*"]);

  expect((await gate.call(token, "local__exit", { code: 1 })).status).toBe("unknown");

  expect(textOf(await gate.call(token, "local__tick"))).toBe("ticked");
  await eventually(async () => expect(await sourceNamed(gate, "local")).toMatchObject({ health: "up" }));
  expect((await gate.call(token, "local__exit", { code: 1 }, { waitSeconds: 0 })).status).toBe("pending");
});

test("a program that keeps failing is started less and less often", async () => {
  const folder = await mkdtemp(join(tmpdir(), "gatehouse-starts-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const gate = await startGate();
  const starts = async () => (await readFile(join(folder, "starts"), "utf8")).length;
  const began = gate.clock.now();
  await gate.addSource("flaky", { kind: "mcp", command: ["sh", "-c", "printf x >> starts"], cwd: folder });

  await eventually(async () => {
    gate.clock.advance(SECOND / 2);
    expect(await starts()).toBeGreaterThanOrEqual(9);
  });

  // The pauses before the ninth start add up to at least this.
  expect(gate.clock.now() - began).toBeGreaterThan(15 * SECOND);
});

test("removing a source lets its running call end, and then ends its program", async () => {
  const slow = latch();
  const { gate, upstream, token } = await startScene([tool("put", "write", { run: slow.run })]);
  const localId = await gate.addSource("local", { kind: "mcp", command: unrulyProgram });
  const other = await gate.addAgent("other", ["local__*"]);
  const pids = JSON.parse(textOf(await gate.call(other.token, "local__family")));
  const running = gate.call(token, "app__put");
  await eventually(() => expect(upstream.calls).toHaveLength(1));

  for (const id of [upstream.id, localId]) await gate.change((change) => removeSource(change, { id }));
  slow.open();

  expect((await running).status).toBe("done");
  expect((await gate.call(token, "app__put")).code).toBe("TOOL_NOT_GRANTED");
  await eventually(() => expect(pids.filter(isRunning)).toEqual([]));
});
