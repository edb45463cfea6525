import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { expect, it } from "vitest";
import { defaultDataDir, parseCommand } from "./arguments";

it("starts on loopback by default", () => {
  expect(parseCommand(["start"])).toEqual({
    name: "start",
    configPath: undefined,
    dataDir: defaultDataDir(),
    port: 3000,
    host: "127.0.0.1",
  });
});

it("reads every flag, and resolves paths", () => {
  expect(parseCommand("start --config a.yaml --data-dir=~/data --port 0 --host [::1]".split(" "))).toEqual({
    name: "start",
    configPath: resolve("a.yaml"),
    dataDir: join(homedir(), "data"),
    port: 0,
    host: "::1",
  });
});

it.each([
  [[], "Name a command"],
  [["serve"], 'There is no command "serve".'],
  [["start", "gatehouse.yaml"], "start takes only options"],
  [["start", "--prot", "1"], "Unknown option '--prot'. See"],
  [["start", "--port"], "'--port <value>' argument missing"],
  [["start", "--data-dir", "--port"], "'--data-dir' argument is ambiguous"],
  [["start", "--data-dir", ""], "--data-dir needs a value"],
  [["start", "--port", "65536"], "from 0 to 65535"],
  [["start", "--port", "80a"], "from 0 to 65535"],
  [["reset-password"], "one e-mail address"],
  [["reset-password", "a@example.com", "--config", "a"], "does not take --config"],
])("refuses %j", (args, cause) => {
  expect(() => parseCommand(args)).toThrow(cause);
});
