import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { isRunning, wrapped } from "@/test/processes";
import { openSource, unrulyProgram } from "@/test/upstreams/harness";
import { INHERITED_VARIABLES } from "./child";

const textOf = (delivery) => JSON.parse(delivery.result.content[0].text);

test("a child gets its own variables and the few that programs need, and nothing else", async () => {
  vi.stubEnv("GATEHOUSE_SECRET", "master key");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { call } = await openSource({ command: unrulyProgram, env: { API_KEY: "its own", HOME: "/srv" } });

  const environment = textOf(await call("environment"));
  expect(environment).toMatchObject({ API_KEY: "its own", HOME: "/srv", PATH: process.env.PATH });
  expect(Object.keys(environment).filter((name) => !INHERITED_VARIABLES.includes(name))).toEqual(["API_KEY"]);
});

test("closing ends the whole tree: behind a wrapper, deaf to SIGTERM, or in a group of its own", async () => {
  const { connection, call } = await openSource({ command: wrapped(...unrulyProgram, "stubborn") });
  const pids = [...textOf(await call("family")), ...textOf(await call("family", { detached: true }))];
  expect(pids.every(isRunning)).toBe(true);
  await connection.close();
  expect(pids.filter(isRunning)).toEqual([]);
});

test("when the child exits, what it started ends too", async () => {
  const { call } = await openSource({ command: unrulyProgram });
  const pids = textOf(await call("family"));
  await call("exit", { code: 1 });
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
});

test("the tree ends when Gatehouse itself is killed", async () => {
  const args = ["--import", "tsx", "test/upstreams/doomed-host.ts", ...wrapped(...unrulyProgram)];
  const host = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void host.kill("SIGKILL"));
  const pids = textOf(JSON.parse(await once(host.stdout, "data")));
  expect(pids.every(isRunning)).toBe(true);

  host.kill("SIGKILL");
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
});

test("a program that never answers is given up and ended", async () => {
  const cwd = await mkdtemp(join(tmpdir(), "gatehouse-child-"));
  onTestFinished(() => rm(cwd, { recursive: true }));
  const command = ["sh", "-c", "echo $$ > pid; exec sleep 600"];

  await expect(openSource({ command, cwd }, { limits: { callSeconds: 1 } })).rejects.toMatchObject({
    fault: { code: "SOURCE_TIMEOUT" },
  });
  expect(isRunning(Number(await readFile(join(cwd, "pid"), "utf8")))).toBe(false);
});
