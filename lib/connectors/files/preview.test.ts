import { mkdir, readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { defaultLimits } from "@/lib/core/limits";
import { TestClock } from "@/test/clock";
import { temporaryFolder } from "@/test/temporary-folder";
import { connectFiles } from "./connect";
import { diffTexts } from "./diff";

async function open() {
  const root = temporaryFolder({
    "a.txt": "one\ntwo\nthree\n",
    "b.txt": "bee\n",
    "old/x.txt": "x",
    "old/deep/y.txt": "yy",
  });
  const connection = await connectFiles(
    { kind: "files", root },
    { clock: new TestClock(), limits: () => defaultLimits },
  );
  async function preview(name, args) {
    const call = { offer: { name }, arguments: args, content: "records" };
    const shown = await connection.preview(call);
    return {
      ...shown,
      run: () => connection.call({ ...call, effect: "destructive", channel: {}, guard: shown.guard }),
    };
  }
  async function everything() {
    const names = (await readdir(root, { recursive: true })).sort();
    return Promise.all(
      names.map(async (name) => [name, await readFile(join(root, name), "utf8").catch(() => "")]),
    );
  }
  return { at: (name) => join(root, name), preview, everything };
}

describe("a preview", () => {
  test("of a write is a diff, and the write then runs", async () => {
    const { preview, at, everything } = await open();
    const before = await everything();
    const shown = await preview("write", { path: "a.txt", content: "one\n2\nthree\nfour\n" });
    expect(shown).toMatchObject({
      sentence: "Overwrites a.txt, adding 2 lines and removing 1",
      enforcement: { enforced: true },
      diff: [{ oldStart: 1, newStart: 1, lines: [" one", "-two", "+2", " three", "+four"] }],
      notes: [],
    });
    expect((await preview("write", { path: "new/c.txt", content: "c" })).sentence).toBe(
      "Creates new/c.txt with 1 line",
    );
    expect(await everything()).toEqual(before);

    // Saving the same text again is no change.
    await writeFile(at("a.txt"), "one\ntwo\nthree\n");
    expect((await shown.run()).result.structuredContent).toMatchObject({ replaced: true });
  });

  test("of a delete or a move shows what is lost", async () => {
    const { preview, at, everything } = await open();
    await writeFile(at("photo"), Buffer.from([0, 255]));
    const photo = await preview("delete", { path: "photo" });
    expect(photo).toMatchObject({
      sentence: "Deletes photo (2 bytes)",
      diff: [],
      notes: [expect.stringContaining("not text")],
    });
    const move = await preview("move", { from: "a.txt", to: "b.txt" });
    expect(move).toMatchObject({
      sentence: "Moves a.txt (14 bytes) to b.txt, destroying the file that is there (4 bytes)",
      diff: [{ lines: ["-bee"] }],
    });
    const tree = await preview("delete", { path: "old", recursive: true });
    expect(tree).toMatchObject({
      sentence: "Deletes the folder old and all that it holds (2 files, 3 bytes)",
      grave: "delete",
      entries: ["deep/", "deep/y.txt", "x.txt"],
    });
    expect((await preview("delete", { path: "old" })).sentence).toMatch(/^Changes nothing/);

    for (const { run } of [photo, move, tree]) await run();
    expect(await everything()).toEqual([["b.txt", "one\ntwo\nthree\n"]]);
  });

  test("shows nothing from outside the root, and the call stays refused", async () => {
    const { preview, at } = await open();
    await symlink(temporaryFolder({ secret: "TOP SECRET" }), at("out"));
    const shown = await preview("write", { path: "out/secret", content: "" });
    expect(shown).toMatchObject({ kind: "none", reason: expect.stringContaining("outside") });
    expect((await shown.run()).result.content[0].text).toMatch(/^PATH_OUTSIDE_ROOT/);

    await rm(at("out"));
    await mkdir(at("out"));
    expect(await shown.run()).toEqual({ kind: "effect_changed" });
  });
});

describe("an approved change does nothing", () => {
  const put = (name) => (at) => writeFile(at(name), "one\ntwo\nTHREE\n");
  const relink = async (at) => {
    await writeFile(at("twin.txt"), "bee\n");
    await rm(at("b.txt"));
    await symlink("twin.txt", at("b.txt"));
  };
  test.each([
    ["the file has changed", "write", { path: "a.txt", content: "" }, put("a.txt")],
    ["the file has appeared", "write", { path: "c.txt", content: "" }, put("c.txt")],
    [
      "the file has gone",
      "write",
      { path: "old/x.txt", content: "" },
      (at) => rm(at("old"), { recursive: true }),
    ],
    ["the path leads to another file", "write", { path: "b.txt", content: "" }, relink],
    ["there is now something to delete", "delete", { path: "c.txt" }, put("c.txt")],
    ["the tree has grown", "delete", { path: "old", recursive: true }, put("old/deep/z.txt")],
    ["a file in the tree has changed", "delete", { path: "old", recursive: true }, put("old/deep/y.txt")],
    ["what is moved has changed", "move", { from: "a.txt", to: "c.txt" }, put("a.txt")],
    ["the destination is taken", "move", { from: "a.txt", to: "c.txt" }, put("c.txt")],
  ])("if %s", async (_, name, args, interfere) => {
    const { preview, at, everything } = await open();
    const { run } = await preview(name, args);
    await interfere(at);
    const before = await everything();
    expect(await run()).toEqual({ kind: "effect_changed" });
    expect(await everything()).toEqual(before);
  });

  test("if another approved at the same time got there first", async () => {
    const { preview } = await open();
    const shown = await Promise.all(
      ["1", "2", "3"].map((content) => preview("write", { path: "a.txt", content })),
    );
    const deliveries = await Promise.all(shown.map(({ run }) => run()));
    expect(deliveries.map(({ kind }) => kind)).toEqual(["answered", "effect_changed", "effect_changed"]);
  });
});

describe("a diff", () => {
  const numbered = (count, prefix) => Array.from({ length: count }, (_, n) => `${prefix}${n}\n`).join("");

  test("turns the old lines into the new", () => {
    const lines = fc.array(fc.constantFrom("a", "b", "c\r", "", "-"), { maxLength: 30, size: "max" });
    const textOf = (list) => list.map((line) => `${line}\n`).join("");
    fc.assert(
      fc.property(lines, lines, lines, (start, oldEnd, newEnd) => {
        const [before, after] = [
          [...start, ...oldEnd, ...start],
          [...start, ...newEnd, ...start],
        ];
        const patched = [...before];
        for (const { oldStart, lines } of diffTexts(textOf(before), textOf(after)).hunks.toReversed()) {
          const without = (sign) => lines.filter((line) => line[0] !== sign).map((line) => line.slice(1));
          expect(patched.splice(oldStart - 1, without("+").length, ...without("-"))).toEqual(without("+"));
        }
        expect(patched).toEqual(after);
      }),
      { seed: 7 },
    );
  });

  test("of texts with nothing in common shows some of each, and announces the rest", () => {
    const { hunks, notes, added } = diffTexts(numbered(50_000, "old"), numbered(50_000, "new"));
    expect([added, ...hunks.map(({ lines }) => `${lines[0]} ${lines.length}`)]).toEqual([
      50_000,
      "-old0 200",
      "+new0 200",
    ]);
    expect(notes).toEqual([expect.stringContaining("Too much differs"), "The diff leaves out 99,600 lines."]);
  });

  test("announces the end of a long line", () => {
    expect(diffTexts("", "x".repeat(5000)).hunks[0].lines).toEqual([
      `+${"x".repeat(999)}… [the rest is left out]`,
    ]);
  });
});
