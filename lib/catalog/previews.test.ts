import { expect, test } from "vitest";
import { PREVIEW_SECONDS } from "@/lib/connectors/preview";
import { SECOND } from "@/lib/core/clock";
import { startGate } from "@/test/gate";
import { startScene } from "@/test/scene";
import { temporaryFolder } from "@/test/temporary-folder";
import { addSource } from "./manage-sources";

const WRITE = {
  offer: { kind: "tool", name: "write" },
  arguments: { path: "a", content: "b" },
  content: "records",
};

async function preview({ context }, name) {
  const { id } = await context.db.source.findUnique({ where: { name } });
  await context.snapshots.confirmed();
  return { answer: context.sources.preview(id, WRITE) };
}

const none = (reason) => ({
  kind: "none",
  reason: expect.stringContaining(reason),
  enforcement: { enforced: false },
});

test("a source previews a call if it can, and otherwise says why not", async () => {
  const { gate, upstream } = await startScene();
  await gate.addSource("docs", { kind: "files", root: temporaryFolder() });

  expect(await (await preview(gate, "docs")).answer).toMatchObject({
    kind: "file",
    guard: expect.any(Object),
  });
  expect(await (await preview(gate, "app")).answer).toMatchObject(none("without running it"));
  expect(await gate.context.sources.preview("gone", WRITE)).toMatchObject(none("removed"));
  expect(upstream.calls).toEqual([]);
});

test("a source that hangs gives no preview, in time", async () => {
  const gate = await startGate();
  const settings = { kind: "mcp", command: [process.execPath, "-e", "process.stdin.resume()"] };
  await gate.change((change) => addSource(change, { name: "hangs", zone: "internal", settings }));

  const { answer } = await preview(gate, "hangs");
  gate.clock.advance(PREVIEW_SECONDS * SECOND);
  expect(await answer).toMatchObject(none("within its limit"));
});
