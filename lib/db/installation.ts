import { Keys } from "@/lib/crypto/keys";
import type { Database } from "./client";

/** Creates the root key on first use. Processes that start together agree on one. */
export async function loadKeys(db: Database, masterKey: string): Promise<Keys> {
  await db.installation.createMany({
    data: [{ sealedRootKey: Keys.createSealedRoot(masterKey) }],
    skipDuplicates: true,
  });
  const { sealedRootKey } = await db.installation.findFirstOrThrow();
  return Keys.unseal(masterKey, sealedRootKey);
}
