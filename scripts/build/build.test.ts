import { renameSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { describe, expect, it } from "vitest";
import { temporaryFolder } from "@/test/temporary-folder";
import { bundleOptions } from "./bundle.mjs";
import { findLinks } from "./links.mjs";
import { Stamp } from "./stamp.mjs";

describe("a stamp", () => {
  async function built() {
    const root = temporaryFolder({ "lib/a.ts": "a", "lib/a.test.ts": "test", "out.js": "" });
    const stamp = () => new Stamp(root, { inputs: ["lib", "absent"], outputs: ["out.js"], file: "stamp" });
    expect(stamp().fresh).toBe(false);
    await stamp().renew(() => {});
    return { stamp, at: (path) => join(root, path) };
  }

  it.each([
    ["stays fresh when a file is touched", (at) => utimesSync(at("lib/a.ts"), 1, 1), true],
    ["stays fresh when a test changes", (at) => writeFileSync(at("lib/a.test.ts"), "other"), true],
    ["goes stale when a source changes", (at) => writeFileSync(at("lib/a.ts"), "b"), false],
    ["goes stale when a source is renamed", (at) => renameSync(at("lib/a.ts"), at("lib/b.ts")), false],
    ["goes stale when the output is removed", (at) => rmSync(at("out.js")), false],
  ])("%s", async (_name, change, fresh) => {
    const { stamp, at } = await built();
    change(at);
    expect(stamp().fresh).toBe(fresh);
  });

  it("goes stale when a rebuild fails", async () => {
    const { stamp } = await built();
    await expect(stamp().renew(() => Promise.reject(new Error("broken")))).rejects.toThrow("broken");
    expect(stamp().fresh).toBe(false);
  });
});

it("finds symbolic links in the shipped part of a build", () => {
  const folder = temporaryFolder({ "node_modules/cache/file": "", "dev/file": "" });
  symlinkSync("file", join(folder, "dev/link"));
  expect(findLinks(folder)).toEqual([]);
  symlinkSync("file", join(folder, "node_modules/cache/link"));
  expect(findLinks(folder)).toEqual([join(folder, "node_modules/cache/link")]);
});

it("refuses to bundle a package that an installed Gatehouse would lack", async () => {
  const options = { ...bundleOptions("unused.js"), entryPoints: undefined, write: false, logLevel: "silent" };
  const bundle = (contents) => build({ ...options, stdin: { contents } });
  expect((await bundle('import "pg"; import "node:fs";')).errors).toEqual([]);
  await expect(bundle('import "vitest/node";')).rejects.toThrow("vitest is not among the dependencies");
});
