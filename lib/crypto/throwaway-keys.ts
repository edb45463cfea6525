import { randomUUID } from "node:crypto";
import { Keys } from "./keys";

/** For work in memory that needs keys, and keeps nothing that they seal or digest. */
export function throwawayKeys(): Keys {
  const masterKey = randomUUID();
  return Keys.unseal(masterKey, Keys.createSealedRoot(masterKey));
}
