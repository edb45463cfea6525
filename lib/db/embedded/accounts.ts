import { lchown, readdir, stat } from "node:fs/promises";
import { join } from "node:path";

/** PostgreSQL refuses to run as root, so root runs it under one of these ids, as user and as group. */
export const ACCOUNTS = {
  /** `nobody`, because initdb insists on a user with a name. */
  initdb: 65534,
  /** An id that systems leave unassigned, so that no other daemon shares it. */
  server: 65531,
};

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

/**
 * How to spawn a PostgreSQL program on a cluster. Root's child enters the folder before it gives up its
 * rights and from then on reaches it through /proc, so the folders above can stay closed to it.
 */
export function spawnOptions(cluster: string, account: number) {
  const env = { PATH: process.env.PATH, LC_ALL: "C", PGDATA: isRoot() ? "/proc/self/cwd" : cluster };
  return {
    cwd: cluster,
    env: env as Partial<NodeJS.ProcessEnv> as NodeJS.ProcessEnv,
    // Ctrl-C reaches Gatehouse alone, which stops its database last.
    detached: true,
    ...(isRoot() && { uid: account, gid: account }),
  };
}

/** As root, gives a cluster to an account. The top folder goes last, so an interrupted run is repeated. */
export async function handOver(cluster: string, account: number): Promise<void> {
  if (isRoot() && (await stat(cluster)).uid !== account) await chownTree(cluster, account);
}

async function chownTree(folder: string, account: number): Promise<void> {
  const entries = await readdir(folder, { withFileTypes: true });
  await Promise.all(
    entries.map((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? chownTree(path, account) : lchown(path, account, account);
    }),
  );
  await lchown(folder, account, account);
}
