import { createCipheriv, createDecipheriv, type KeyObject, randomUUID } from "node:crypto";

const ALGORITHM = "aes-256-gcm";
const FORMAT = 1;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const HEADER_BYTES = 1 + NONCE_BYTES + TAG_BYTES;

export type Sealed = Uint8Array<ArrayBuffer>;

/** Layout: format byte, nonce, tag, ciphertext. It opens only under the same key and `boundTo`. */
export function encrypt(key: KeyObject, boundTo: string, text: string | Uint8Array): Sealed {
  const nonce = newNonce();
  const cipher = createCipheriv(ALGORITHM, key, nonce).setAAD(Buffer.from(boundTo));
  const body = [cipher.update(text), cipher.final()];
  return Buffer.concat([Buffer.of(FORMAT), nonce, cipher.getAuthTag(), ...body]);
}

/** The wholly random parts of a UUID, which Node.js draws from a pool: asking OpenSSL each time is slow. */
function newNonce(): Buffer {
  const uuid = randomUUID();
  return Buffer.from(uuid.slice(0, 8) + uuid.slice(9, 13) + uuid.slice(24), "hex");
}

/** Returns undefined if the bytes were altered, or were sealed under another key or for something else. */
export function decrypt(key: KeyObject, boundTo: string, sealed: Uint8Array): Buffer | undefined {
  if (sealed.length < HEADER_BYTES || sealed[0] !== FORMAT) return undefined;

  const decipher = createDecipheriv(ALGORITHM, key, sealed.subarray(1, 1 + NONCE_BYTES))
    .setAAD(Buffer.from(boundTo))
    .setAuthTag(sealed.subarray(1 + NONCE_BYTES, HEADER_BYTES));
  try {
    return Buffer.concat([decipher.update(sealed.subarray(HEADER_BYTES)), decipher.final()]);
  } catch {
    return undefined;
  }
}
