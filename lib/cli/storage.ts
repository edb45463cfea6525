import { setupFailed } from "@/lib/core/errors";
import { claimDataDirectory, holdsDatabase, loadMasterKey } from "@/lib/db/embedded/data-directory";
import { layoutOf } from "@/lib/db/embedded/layout";
import type { LockOptions } from "@/lib/db/embedded/lock";
import { settleMasterKey } from "@/lib/db/embedded/next-master-key";
import { locateEmbeddedDatabase, startEmbeddedDatabase } from "@/lib/db/embedded/start";
import { refuseWrongKey } from "@/lib/db/installation";
import { migrate } from "@/lib/db/migrate";
import { checkReachable } from "@/lib/db/reach";
import type { Environment } from "./environment";
import type { Lifetime } from "./lifetime";

/** A database, and the master key to what it holds. */
export interface Storage {
  databaseUrl: string;
  secret: string;
}

export interface Invocation {
  environment: Environment;
  lifetime: Lifetime;
}

interface Options extends LockOptions {
  /** No migration is applied. */
  asItIs?: boolean;
}

/** For a server, which must be the only one on its data directory. */
export async function openStorage(
  dataDir: string,
  invocation: Invocation,
  options?: Options,
): Promise<Storage> {
  const storage = await tryOpenStorage(dataDir, invocation, options);
  if (storage) return storage;
  throw setupFailed(
    `Another Gatehouse is already running on ${dataDir}. Stop it, or choose another --data-dir.`,
  );
}

/** For a command that works on an existing installation, whether or not its server is running. */
export async function visitStorage(
  dataDir: string,
  invocation: Invocation,
  options?: Options,
): Promise<Storage> {
  const { environment, lifetime } = invocation;
  refuseIfAbsent(dataDir, environment);
  const storage = await tryOpenStorage(dataDir, invocation, { ...options, isVisitor: true });
  if (storage) return storage;

  const { url, close } = await locateEmbeddedDatabase(dataDir);
  lifetime.defer(close);
  await checkReachable(url, "the running Gatehouse's database");
  return { databaseUrl: url, secret: environment.secret ?? (await loadMasterKey(dataDir)) };
}

export function refuseIfAbsent(dataDir: string, { external }: Environment): void {
  if (external || holdsDatabase(dataDir)) return;
  throw setupFailed(`Found no database in ${dataDir}. Give the server's --data-dir, or its DATABASE_URL.`);
}

/** Undefined if another process has the data directory. */
export async function tryOpenStorage(
  dataDir: string,
  invocation: Invocation,
  { asItIs, isVisitor }: Options = {},
): Promise<Storage | undefined> {
  const { external } = invocation.environment;
  if (external) await checkReachable(external.databaseUrl, "DATABASE_URL");
  const storage = external ?? (await tryStartEmbedded(dataDir, invocation, { isVisitor }));
  if (storage && !asItIs) await upgrade(storage);
  return storage;
}

export async function upgrade({ databaseUrl, secret }: Storage): Promise<void> {
  await refuseWrongKey(databaseUrl, secret);
  await migrate(databaseUrl);
}

async function tryStartEmbedded(
  dataDir: string,
  { environment, lifetime }: Invocation,
  options: LockOptions,
) {
  const lock = await claimDataDirectory(dataDir, options);
  if (!lock) return undefined;
  lifetime.defer(lock.release);

  const secret = environment.secret ?? (await loadMasterKey(dataDir));
  if (!holdsDatabase(dataDir)) environment.log.info(`Creating a database in ${dataDir}`);
  const database = await startEmbeddedDatabase(dataDir);
  lifetime.defer(database.stop);
  database.ended.then(() => {
    const { log } = layoutOf(dataDir);
    lifetime.end(setupFailed(`The embedded database stopped unexpectedly. See ${log}, then start again.`));
  });
  const wasRotated = await settleMasterKey(dataDir, database.url);
  return { databaseUrl: database.url, secret: wasRotated ? await loadMasterKey(dataDir) : secret };
}
