import { execFileSync } from "node:child_process";
import { chmod, mkdir, mkdtemp, readdir, readFile, rm, stat, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { systemClock } from "@/lib/core/clock";
import { defaultLimits } from "@/lib/core/limits";
import { startGate } from "@/test/gate";
import { getCall, textOf } from "@/test/scene";
import { connectFiles } from "./connect";

async function makeFolders() {
  const base = await mkdtemp(join(tmpdir(), "gatehouse-files-"));
  onTestFinished(() => rm(base, { recursive: true }));
  // The neighbour's name starts with the root's, which fools a check by prefix.
  const [root, outside] = [join(base, "root"), join(base, "root-private")];
  await mkdir(join(root, "notes"), { recursive: true });
  await mkdir(outside);
  await writeFile(join(root, "notes/a.txt"), "one\r\nTwo 홍길동\r\nthree");
  await writeFile(join(outside, "secret.txt"), "TOP SECRET");
  return { root, outside };
}

async function open(limits = {}) {
  const folders = await makeFolders();
  const host = { clock: systemClock, limits: () => ({ ...defaultLimits, ...limits }) };
  const connection = await connectFiles({ kind: "files", root: folders.root }, host);
  const call = async (name, args, effect = "destructive") =>
    (await connection.call({ offer: { name }, arguments: args, effect, content: "records", channel: {} }))
      .result;
  const text = async (...args) => (await call(...args)).content[0].text;
  return { ...folders, connection, call, text };
}

describe("reading", () => {
  test("what is written comes back byte for byte, whole or by lines", async () => {
    const { text } = await open();
    const content = `\uFEFF👩‍👩‍👧 a\r\n${"b".repeat(200_000)}\n\nlast`;
    await text("write", { path: "new/deep/file.txt", content });

    expect(await text("read", { path: "new/deep/file.txt" })).toBe(content);
    const lines = content.split(/(?<=\n)/);
    for (const [startLine, count] of [
      [1, 1],
      [2, 2],
      [3, 9],
      [9, 1],
    ]) {
      expect(await text("read", { path: "new/deep/file.txt", startLine, lines: count })).toBe(
        lines.slice(startLine - 1, startLine - 1 + count).join(""),
      );
    }
  });

  test("a file over the limit is refused whole, and can be read in parts", async () => {
    const { text } = await open({ resultBytes: 10 });

    expect(await text("read", { path: "notes/a.txt" })).toMatch(/^RESULT_TOO_LARGE/);
    expect(await text("read", { path: "notes/a.txt", startLine: 3 })).toBe("three");
  });

  test("bytes that are not text come back as binary, and a pipe is not opened", async () => {
    const { root, call, text } = await open();
    await writeFile(join(root, "dot.PNG"), Buffer.of(0x89, 0, 0xff));
    execFileSync("mkfifo", [join(root, "pipe")]);

    expect((await call("read", { path: "dot.PNG" })).content).toEqual([
      { type: "image", mimeType: "image/png", data: "iQD/" },
    ]);
    expect(await text("read", { path: "pipe" })).toMatch(/^NOT_A_FILE/);
  });

  test("list and search name paths from the root", async () => {
    const { call } = await open();
    const matches = async (query) => (await call("search", { query })).structuredContent.matches;

    expect((await call("list", { recursive: true })).structuredContent).toMatchObject({
      entries: [
        { path: "notes", type: "folder" },
        { path: "notes/a.txt", type: "file", size: 25 },
      ],
      truncated: false,
    });
    expect(await matches("two 홍")).toEqual([{ path: "notes/a.txt", line: 2, text: "Two 홍길동" }]);
    expect(await matches("A.TXT")).toEqual([{ path: "notes/a.txt" }]);
    expect(await matches("(.*")).toEqual([]);
  });
});

describe("changing", () => {
  test("a reader never sees a part of a write, and the mode is kept", async () => {
    const { root, call } = await open();
    const path = join(root, "big.txt");
    const versions = ["a", "b", "c"].map((letter) => letter.repeat(1_000_000));
    await writeFile(path, versions[0]);
    await chmod(path, 0o750);

    let writing = true;
    const writes = Promise.all(versions.map((content) => call("write", { path: "big.txt", content }))).then(
      () => {
        writing = false;
      },
    );
    while (writing) expect(versions.includes(await readFile(path, "utf8"))).toBe(true);
    await writes;

    expect((await stat(path)).mode & 0o777).toBe(0o750);
    expect(await readdir(root)).toEqual(["big.txt", "notes"]);
  });

  test("a call that was judged as creating replaces nothing", async () => {
    const { root, text } = await open();
    await text("write", { path: "b.txt", content: "b" }, "write");

    expect(await text("write", { path: "notes/a.txt", content: "x" }, "write")).toMatch(/^FILE_EXISTS/);
    expect(await text("move", { from: "b.txt", to: "notes/a.txt" }, "write")).toMatch(/^FILE_EXISTS/);
    expect(await text("read", { path: "notes/a.txt" })).toContain("three");
    expect(await readdir(join(root, "notes"))).toEqual(["a.txt"]);
  });

  test("folders move, and go only when asked to go whole", async () => {
    const { root, text } = await open();

    await text("move", { from: "notes", to: "old/notes" }, "write");
    expect(await text("delete", { path: "old" })).toMatch(/^FOLDER_NOT_EMPTY/);
    expect(await text("delete", { path: ".", recursive: true })).toMatch(/^PATH_INVALID/);
    expect(await text("read", { path: "old/notes/a.txt" })).toContain("three");
    await text("delete", { path: "old", recursive: true });
    expect(await readdir(root)).toEqual([]);
  });
});

test("no sequence of calls reads or changes anything outside the root", async () => {
  const { root, outside, call, text } = await open();
  const links = {
    out: outside,
    leak: join(outside, "secret.txt"),
    dangling: join(outside, "new.txt"),
    up: "..",
  };
  const relink = () =>
    Promise.all(
      Object.entries(links).map(([name, target]) => symlink(target, join(root, name)).catch(() => {})),
    );
  await relink();
  expect(await text("read", { path: "leak" })).toMatch(/^PATH_OUTSIDE_ROOT/);
  expect(await text("write", { path: "dangling", content: "x" })).toMatch(/^PATH_OUTSIDE_ROOT/);

  const segment = fc.constantFrom(
    ...Object.keys(links),
    "..",
    ".",
    "notes",
    "x",
    "root-private",
    "secret.txt",
    outside,
  );
  const path = fc.array(segment, { minLength: 1, maxLength: 3 }).map((segments) => segments.join("/"));
  const name = fc.constantFrom("list", "read", "search", "write", "move", "delete");
  for (const [tool, first, second] of fc.sample(fc.tuple(name, path, path), { seed: 4, numRuns: 1500 })) {
    const args = { path: first, from: first, to: second, content: "x", query: "top", recursive: true };
    expect(JSON.stringify(await call(tool, args))).not.toMatch(/TOP SECRET|"size":10\b/);
    if (tool === "delete") await relink();
  }

  expect(await readdir(join(root, ".."))).toEqual(["root", "root-private"]);
  expect(await readdir(outside)).toEqual(["secret.txt"]);
  expect(await readFile(join(outside, "secret.txt"), "utf8")).toBe("TOP SECRET");
});

describe("through the gate", () => {
  async function gateOver(fields = {}) {
    const { root } = await makeFolders();
    const gate = await startGate();
    await gate.addSource("docs", { kind: "files", root }, fields);
    const { token } = await gate.addAgent("bot", ["docs__*"]);
    return {
      gate,
      root,
      token,
      call: (name, args) => gate.call(token, `docs__${name}`, args, { waitSeconds: 0 }),
    };
  }

  test("creating passes; replacing and deleting are held", async () => {
    const { gate, token, call } = await gateOver();

    expect((await call("write", { path: "b.txt", content: "first" })).status).toBe("done");
    expect((await call("move", { from: "b.txt", to: "c.txt" })).status).toBe("done");
    expect((await call("move", { from: "c.txt", to: "notes/a.txt" })).status).toBe("pending");
    expect((await call("delete", { path: "c.txt" })).status).toBe("pending");
    const replacing = await call("write", { path: "c.txt", content: "second" });
    expect(textOf(await call("read", { path: "c.txt" }))).toBe("first");

    await gate.decide(replacing.approvalId, "approve");
    await getCall(gate, token, replacing.id, 10);
    expect(textOf(await call("read", { path: "c.txt" }))).toBe("second");
  });

  test("a part of a file is masked as it is in the whole file", async () => {
    const { root, call } = await gateOver();
    const rows = Array.from(
      { length: 20_000 },
      (_, id) => `${id},Zorp Quux,4155550132,"one\r\ntwo",row${id}.`,
    );
    await writeFile(join(root, "a.csv"), ["\uFEFFid,name,phone,note,tag", ...rows].join("\r\n"));
    await writeFile(join(root, "b.tsv"), "id\tsurname\tphone\n7\tBlarn\t4155550132\n");
    await writeFile(join(root, "c.json"), JSON.stringify({ name: "Vrell", email: null }, null, 2));
    const found = async (query) => JSON.parse(textOf(await call("search", { query }))).matches;

    expect(await found("blarn")).toEqual([{ path: "b.tsv", line: 2, text: "7\tB***\t415***0132" }]);
    expect(await found("vrell")).toMatchObject([{ text: '  "name": "V***",' }]);
    expect(await found("19000,")).toMatchObject([{ text: '19000,Z*** Q***,415***0132,"one' }]);
    const many = await found("9,zorp");
    expect(many).toHaveLength(200);
    expect(JSON.stringify(many)).not.toMatch(/Zorp|555/);
    expect(textOf(await call("read", { path: "a.csv", startLine: 38_002, lines: 2 }))).toBe(
      '19000,Z*** Q***,415***0132,"one\r\ntwo",row19000.\r\n',
    );
  });

  test("no part of a private key is found or read, and the code around it stays", async () => {
    const { root, call } = await gateOver({ content: "code" });
    const marker = (edge) => `-----${edge} PRIVATE KEY-----`;
    const body = "a1B2c3D4".repeat(8);
    await writeFile(join(root, "key.pem"), [marker("BEGIN"), body, body, marker("END"), "a@b.io"].join("\n"));

    const { matches } = JSON.parse(textOf(await call("search", { query: "c3d4" })));
    expect(matches.map(({ text }) => text)).toEqual(["[hidden:secret]", "[hidden:secret]"]);
    expect(textOf(await call("read", { path: "key.pem", startLine: 3 }))).toBe("[hidden:secret]\na@b.io");
  });

  test("under a code root, an edit passes and a delete is still held", async () => {
    const { call } = await gateOver({ content: "code" });

    expect((await call("write", { path: "notes/a.txt", content: "edited" })).status).toBe("done");
    expect((await call("delete", { path: "notes/a.txt" })).status).toBe("pending");
  });
});

test("a search takes one file as its path, and finds decomposed names and text", async () => {
  const { call, root } = await open();
  const name = "회의록.txt".normalize("NFD");
  await writeFile(join(root, name), "café".normalize("NFD"));
  const matches = async (args) => (await call("search", args)).structuredContent.matches;

  expect(await matches({ query: "three", path: "notes/a.txt" })).toMatchObject([{ line: 3 }]);
  expect(await matches({ query: "회의" })).toEqual([{ path: name }]);
  expect(await matches({ query: "café" })).toMatchObject([{ path: name, line: 1 }]);
});

test("a file never takes the name that was meant for its folder", async () => {
  const { text, root } = await open();

  expect(await text("move", { from: "notes/a.txt", to: "archive/" })).toMatch(/^PATH_INVALID/);
  expect(await text("write", { path: "archive/", content: "" })).toMatch(/^PATH_INVALID/);
  expect(await readdir(root)).toEqual(["notes"]);
});
