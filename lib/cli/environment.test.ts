import { expect, it } from "vitest";
import { consoleLog } from "@/lib/core/log";
import { takeEnvironment } from "./environment";

const secret = "s".repeat(32);

it("takes the secrets out of the environment, and keeps them for the configuration file", () => {
  const given = {
    DATABASE_URL: "postgres://db/gate",
    GATEHOUSE_SECRET: `${secret}\r\n`,
    GATEHOUSE_ADMIN_TOKEN: "token",
    GATEHOUSE_URL: "HTTPS://Gate.Example.com/",
  };
  const env = { ...given };
  expect(takeEnvironment(env)).toEqual({
    external: { databaseUrl: "postgres://db/gate", secret },
    log: consoleLog,
    secret,
    adminToken: "token",
    publicUrl: "https://gate.example.com",
    variables: given,
  });
  expect(Object.keys(env)).toEqual(["GATEHOUSE_URL"]);
});

it("treats an empty variable as unset", () => {
  const { variables: _, ...settings } = takeEnvironment({ DATABASE_URL: "", GATEHOUSE_ADMIN_TOKEN: " " });
  expect(settings).toEqual({ log: consoleLog });
});

it.each([
  [{ GATEHOUSE_SECRET: "short" }, "at least 32 characters"],
  [{ DATABASE_URL: "postgresql://db/gate" }, "GATEHOUSE_SECRET must hold the master key"],
  [{ DATABASE_URL: "mysql://db/gate", GATEHOUSE_SECRET: secret }, "must start with postgresql://"],
  [{ GATEHOUSE_URL: "gate.example.com" }, "GATEHOUSE_URL must be"],
  [{ GATEHOUSE_URL: "https://example.com/gate" }, "with no path"],
])("refuses %j", (env, cause) => {
  expect(() => takeEnvironment(env)).toThrow(cause);
});
