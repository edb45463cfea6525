import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/chromium.mjs";

const INSTALL = "install.spec.ts";

/** Keeps the browser from calling anything but the server under test. */
const OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
];

export default defineConfig({
  testDir: "e2e",
  // Each test file runs a server, a database and a browser of its own.
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    launchOptions: { executablePath: findChromium(), args: OFFLINE },
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
  },
  projects: [
    { name: "product", testIgnore: INSTALL },
    { name: "install", testMatch: INSTALL, timeout: 480_000 },
  ],
});
