import { randomBytes } from "node:crypto";
import { open, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { temporaryFolder } from "@/test/temporary-folder";
import { ArchiveReader, ArchiveWriter } from "./archive";

async function write(sections: Buffer[][]) {
  const path = join(temporaryFolder(), "backup");
  const file = await open(path, "ax");
  const archive = new ArchiveWriter(file, "master key");
  for (const chunks of sections) await archive.writeSection(chunks);
  await file.close();
  return path;
}

async function read(path: string, count: number, masterKey = "master key") {
  const file = await open(path);
  try {
    const archive = await ArchiveReader.open(file, masterKey);
    const sections = [];
    while (sections.length < count) sections.push(await buffer(archive.readSection()));
    await archive.expectEnd();
    return sections;
  } finally {
    await file.close();
  }
}

test("sections come back whole, wherever they meet the edge of a frame", async () => {
  const FRAME = 1024 * 1024;
  const sections = [[], [FRAME], [FRAME - 1, 0, 2], [1]].map((sizes) =>
    sizes.map((size) => randomBytes(size)),
  );
  const found = await read(await write(sections), sections.length);
  expect(found.map((bytes, n) => bytes.equals(Buffer.concat(sections[n])))).toEqual([true, true, true, true]);
});

test("it is refused when a byte is changed, when it is cut, and under another key", async () => {
  const path = await write([[Buffer.from("a private row")], []]);
  const bytes = await readFile(path);
  expect(bytes.includes("private")).toBe(false);
  await expect(read(path, 2, "another key")).rejects.toThrow("another master key");

  const damaged = [...bytes].flatMap((byte, at) =>
    at % 7 ? [] : [bytes.with(at, byte ^ 1), bytes.subarray(0, at)],
  );
  for (const copy of [...damaged, Buffer.concat([bytes, Buffer.of(0)])]) {
    await writeFile(path, copy);
    await expect(read(path, 2)).rejects.toThrow(/does not begin|damaged|cut short|altered/);
  }
});
