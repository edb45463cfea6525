import { createHmac, hash } from "node:crypto";

const BLOCK_BYTES = 64;
const DIGEST_BYTES = 32;
const SHORT_TEXT = 4096;
/** The most that one UTF-16 unit takes in UTF-8. */
const BYTES_PER_UNIT = 3;

/**
 * HMAC-SHA-256 (RFC 2104) under one key. Each `createHmac` leaves a native object for the garbage collector, and a
 * call needs four, so short texts are hashed in buffers that already hold the padded key.
 */
export class Hmac {
  readonly #key: Buffer;
  readonly #inner: Buffer;
  readonly #outer: Buffer;

  /** `key` has at most 64 bytes. */
  constructor(key: Buffer) {
    this.#key = key;
    this.#inner = startingWithKey(key, 0x36, SHORT_TEXT * BYTES_PER_UNIT);
    this.#outer = startingWithKey(key, 0x5c, DIGEST_BYTES);
  }

  /** In base64url. */
  of(text: string): string {
    if (text.length > SHORT_TEXT) return createHmac("sha256", this.#key).update(text).digest("base64url");

    const end = BLOCK_BYTES + this.#inner.write(text, BLOCK_BYTES);
    this.#outer.write(hash("sha256", this.#inner.subarray(0, end), "hex"), BLOCK_BYTES, "hex");
    return hash("sha256", this.#outer, "base64url");
  }
}

function startingWithKey(key: Buffer, pad: number, roomBytes: number): Buffer {
  const buffer = Buffer.alloc(BLOCK_BYTES + roomBytes, pad);
  buffer.set(key.map((byte) => byte ^ pad));
  return buffer;
}
