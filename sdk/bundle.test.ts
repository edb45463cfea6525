import { build } from "esbuild";
import { expect, it } from "vitest";
import { sdkBundleOptions } from "@/scripts/build/sdk.mjs";

it("loads none of the server, and a framework only through its adapter", async () => {
  const { metafile } = await build({ ...sdkBundleOptions("out"), write: false, metafile: true });
  const packagesBehind = (file) =>
    metafile.outputs[file].imports.flatMap(({ path, external }) => (external ? path : packagesBehind(path)));
  const packagesOf = (file) =>
    [...new Set(packagesBehind(file))].filter((name) => !name.startsWith("node:")).sort();

  expect(
    Object.keys(metafile.inputs)
      .filter((path) => !/^(sdk|lib\/(json|wire))\//.test(path))
      .sort(),
  ).toEqual(["lib/receipts/format.ts", "lib/receipts/verify.ts"]);
  expect(packagesOf("out/index.js")).toEqual(["jose", "zod"]);
  expect(packagesOf("out/ai.js")).toEqual(["ai"]);
  expect(packagesOf("out/openai-agents.js")).toEqual(["@openai/agents"]);
});
