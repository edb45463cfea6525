import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type pg from "pg";
import { setupFailed } from "@/lib/core/errors";
import { packageRoot } from "@/lib/core/package-root";
import { hasTable, withClient } from "./client";

export const MIGRATIONS_TABLE = "migrations";

export function migrationsFolder(): string {
  return join(packageRoot(), "prisma", "migrations");
}

/** Applies what is missing, or the first `count` of that, all or nothing. Processes that start together take turns. */
export async function migrate(databaseUrl: string, count?: number): Promise<void> {
  const known = await knownMigrations();
  const applied = await withClient(databaseUrl, appliedMigrations);
  if (known.some((name) => !applied.includes(name))) await applyMissing(databaseUrl, count);
  await refuseNewerDatabase(databaseUrl, known);
}

async function applyMissing(databaseUrl: string, count?: number): Promise<void> {
  // It is slow to load, and most starts have nothing to apply.
  const { runner } = await import("node-pg-migrate");
  const quiet = () => {};
  await runner({
    databaseUrl,
    dir: migrationsFolder(),
    direction: "up",
    count,
    migrationsTable: MIGRATIONS_TABLE,
    singleTransaction: true,
    advisoryLockMode: "wait",
    logger: { info: quiet, warn: quiet, error: quiet },
  }).catch((error: Error) => {
    throw setupFailed(`The database could not be migrated: ${error.message.split("\n")[0]}`);
  });
}

/** An older Gatehouse would not enforce what a newer one has stored. */
async function refuseNewerDatabase(databaseUrl: string, known: string[]): Promise<void> {
  const unknown = (await withClient(databaseUrl, appliedMigrations)).find((name) => !known.includes(name));
  if (unknown)
    throw setupFailed(`A newer Gatehouse has migrated this database (${unknown}). Run that version.`);
}

export async function knownMigrations(): Promise<string[]> {
  return (await readdir(migrationsFolder())).map((file) => file.replace(/\.sql$/, "")).sort();
}

export async function appliedMigrations(client: pg.Client): Promise<string[]> {
  if (!(await hasTable(client, MIGRATIONS_TABLE))) return [];
  const { rows } = await client.query<{ name: string }>(`SELECT name FROM ${MIGRATIONS_TABLE} ORDER BY id`);
  return rows.map(({ name }) => name);
}
