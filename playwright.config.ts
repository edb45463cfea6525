import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/chromium.mjs";
import { THOROUGH } from "./test/thorough";

const INSTALL = "install.spec.ts";
/** They walk through screens whose logic has unit tests, and do not fit in the 15 minutes of CI. */
const LONG_TOURS = ["source-kinds.spec.ts", "shell.spec.ts", "demo.spec.ts"];

/** Keeps the browser from calling anything but the server under test. */
const OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
];

export default defineConfig({
  testDir: "e2e",
  // Each test runs a server and a database of its own.
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  forbidOnly: Boolean(process.env.CI),
  // A last net. The report ends by naming each test that needed it as "flaky", which is a fault to fix.
  retries: process.env.CI ? 1 : 0,
  reporter: "list",
  use: {
    launchOptions: { executablePath: findChromium(), args: [...OFFLINE, "--disable-gpu"] },
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
  },
  projects: [
    // The longest tests go first, so that both workers end together.
    { name: "install", testMatch: INSTALL, timeout: 480_000 },
    { name: "product", testIgnore: [INSTALL, ...(THOROUGH ? [] : LONG_TOURS)] },
  ],
});
