import { join } from "node:path";

/** What a data directory holds. */
export function layoutOf(dataDir: string) {
  return {
    cluster: join(dataDir, "postgres"),
    password: join(dataDir, "database-password"),
    masterKey: join(dataDir, "master-key"),
    /** Only while the key is being rotated. */
    nextMasterKey: join(dataDir, "master-key.next"),
    /** Where the last server could be reached. */
    siteUrl: join(dataDir, "site-url"),
    log: join(dataDir, "postgres.log"),
    lock: join(dataDir, "lock"),
    cache: join(dataDir, "cache"),
  };
}
