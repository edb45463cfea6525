// npm runs this after `npm install` in a checkout, before `npm pack`, and when it installs from git.
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { ensureBuilt } from "./build/product.mjs";
import { root } from "./run.mjs";

/** Installing from git with --global, npm links to its temporary clone, deletes that, and reports success. */
function isLinkedToTemporaryClone() {
  const { _PACOTE_NO_PREPARE_: installingFromGit, npm_config_global_prefix: prefix = "" } = process.env;
  const installed = join(prefix, "lib", "node_modules", "gatehouse");
  return installingFromGit && existsSync(installed) && realpathSync(installed) === realpathSync(root);
}

if (isLinkedToTemporaryClone()) {
  console.error("npm would leave a broken link. Install with: npm install --global --install-links GIT_URL");
  process.exit(1);
}
await ensureBuilt();
