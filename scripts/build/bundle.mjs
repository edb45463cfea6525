import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { root } from "../run.mjs";

/**
 * @param {string} outfile
 * @param {import("esbuild").Plugin[]} [plugins]
 * @returns {import("esbuild").BuildOptions}
 */
export function bundleOptions(outfile, plugins = []) {
  return {
    absWorkingDir: root,
    entryPoints: ["server.ts"],
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    target: "node20",
    logLevel: "warning",
    plugins: [runtimeDependencies, ...plugins],
  };
}

/**
 * The `gatehouse` command. It is split at each `import()`, so that a command loads only the packages that it uses.
 * @param {string} outdir
 * @returns {import("esbuild").BuildOptions}
 */
export function commandBundleOptions(outdir) {
  const { outfile: _, ...shared } = bundleOptions("");
  return { ...shared, outdir, splitting: true, chunkNames: "chunks/[name]-[hash]" };
}

/**
 * `gatehouse connect`, which loads none of the server.
 * @param {string} outfile
 * @returns {import("esbuild").BuildOptions}
 */
export function connectBundleOptions(outfile) {
  return { ...bundleOptions(outfile), entryPoints: ["lib/cli/connect/main.ts"] };
}

/**
 * The hook that coding agents start for every tool call.
 * @param {string} outfile
 * @returns {import("esbuild").BuildOptions}
 */
export function hookBundleOptions(outfile) {
  return { ...bundleOptions(outfile), entryPoints: ["lib/hooks/command/main.ts"] };
}

/**
 * Leaves packages out of the bundle, and refuses one that an installed Gatehouse would not have.
 * @type {import("esbuild").Plugin}
 */
const runtimeDependencies = {
  name: "runtime-dependencies",
  setup(build) {
    const { dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
    build.onResolve({ filter: /^@?\w/ }, ({ path }) => {
      const name = path.split("/", path.startsWith("@") ? 2 : 1).join("/");
      if (isBuiltin(path) || name in dependencies) return { external: true };
      return { errors: [{ text: `${name} is not among the dependencies in package.json` }] };
    });
  },
};
