import { expect, test, vi } from "vitest";
import { consoleLog } from "./log";

test("a foreign error is logged by name, code and place, never by its message", () => {
  const written = vi.spyOn(console, "error").mockImplementation(() => {});
  const error = Object.assign(new TypeError("bad value: SECRET\n    at SECRET"), { code: "E42" });

  consoleLog.error("Trying", error);

  const [line] = written.mock.calls[0];
  written.mockRestore();
  expect(line).toMatch(/^Trying failed: TypeError E42\n {4}at .*log\.test\.ts/);
  expect(line).not.toContain("SECRET");
});
