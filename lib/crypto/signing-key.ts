import { createPrivateKey, type KeyObject } from "node:crypto";

/** What precedes the 32 bytes of an Ed25519 key in PKCS #8 (RFC 8410). */
const ED25519_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

/** The same seed always gives the same key. */
export function toSigningKey(seed: KeyObject): KeyObject {
  return createPrivateKey({
    key: Buffer.concat([ED25519_PREFIX, seed.export()]),
    format: "der",
    type: "pkcs8",
  });
}
