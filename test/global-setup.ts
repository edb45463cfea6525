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

export default async function startPostgres(project: TestProject) {
  const server = await startThrowawayDatabase();
  await migrate(urlOfDatabase(server.url, TEMPLATE));
  project.provide("postgresUrl", server.url);
  return server.stop;
}
