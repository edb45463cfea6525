import { existsSync } from "node:fs";
import { join } from "node:path";
import { ACCOUNTS, handOver } from "./accounts";
import { installBinaries, withShellSafePath } from "./binaries";
import { createCluster, DATABASE_USER } from "./cluster";
import { layoutOf } from "./layout";
import { clearLeftovers } from "./leftovers";
import { type Postmaster, startPostmaster } from "./postmaster";
import { createSecretFile, readSecretFile } from "./secret-file";
import { openSocketFolder } from "./sockets";

const SOCKET_NAME = ".s.PGSQL.5432";

export interface EmbeddedDatabase extends Postmaster {
  url: string;
}

/**
 * Starts the PostgreSQL of a data directory, and creates it on first use. The caller holds the directory's
 * lock. Only data that will be thrown away is not `durable`.
 */
export async function startEmbeddedDatabase(
  dataDir: string,
  { durable = true } = {},
): Promise<EmbeddedDatabase> {
  const { cluster, password, log } = layoutOf(dataDir);
  const binaries = await installBinaries(dataDir);
  if (!existsSync(cluster)) {
    const settings = { cluster, durable, password: await createSecretFile(password) };
    await withShellSafePath(binaries, (safe) => createCluster({ ...settings, binaries: safe }));
  }

  const address = await locateEmbeddedDatabase(dataDir);
  await clearLeftovers(cluster, address.socketPath);
  await handOver(cluster, ACCOUNTS.server);
  const postmaster = await startPostmaster({ cluster, binaries, durable, logFile: log });
  return { url: address.url, ended: postmaster.ended, stop: () => postmaster.stop().finally(address.close) };
}

/** Where a data directory's PostgreSQL listens, whoever started it. Good until `close`. */
export async function locateEmbeddedDatabase(dataDir: string) {
  const layout = layoutOf(dataDir);
  const password = await readSecretFile(layout.password);
  const { path, close } = openSocketFolder(layout.cluster);
  return {
    url: `postgresql://${DATABASE_USER}:${password}@localhost:5432/postgres?host=${encodeURIComponent(path)}`,
    socketPath: join(path, SOCKET_NAME),
    close,
  };
}
