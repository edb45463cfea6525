import { randomBytes } from "node:crypto";
import pg from "pg";
import { inject } from "vitest";
import { TEMPLATE, urlOfDatabase } from "./global-setup";

/** The URL of a new, migrated database. It goes when the test run ends. */
export function createDatabase(): Promise<string> {
  return copyDatabase(TEMPLATE);
}

/** The URL of a new database to which no migration was applied. */
export function createEmptyDatabase(): Promise<string> {
  return copyDatabase("template0");
}

async function copyDatabase(template: string): Promise<string> {
  const name = `test_${randomBytes(8).toString("hex")}`;
  const server = new pg.Client(inject("postgresUrl"));
  await server.connect();
  try {
    await server.query(`CREATE DATABASE ${name} TEMPLATE ${template} STRATEGY file_copy`);
  } finally {
    await server.end();
  }
  return urlOfDatabase(inject("postgresUrl"), name);
}
