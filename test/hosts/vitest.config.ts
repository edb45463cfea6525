import { defineConfig } from "vitest/config";
import config from "../../vitest.config.ts";

/** These tests run programs that are no dependency of Gatehouse, so `npm test` leaves them out. */
export default defineConfig({
  ...config,
  test: { ...config.test, include: ["test/hosts/*.host.ts"], testTimeout: 180_000 },
});
