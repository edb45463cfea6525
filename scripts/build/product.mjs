import { rmSync } from "node:fs";
import { join } from "node:path";
import { root, run, step } from "../run.mjs";
import { commandBundleOptions, connectBundleOptions, hookBundleOptions } from "./bundle.mjs";
import { ensureDependencies } from "./dependencies.mjs";
import { findLinks } from "./links.mjs";
import { ensurePrismaClient } from "./prisma-client.mjs";
import { buildSdk } from "./sdk.mjs";
import { Stamp } from "./stamp.mjs";

const SOURCES = ["app", "components", "lib", "public", "sdk", "prisma/schema", "server.ts", "proxy.ts"];
const SETTINGS = [
  "package.json",
  "package-lock.json",
  "tsconfig.json",
  "next.config.mjs",
  "postcss.config.mjs",
];

/** Installs and builds whatever is missing or stale. */
export async function ensureBuilt() {
  const stamp = new Stamp(root, {
    inputs: [...SOURCES, ...SETTINGS, "scripts/build"],
    outputs: [
      "dist/server.js",
      "dist/chunks",
      "dist/connect.js",
      "dist/hook.js",
      "dist/sdk/index.js",
      ".next/BUILD_ID",
    ],
    file: "dist/.stamp",
  });
  ensureDependencies({ development: !stamp.fresh });
  if (stamp.fresh) return;

  await ensurePrismaClient();
  await stamp.renew(async () => {
    step("Building the server");
    const esbuild = await import("esbuild");
    rmSync(join(root, "dist/chunks"), { recursive: true, force: true });
    // esbuild has printed its errors by then.
    const bundles = [
      commandBundleOptions("dist"),
      connectBundleOptions("dist/connect.js"),
      hookBundleOptions("dist/hook.js"),
    ];
    await Promise.all(bundles.map((options) => esbuild.build(options))).catch(() => process.exit(1));

    step("Building the SDK");
    await buildSdk(join(root, "dist/sdk"));
    await esbuild.stop();

    step("Building the console");
    run("next", ["build"], { NODE_ENV: "production" });
    refuseLinks();
  });
}

function refuseLinks() {
  const links = findLinks(join(root, ".next"));
  if (links.length === 0) return;
  console.error(`The build relies on symbolic links, which npm pack drops:\n${links.join("\n")}`);
  console.error("Add the packages that they lead to to transpilePackages in next.config.mjs.");
  process.exit(1);
}
