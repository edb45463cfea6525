import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { packageRoot } from "@/lib/core/package-root";
import { startThrowawayDatabase } from "@/lib/db/embedded/throwaway";
import { readFunctionCatalog } from "./function-catalog";

const FILE = "lib/facts/sql/postgres/catalog.json";

const server = await startThrowawayDatabase();
try {
  const catalog = await readFunctionCatalog(server.url);
  await writeFile(join(packageRoot(), FILE), `${JSON.stringify(catalog, null, 2)}\n`);
  console.log(`Wrote ${FILE}`);
} finally {
  await server.stop();
}
