// Next reloads pages by itself. This restarts the server whenever its bundle changes.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { bundleOptions } from "./build/bundle.mjs";
import { ensureDependencies } from "./build/dependencies.mjs";
import { ensurePrismaClient } from "./build/prisma-client.mjs";
import { callerFolder, root, step } from "./run.mjs";

const BUNDLE = join(root, "dist", "dev", "server.js");
/** Apart from the data of `npm start`. A later `--data-dir` overrides it. */
const DATA_DIR = join(root, ".data");

let stopServer = async () => {};
let leaving = false;

async function restartServer() {
  await stopServer();
  if (leaving) return;
  const server = spawn(
    process.execPath,
    [BUNDLE, "start", "--data-dir", DATA_DIR, ...process.argv.slice(2)],
    {
      cwd: callerFolder,
      stdio: "inherit",
      env: { ...process.env, NODE_ENV: "development" },
    },
  );
  const exited = new Promise((resolve) => server.on("exit", resolve));
  exited.then((status) => status && step("The server failed. Save a file to try again, or press Ctrl-C"));
  stopServer = async () => {
    server.kill("SIGTERM");
    await exited;
  };
}

/** @type {import("esbuild").Plugin} */
const restartOnBuild = {
  name: "restart-on-build",
  setup(build) {
    build.onEnd(async ({ errors }) => {
      if (errors.length > 0) return;
      step("Starting the server");
      await restartServer();
    });
  },
};

ensureDependencies({ development: true });
await ensurePrismaClient();
const esbuild = await import("esbuild");
const watcher = await esbuild.context(bundleOptions(BUNDLE, [restartOnBuild]));
await watcher.watch();

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, async () => {
    leaving = true;
    await stopServer();
    process.exit(0);
  });
}
