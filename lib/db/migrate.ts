import { join } from "node:path";
import { runner } from "node-pg-migrate";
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
  });
}
