import { type Fingerprint, type Kind, readTag, WORDS_PER_FINGERPRINT } from "./fingerprint";

/** One place where a fingerprint was taken. */
export interface Sighting<Read> {
  read: Read;
  kind: Kind;
  record: number;
}

/** An entry is its two stored words, its read, and the entry before it in its bucket. */
const [HIGH, TAG, READ, NEXT, ENTRY_WORDS] = [0, 1, 2, 3, 4];
const NONE = -1;

/** A hash table in typed arrays, so that millions of fingerprints take 20 bytes each and no garbage collection. */
export class FingerprintTable<Read> {
  size = 0;
  readonly #reads: Read[] = [];
  /** A bit for each kind. */
  #kinds = 0;
  #entries = new Int32Array(64 * ENTRY_WORDS);
  #buckets = new Int32Array(64).fill(NONE);

  add(read: Read, stored: Uint8Array): void {
    const words = new Int32Array(Uint8Array.from(stored).buffer);
    const readNumber = this.#reads.push(read) - 1;
    this.#makeRoom(this.size + words.length / WORDS_PER_FINGERPRINT);
    for (let position = 0; position < words.length; position += WORDS_PER_FINGERPRINT) {
      const entry = this.size++ * ENTRY_WORDS;
      this.#entries[entry + HIGH] = words[position] as number;
      this.#entries[entry + TAG] = words[position + 1] as number;
      this.#entries[entry + READ] = readNumber;
      this.#kinds |= 1 << this.kindOf(entry);
      this.#link(entry);
    }
  }

  hasKind(kind: Kind): boolean {
    return (this.#kinds & (1 << kind)) !== 0;
  }

  /** A handle that is the same for equal fingerprints until more are added. Undefined if it was never taken. */
  find({ high, low }: Fingerprint): number | undefined {
    const entry = this.#firstFrom(this.#buckets[high & (this.#buckets.length - 1)] as number, high, low);
    return entry === NONE ? undefined : entry;
  }

  kindOf(handle: number): Kind {
    return readTag(this.#entries[handle + TAG] as number).kind;
  }

  /** The latest first. */
  sightings(handle: number): Sighting<Read>[] {
    const entries = this.#entries;
    const [high, low] = [entries[handle + HIGH] as number, (entries[handle + TAG] as number) >>> 16];
    const found: Sighting<Read>[] = [];
    for (
      let entry = handle;
      entry !== NONE;
      entry = this.#firstFrom(entries[entry + NEXT] as number, high, low)
    ) {
      const read = this.#reads[entries[entry + READ] as number] as Read;
      found.push({ read, ...readTag(entries[entry + TAG] as number) });
    }
    return found;
  }

  #firstFrom(start: number, high: number, low: number): number {
    const entries = this.#entries;
    let entry = start;
    while (
      entry !== NONE &&
      (entries[entry + HIGH] !== high || (entries[entry + TAG] as number) >>> 16 !== low)
    ) {
      entry = entries[entry + NEXT] as number;
    }
    return entry;
  }

  #link(entry: number): void {
    const bucket = (this.#entries[entry + HIGH] as number) & (this.#buckets.length - 1);
    this.#entries[entry + NEXT] = this.#buckets[bucket] as number;
    this.#buckets[bucket] = entry;
  }

  #makeRoom(size: number): void {
    if (size <= this.#buckets.length) return;
    const capacity = 2 ** Math.ceil(Math.log2(size));
    const entries = new Int32Array(capacity * ENTRY_WORDS);
    entries.set(this.#entries);
    this.#entries = entries;
    this.#buckets = new Int32Array(capacity).fill(NONE);
    for (let position = 0; position < this.size; position++) this.#link(position * ENTRY_WORDS);
  }
}
