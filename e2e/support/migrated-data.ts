import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { loadMasterKey } from "@/lib/db/embedded/data-directory";
import { startEmbeddedDatabase } from "@/lib/db/embedded/start";
import { migrate } from "@/lib/db/migrate";

let template: Promise<string> | undefined;

/** Makes `dataDir` a data directory with empty tables. Each worker creates one, and copies it from then on. */
export async function copyMigratedData(dataDir: string): Promise<void> {
  template ??= createTemplate();
  // Unlike Node's own, this copy keeps the owner of the database's files.
  await promisify(execFile)("cp", ["-Rp", await template, dataDir]);
}

async function createTemplate(): Promise<string> {
  const dataDir = await mkdtemp(join(tmpdir(), "gatehouse-e2e-template-"));
  process.on("exit", () => rmSync(dataDir, { recursive: true, force: true }));
  await loadMasterKey(dataDir);
  const database = await startEmbeddedDatabase(dataDir, { durable: false });
  await migrate(database.url).finally(database.stop);
  return dataDir;
}
