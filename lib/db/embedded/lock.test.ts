import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { temporaryFolder } from "@/test/temporary-folder";
import { lockDataDirectory } from "./lock";

it("is refused while it is held, and free once released", async () => {
  const dataDir = temporaryFolder();
  const first = await lockDataDirectory(dataDir);
  expect(first).toBeDefined();
  expect(await lockDataDirectory(dataDir)).toBeUndefined();

  await first.release();
  const second = await lockDataDirectory(dataDir);
  expect(second).toBeDefined();
  await second.release();
});

it("goes to exactly one of those who ask at the same moment", async () => {
  const contests = Array.from({ length: 10 }, async () => {
    const dataDir = temporaryFolder();
    const locks = await Promise.all(Array.from({ length: 4 }, () => lockDataDirectory(dataDir)));
    const winners = locks.filter(Boolean);
    await Promise.all(winners.map((lock) => lock.release()));
    return winners.length;
  });
  expect(await Promise.all(contests)).toEqual(Array(10).fill(1));
});

it("sweeps away a claim on which nobody listens", async () => {
  const dataDir = temporaryFolder({ "lock/dead.claim": "" });
  await (await lockDataDirectory(dataDir)).release();
  expect(readdirSync(join(dataDir, "lock"))).toEqual([]);
});

it("is refused to a visitor by an old claim only while someone listens on it", async () => {
  const dataDir = temporaryFolder({ "lock/dead.claim": "" });
  const age = () => utimesSync(join(dataDir, "lock", readdirSync(join(dataDir, "lock"))[0]), 1, 1);
  age();
  const first = await lockDataDirectory(dataDir, { isVisitor: true });
  age();
  expect(await lockDataDirectory(dataDir, { isVisitor: true })).toBeUndefined();
  expect(readdirSync(join(dataDir, "lock"))).toHaveLength(1);
  await first.release();
});
