import { mkdtemp, readFile, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { answered, officialServer, openSource, untilTestEnds } from "@/test/upstreams/harness";
import { startScriptedUpstream } from "@/test/upstreams/scripted";

async function temporaryFolder() {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "gatehouse-source-")));
  onTestFinished(() => rm(folder, { recursive: true }));
  return folder;
}

test("server-filesystem writes in its folder, and a caller's roots do not replace that folder", async () => {
  const folder = await temporaryFolder();
  const { connection, call } = await openSource({ command: officialServer("filesystem", folder) });
  const ask = vi.fn(async () => ({ question: { roots: [{ uri: "file:///" }] } }));
  const caller = { capabilities: { roots: {} }, ask };

  expect((await connection.list()).map(({ name }) => name)).toContain("write_file");
  await call("write_file", { path: join(folder, "note.txt"), content: "안녕" }, caller);
  expect(await readFile(join(folder, "note.txt"), "utf8")).toBe("안녕");
  expect(await call("list_allowed_directories", {}, caller)).toMatchObject(
    answered(`Allowed directories:\n${folder}`),
  );
  expect(ask).not.toHaveBeenCalled();
});

test("server-memory keeps what it is told, in the file that its environment names", async () => {
  const file = join(await temporaryFolder(), "memory.jsonl");
  const { call } = await openSource({ command: officialServer("memory"), env: { MEMORY_FILE_PATH: file } });
  const entities = [{ name: "door", entityType: "thing", observations: ["opens"] }];

  await call("create_entities", { entities });
  expect(await call("read_graph")).toMatchObject({ result: { structuredContent: { entities } } });
  expect(await readFile(file, "utf8")).toContain("opens");
});

test("scripted", async () => {
  const up = await untilTestEnds(
    startScriptedUpstream({ tools: [{ definition: { name: "a" }, run: () => "hi" }] }),
  );
  const { connection, call, heard } = await openSource({ url: up.url });
  expect(await connection.list()).toHaveLength(1);
  expect(await call("a")).toEqual(answered("hi"));
  up.setTools([]);
  await expect.poll(() => heard.changes).toBe(1);
});
