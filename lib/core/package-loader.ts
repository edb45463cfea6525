import { join } from "node:path";
import { packageRoot } from "./package-root";

/**
 * For what must never be bundled: a parser that finds its WebAssembly file beside itself, or a large list.
 * A bundler can follow an imported `createRequire`, but not this one.
 */
export function packageLoader() {
  return process.getBuiltinModule("node:module").createRequire(join(packageRoot(), "package.json"));
}
