import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { runner } from "node-pg-migrate";
import pg from "pg";
import { setupFailed } from "@/lib/core/errors";
import { packageRoot } from "@/lib/core/package-root";

export const MIGRATIONS_TABLE = "migrations";

export function migrationsFolder(): string {
  return join(packageRoot(), "prisma", "migrations");
}

/** Applies what is missing, all or nothing. Processes that start together take turns. */
export async function migrate(databaseUrl: string): Promise<void> {
  const quiet = () => {};
  await runner({
    databaseUrl,
    dir: migrationsFolder(),
    direction: "up",
    migrationsTable: MIGRATIONS_TABLE,
    singleTransaction: true,
    advisoryLockMode: "wait",
    logger: { info: quiet, warn: quiet, error: quiet },
  }).catch((error: Error) => {
    throw setupFailed(`The database could not be migrated: ${error.message.split("\n")[0]}`);
  });
  await refuseNewerDatabase(databaseUrl);
}

/** An older Gatehouse would not enforce what a newer one has stored. */
async function refuseNewerDatabase(databaseUrl: string): Promise<void> {
  const known = await readdir(migrationsFolder());
  const client = new pg.Client(databaseUrl);
  await client.connect();
  const applied = await client
    .query<{ name: string }>(`SELECT name FROM ${MIGRATIONS_TABLE}`)
    .finally(() => client.end());
  const unknown = applied.rows.find(({ name }) => !known.includes(`${name}.sql`));
  if (unknown) {
    throw setupFailed(`A newer Gatehouse has migrated this database (${unknown.name}). Run that version.`);
  }
}
