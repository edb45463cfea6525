import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chromium } from "@playwright/test";
import { installWithApt, placesOnPath } from "./programs.mjs";
import { attempt, step } from "./run.mjs";

/** The same engine without the windows around it, which cost a second of CPU for each new context. */
const HEADLESS_SHELL = "chromium-headless-shell";
const NAMES = [HEADLESS_SHELL, "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** The browser for tests: the one in CHROMIUM_PATH, else one on PATH, else Playwright's own. */
export function findChromium() {
  if (process.env.CHROMIUM_PATH) return process.env.CHROMIUM_PATH;
  return [...NAMES.flatMap(placesOnPath), chromium.executablePath()].find((path) => existsSync(path));
}

export function ensureChromium() {
  // Worth its download even beside a whole Chromium, where the tests run often.
  const wantsShell =
    process.env.CI && !process.env.CHROMIUM_PATH && !findChromium()?.endsWith(HEADLESS_SHELL);
  if (wantsShell || !findChromium()) install();
  const path = findChromium();
  if (path && spawnSync(path, ["--version"]).status === 0) return;

  console.error(`${path ? `The browser at ${path} does not start.` : "No Chromium was found or could be installed."}
The browser tests need one. Do one of these, then run npm test again:
  sudo apt-get install chromium                  (Debian)
  npx playwright install --with-deps chromium    (Ubuntu, macOS)
  export CHROMIUM_PATH=/path/to/chrome           (a Chrome or Chromium that you have)`);
  process.exit(1);
}

function install() {
  step("Installing Chromium");
  installWithApt(HEADLESS_SHELL);
  if (!findChromium()) installWithApt("chromium");
  if (!findChromium()) attempt("playwright", ["install", "--no-shell", "chromium"]);
}
