import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { run } from "../run.mjs";
import { bundleOptions } from "./bundle.mjs";

const ENTRY_POINTS = ["sdk/index.ts", "sdk/ai.ts", "sdk/openai-agents.ts"];

/**
 * The entry points share chunks, so that each error class exists once.
 * @param {string} outdir
 * @returns {import("esbuild").BuildOptions}
 */
export function sdkBundleOptions(outdir) {
  const { outfile: _, ...shared } = bundleOptions("");
  // The frameworks are the application's own, so they are not among our dependencies.
  return { ...shared, entryPoints: ENTRY_POINTS, outdir, splitting: true, packages: "external", plugins: [] };
}

/**
 * Writes `gatehouse/sdk` and its types.
 * @param {string} folder
 */
export async function buildSdk(folder) {
  rmSync(folder, { recursive: true, force: true });
  const { build } = await import("esbuild");
  await build(sdkBundleOptions(folder));

  const types = join(folder, "types");
  run("tsc", ["--project", "sdk/tsconfig.build.json", "--outDir", types]);
  const files = readdirSync(types, { recursive: true, encoding: "utf8" });
  for (const file of files.filter((name) => name.endsWith(".d.ts"))) {
    writeFileSync(join(types, file), withNodeSpecifiers(file, readFileSync(join(types, file), "utf8")));
  }
}

/**
 * An application knows nothing of `@/`, and Node's resolution wants an extension.
 * @param {string} file
 * @param {string} declarations
 */
function withNodeSpecifiers(file, declarations) {
  return declarations.replace(/(?<=from "|import\(")(@\/|\.\.?\/)([^"]+)/g, (_match, start, path) =>
    start === "@/" ? `./${posix.relative(posix.dirname(file), path)}.js` : `${start}${path}.js`,
  );
}
