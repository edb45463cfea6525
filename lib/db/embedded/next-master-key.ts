import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { opensDatabase } from "../installation";
import { layoutOf } from "./layout";
import { createSecretFile, readSecretFile, renameDurably } from "./secret-file";

/**
 * Ends a rotation, however far it came. The new key is on the disk before the database is told of it, so one of the
 * two files always opens it. Returns where the old key is kept, if the new one has taken its place.
 */
export async function settleMasterKey(dataDir: string, databaseUrl: string): Promise<string | undefined> {
  const { masterKey, nextMasterKey } = layoutOf(dataDir);
  if (!existsSync(nextMasterKey)) return undefined;
  if (!(await opensDatabase(databaseUrl, await readSecretFile(nextMasterKey)))) {
    await rm(nextMasterKey);
    return undefined;
  }
  // Earlier backups open only with the old key.
  const former = `${masterKey}.until-${new Date().toISOString().replace(/[-:.]/g, "")}`;
  await createSecretFile(former, await readSecretFile(masterKey));
  await renameDurably(nextMasterKey, masterKey);
  return former;
}
