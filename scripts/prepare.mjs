// npm runs this after `npm install` in a checkout, before `npm pack`, and when it installs from git.
import { ensureBuilt } from "./build/product.mjs";

// npm builds a git package by a nested install. That inherits --global, wrecks the folder that the outer
// one is filling, and can still report success.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === "true") {
  console.error('npm cannot install this globally from git. Run: npm install -g "./$(npm pack -s GIT_URL)"');
  process.exit(1);
}
await ensureBuilt();
