import { randomBytes } from "node:crypto";
import { inject } from "vitest";
import { withClient } from "@/lib/db/client";
import { TEMPLATE, urlOfDatabase } from "./global-setup";

const created: string[] = [];

/** The URL of a new, migrated database. It goes when the test file ends. */
export function createDatabase(): Promise<string> {
  return copyDatabase(TEMPLATE);
}

/** The URL of a new database to which no migration was applied. */
export function createEmptyDatabase(): Promise<string> {
  return copyDatabase("template0");
}

/** Leaving them for the end of the run would write gigabytes to the disk, only to delete them. */
export async function dropDatabases(): Promise<void> {
  for (const name of created.splice(0)) await onServer(`DROP DATABASE IF EXISTS ${name} WITH (FORCE)`);
}

async function copyDatabase(template: string): Promise<string> {
  const name = `test_${randomBytes(8).toString("hex")}`;
  await onServer(`CREATE DATABASE ${name} TEMPLATE ${template} STRATEGY file_copy`);
  created.push(name);
  return urlOfDatabase(inject("postgresUrl"), name);
}

const onServer = (statement: string) =>
  withClient(inject("postgresUrl"), (server) => server.query(statement));
