import type pg from "pg";
import { setupFailed } from "@/lib/core/errors";
import { Keys } from "@/lib/crypto/keys";
import { type Database, hasTable, withClient } from "./client";

/** Creates the root key on first use. Processes that start together agree on one. */
export async function loadKeys(db: Database, masterKey: string): Promise<Keys> {
  await db.installation.createMany({
    data: [{ sealedRootKey: Keys.createSealedRoot(masterKey) }],
    skipDuplicates: true,
  });
  const { sealedRootKey } = await db.installation.findFirstOrThrow();
  return Keys.unseal(masterKey, sealedRootKey);
}

/** Undefined where no Gatehouse has been set up. */
export async function readSealedRoots(client: pg.Client): Promise<Uint8Array | undefined> {
  if (!(await hasTable(client, "installation"))) return undefined;
  return (await client.query("SELECT sealed_root_key FROM installation")).rows[0]?.sealed_root_key;
}

/** For a command whose success on a mistyped DATABASE_URL would mislead. */
export async function requireSealedRoots(client: pg.Client): Promise<Uint8Array> {
  const sealedRoots = await readSealedRoots(client);
  if (!sealedRoots) throw setupFailed("This database holds no installation of Gatehouse.");
  return sealedRoots;
}

export async function opensDatabase(url: string, masterKey: string): Promise<boolean> {
  const sealedRoots = await withClient(url, readSealedRoots);
  return sealedRoots !== undefined && Keys.tryUnseal(masterKey, sealedRoots) !== undefined;
}

/** For before a migration, which would otherwise lock the running version out for a start that cannot succeed. */
export async function refuseWrongKey(url: string, masterKey: string): Promise<void> {
  const sealedRoots = await withClient(url, readSealedRoots);
  if (sealedRoots) Keys.unseal(masterKey, sealedRoots);
}
