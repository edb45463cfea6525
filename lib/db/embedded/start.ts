import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { ACCOUNTS, handOver } from "./accounts";
import { installBinaries } from "./binaries";
import { createCluster, DATABASE_USER } from "./cluster";
import { clearLeftovers } from "./leftovers";
import { lockDataDirectory } from "./lock";
import { startPostmaster } from "./postmaster";
import { createSecretFile, readSecretFile } from "./secret-file";
import { openSocketFolder } from "./sockets";

export interface EmbeddedDatabase {
  url: string;
  /** Settles when PostgreSQL has ended, for whatever reason. */
  ended: Promise<void>;
  stop(): Promise<void>;
}

/** Starts the PostgreSQL of a data directory, creating it on first use. Only throwaway data is not `durable`. */
export async function startEmbeddedDatabase(
  dataDir: string,
  { durable = true } = {},
): Promise<EmbeddedDatabase> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const lock = await lockDataDirectory(dataDir);
  if (!lock) throw new Error(`Another Gatehouse is already using ${dataDir}.`);
  const cluster = join(dataDir, "postgres");
  const passwordFile = join(dataDir, "database-password");
  const binaries = await installBinaries(dataDir);
  if (!existsSync(cluster)) {
    await createCluster({ cluster, binaries, durable, password: await createSecretFile(passwordFile) });
  }
  const sockets = openSocketFolder(cluster);
  await clearLeftovers(cluster, join(sockets.path, ".s.PGSQL.5432"));
  await handOver(cluster, ACCOUNTS.server);
  const password = await readSecretFile(passwordFile);
  const postmaster = await startPostmaster({
    cluster,
    binaries,
    durable,
    logFile: join(dataDir, "postgres.log"),
  });
  return {
    url: `postgresql://${DATABASE_USER}:${password}@localhost:5432/postgres?host=${encodeURIComponent(sockets.path)}`,
    ended: postmaster.ended,
    async stop() {
      await postmaster.stop();
      sockets.close();
      await lock.release();
    },
  };
}
