import { readFileSync } from "node:fs";
import { join } from "node:path";
import { productFiles } from "../build/product-files.mjs";
import { root } from "../run.mjs";
import { readModule } from "./read-module";
import { findViolations } from "./rules";

const modules = productFiles(root, ["server.ts", "proxy.ts", "app", "components", "lib", "sdk"])
  .filter((path) => /\.tsx?$/.test(path))
  .map((path) => readModule(path, readFileSync(join(root, path), "utf8")));
const violations = findViolations(modules);

for (const violation of violations) console.error(violation);
console.log(`Checked the imports of ${modules.length} files: ${violations.length} out of place.`);
process.exitCode = violations.length > 0 ? 1 : 0;
