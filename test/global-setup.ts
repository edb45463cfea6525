import pg from "pg";
import type { TestProject } from "vitest/node";
import { startThrowawayDatabase } from "@/lib/db/embedded/throwaway";
import { migrate } from "@/lib/db/migrate";

declare module "vitest" {
  interface ProvidedContext {
    postgresUrl: string;
  }
}

/** Migrated once, then copied for each test that asks for a database. */
export const TEMPLATE = "template1";

export function urlOfDatabase(serverUrl: string, name: string): string {
  const url = new URL(serverUrl);
  url.pathname = name;
  return url.href;
}

/** It would visit every test's database, and hold up dropping them. */
async function stopAutovacuum(url: string) {
  const client = new pg.Client(url);
  await client.connect();
  await client.query("ALTER SYSTEM SET autovacuum = off");
  await client.query("SELECT pg_reload_conf()");
  await client.end();
}

export default async function startPostgres(project: TestProject) {
  const server = await startThrowawayDatabase();
  await migrate(urlOfDatabase(server.url, TEMPLATE));
  await stopAutovacuum(server.url);
  project.provide("postgresUrl", server.url);
  return server.stop;
}
