import { mkdtemp, readFile, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { answered, officialServer, openSource } from "@/test/upstreams/harness";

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

test("server-everything: tools, prompts, resources, progress and questions", async () => {
  const { connection, call } = await openSource({ command: officialServer("everything") });
  const offers = await connection.list();
  expect(new Set(offers.map(({ kind }) => kind))).toEqual(new Set(["tool", "prompt", "resources"]));

  expect(await call("get-tiny-image")).toMatchObject({
    result: { content: expect.arrayContaining([expect.objectContaining({ mimeType: "image/png" })]) },
  });
  expect(await call("args-prompt", { city: "Seoul" }, { kind: "prompt" })).toMatchObject({
    result: { messages: [{ content: { text: expect.stringContaining("Seoul") } }] },
  });
  const uri = "demo://resource/dynamic/blob/1";
  expect(await call("resources", { action: "read", uri }, { kind: "resources" })).toMatchObject({
    result: { contents: [{ uri, blob: expect.any(String) }] },
  });

  const onProgress = vi.fn();
  await call("trigger-long-running-operation", { duration: 0.1, steps: 2 }, { onProgress });
  expect(onProgress.mock.calls).toEqual([[{ progress: 1, total: 2 }], [{ progress: 2, total: 2 }]]);

  const ask = async () => ({ question: { action: "accept", content: { name: "Mina" } } });
  const asked = await call("trigger-elicitation-request", {}, { capabilities: { elicitation: {} }, ask });
  expect(JSON.stringify(asked)).toContain("Mina");
});
