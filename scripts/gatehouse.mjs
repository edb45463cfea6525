// The `gatehouse` command of a checkout. It runs in this process, so signals reach it directly.
import { ensureBuilt } from "./build/product.mjs";
import { callerFolder } from "./run.mjs";

await ensureBuilt();
process.chdir(callerFolder);
await import("../bin/gatehouse.mjs");
