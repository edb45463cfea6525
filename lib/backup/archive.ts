import { type KeyObject, randomBytes } from "node:crypto";
import type { FileHandle } from "node:fs/promises";
import { promisify } from "node:util";
import { deflateRaw, inflateRaw } from "node:zlib";
import { setupFailed } from "@/lib/core/errors";
import { decrypt, encrypt } from "@/lib/crypto/cipher";
import { deriveKey } from "@/lib/crypto/keys";

// A backup is this line, a salt, and sections. A section is frames of compressed bytes, and then an empty frame.
// Each frame is encrypted under a key of this one file and bound to its position, so none can be changed, moved,
// dropped or borrowed.
const MAGIC = Buffer.from("gatehouse-backup/1\n");
const SALT_BYTES = 16;
const LENGTH_BYTES = 4;
const FRAME_BYTES = 1024 * 1024;
const LARGEST_SEALED_FRAME = 2 * FRAME_BYTES;

const [deflate, inflate] = [promisify(deflateRaw), promisify(inflateRaw)];

function keyOf(masterKey: string, salt: Buffer): KeyObject {
  return deriveKey(masterKey, `backup ${salt.toString("hex")}`);
}

export class ArchiveWriter {
  readonly #file: FileHandle;
  readonly #salt = randomBytes(SALT_BYTES);
  readonly #key: KeyObject;
  #frames = 0;

  constructor(file: FileHandle, masterKey: string) {
    this.#file = file;
    this.#key = keyOf(masterKey, this.#salt);
  }

  async writeSection(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): Promise<void> {
    const frame = Buffer.allocUnsafe(FRAME_BYTES);
    let filled = 0;
    for await (const chunk of chunks) {
      for (let taken = 0; taken < chunk.length; ) {
        const copied = chunk.copy(frame, filled, taken);
        taken += copied;
        filled = (filled + copied) % FRAME_BYTES;
        if (filled === 0) await this.#writeFrame(frame);
      }
    }
    if (filled > 0) await this.#writeFrame(frame.subarray(0, filled));
    await this.#writeFrame(Buffer.alloc(0));
  }

  async #writeFrame(bytes: Buffer): Promise<void> {
    if (this.#frames === 0) await this.#file.appendFile(Buffer.concat([MAGIC, this.#salt]));
    const sealed = encrypt(this.#key, `frame ${this.#frames++}`, await deflate(bytes, { level: 1 }));
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32BE(sealed.length);
    await this.#file.appendFile(Buffer.concat([length, sealed]));
  }
}

export class ArchiveReader {
  readonly #file: FileHandle;
  readonly #key: KeyObject;
  #position = MAGIC.length + SALT_BYTES;
  #frames = 0;

  private constructor(file: FileHandle, key: KeyObject) {
    this.#file = file;
    this.#key = key;
  }

  static async open(file: FileHandle, masterKey: string): Promise<ArchiveReader> {
    const start = await readAt(file, 0, MAGIC.length + SALT_BYTES);
    if (!start.subarray(0, MAGIC.length).equals(MAGIC))
      throw setupFailed(
        "This file does not begin as a backup does. Copy backups as binary, and unpack them first.",
      );
    return new ArchiveReader(file, keyOf(masterKey, start.subarray(MAGIC.length)));
  }

  /** Yields only bytes that are proven to be as they were written. */
  async *readSection(): AsyncGenerator<Buffer> {
    for (let bytes = await this.#readFrame(); bytes.length > 0; bytes = await this.#readFrame()) yield bytes;
  }

  async expectEnd(): Promise<void> {
    const rest = await readAt(this.#file, this.#position, 1);
    if (rest.length > 0) throw setupFailed("The backup was altered: something follows its end.");
  }

  async #readFrame(): Promise<Buffer> {
    const start = this.#position;
    const length = (await this.#take(LENGTH_BYTES)).readUInt32BE();
    const isPlausible = length <= LARGEST_SEALED_FRAME;
    const packed = isPlausible && decrypt(this.#key, `frame ${this.#frames}`, await this.#take(length));
    if (!packed) {
      throw setupFailed(
        isPlausible && this.#frames === 0
          ? "The backup was made under another master key, or its start is damaged. Set GATEHOUSE_SECRET to the key of that time."
          : `The backup was altered or damaged after byte ${start}.`,
      );
    }
    this.#frames++;
    return inflate(packed);
  }

  async #take(length: number): Promise<Buffer> {
    const bytes = await readAt(this.#file, this.#position, length);
    this.#position += bytes.length;
    if (bytes.length < length)
      throw setupFailed(`The backup is cut short: it ends at byte ${this.#position}.`);
    return bytes;
  }
}

async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}
