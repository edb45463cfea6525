import { once } from "node:events";
import { expect, it } from "vitest";
import { signOutEverywhere } from "@/lib/auth/sessions";
import { SECOND } from "@/lib/core/clock";
import { signal } from "@/lib/db/signals";
import { startGate } from "@/test/gate";
import { addViewer } from "@/test/people";
import { streamChanges } from "./console-changes";

async function follow() {
  const gate = await startGate();
  const viewer = await addViewer(gate, "member");
  const browser = new AbortController();
  const stream = streamChanges(gate.context, viewer.sessionId, browser.signal).setEncoding("utf8");
  const heard: string[] = [];
  stream.on("data", (text) => heard.push(text));
  const ended = once(stream, "end");
  await expect.poll(() => heard[0]).toBe("data: changed\n\n");
  return { gate, viewer, browser, heard, ended };
}

it("tells of a burst of signals in few events, with nothing of their subjects", async () => {
  const { gate, heard } = await follow();

  await gate.context.db.$transaction(async (db) => {
    for (let n = 0; n < 50; n++) await signal(db, "call", `call_${n}`);
  });
  await expect.poll(() => heard.length).toBeGreaterThan(1);
  await expect
    .poll(() => {
      gate.clock.advance(15 * SECOND);
      return heard;
    })
    .toContain("data: alive\n\n");

  expect(new Set(heard)).toEqual(new Set(["data: changed\n\n", "data: alive\n\n"]));
  expect(heard.filter((event) => event.includes("changed")).length).toBeLessThan(5);
});

it("tells of a change only once the snapshot holds it", async () => {
  const { gate, viewer, browser } = await follow();
  const { db, snapshots } = gate.context;
  const { version } = snapshots.latest;
  await db.$executeRaw`UPDATE installation SET version = version + 1`;

  await once(streamChanges(gate.context, viewer.sessionId, browser.signal), "data");
  expect(snapshots.latest.version).not.toBe(version);
});

it("ends when the session is revoked", async () => {
  const { gate, viewer, heard, ended } = await follow();
  await gate.change((change) => signOutEverywhere(change, { id: viewer.actor.id }));
  await ended;
  expect(heard.at(-1)).toBe("data: signed out\n\n");
});

it.each(["the browser leaves", "the process stops"])("ends quietly when %s", async (cause) => {
  const { gate, browser, ended } = await follow();
  if (cause === "the browser leaves") browser.abort();
  else await gate.stop();
  await ended;
  expect(gate.logged).toEqual([]);
});
