import { DAY, MINUTE, SECOND } from "@/lib/core/clock";
import { Fingerprint, Kind, type Seed } from "./fingerprints/fingerprint";
import { type Match, search } from "./fingerprints/search";
import { FingerprintTable, type Sighting } from "./fingerprints/table";

export const REMEMBERED_FOR = DAY;
/** How long a confidential read or a finding bears on its run's later calls. */
export const WINDOW = 15 * MINUTE;
/** A read that leaves nothing else to remember also stands for its like during this time. */
export const WINDOW_SLACK = SECOND;
/** What a read counts towards the cap beyond its fingerprints, so that the number of reads is bounded too. */
export const COST_OF_READ = 10;
const COST_OF_PSEUDONYM = 10;

/** A call whose result the run has received. */
export interface Read {
  traceId: string;
  tool: string;
  sourceId: string;
  at: number;
  confidential: boolean;
}

/** What is kept of one result. */
export interface Remembrance {
  /** It may be paraphrased during the next 15 minutes. */
  opensWindow: boolean;
  /** Its fingerprints were past the run's cap, and were not kept. */
  overflowed: boolean;
  fingerprints?: Uint8Array;
  /** The value behind each pseudonym that it held. */
  pseudonyms?: Record<string, string>;
}

export function costOf({ fingerprints, pseudonyms }: Remembrance): number {
  const parts = (fingerprints?.length ?? 0) / 8 + Object.keys(pseudonyms ?? {}).length * COST_OF_PSEUDONYM;
  return parts > 0 ? parts + COST_OF_READ : 0;
}

/** What one run has read. Each answer leaves out what has expired by `now`. */
export class RunMemory {
  /** The latest result with planted instructions that nobody has dismissed. */
  planted: Pick<Read, "traceId" | "tool" | "at"> | undefined;
  readonly #seed: Seed;
  readonly #table = new FingerprintTable<Read>();
  readonly #pseudonyms = new Map<string, { value: string; at: number }>();
  readonly #costs: { at: number; cost: number }[] = [];
  #expiredReads = 0;
  #size = 0;
  #liveSize = 0;
  /** By source. */
  readonly #latestReads = new Map<string, Read>();
  #latestOverflow: Read | undefined;

  constructor(seed: Seed) {
    this.#seed = seed;
  }

  /** Expired fingerprints included, since they still take room. */
  get size(): number {
    return this.#size;
  }

  get hasAlteredText(): boolean {
    return this.#table.hasKind(Kind.altered);
  }

  add(read: Read, remembrance: Remembrance): void {
    const { opensWindow, overflowed, fingerprints, pseudonyms = {} } = remembrance;
    if (opensWindow && read.at >= (this.#latestReads.get(read.sourceId)?.at ?? 0)) {
      this.#latestReads.set(read.sourceId, read);
    }
    if (overflowed && read.at >= (this.#latestOverflow?.at ?? 0)) this.#latestOverflow = read;
    if (fingerprints) this.#table.add(read, fingerprints);
    for (const [pseudonym, value] of Object.entries(pseudonyms)) {
      this.#pseudonyms.set(pseudonym, {
        value,
        at: Math.max(read.at, this.#pseudonyms.get(pseudonym)?.at ?? 0),
      });
    }

    const cost = costOf(remembrance);
    if (cost > 0) this.#costs.push({ at: read.at, cost });
    this.#size += cost;
    this.#liveSize += cost;
  }

  liveSize(now: number): number {
    for (let oldest = this.#costs[this.#expiredReads]; oldest && !isRemembered(oldest, now); ) {
      this.#liveSize -= oldest.cost;
      oldest = this.#costs[++this.#expiredReads];
    }
    return this.#liveSize;
  }

  /** The latest of each source, the newest first. */
  readsWithinWindow(now: number): Read[] {
    const reads = [...this.#latestReads.values()].filter(({ at }) => now - at < WINDOW + WINDOW_SLACK);
    return reads.sort((a, b) => b.at - a.at);
  }

  plantedWithinWindow(now: number): RunMemory["planted"] {
    return this.planted && now - this.planted.at < WINDOW ? this.planted : undefined;
  }

  /** The latest read that should still be remembered, and is not. */
  forgottenRead(now: number): Read | undefined {
    return this.#latestOverflow && isRemembered(this.#latestOverflow, now) ? this.#latestOverflow : undefined;
  }

  valueBehind(pseudonym: string, now: number): string | undefined {
    const known = this.#pseudonyms.get(pseudonym);
    return known && isRemembered(known, now) ? known.value : undefined;
  }

  async matchesIn(text: string, now: number): Promise<Match<Read>[]> {
    if (this.#table.size === 0) return [];
    const matches = await search(this.#table, this.#seed, text);
    return matches.map((match) => ({ ...match, sightings: unexpired(match.sightings, now) }));
  }

  /** Where this very text was seen, if it is a URL or the address of a record's person. */
  sightingsOfExactly(text: string, now: number): Sighting<Read>[] {
    return this.#sightingsOf(new Fingerprint(this.#seed).ofExactly(text), now);
  }

  sightingsOfValue(type: string, value: string, now: number): Sighting<Read>[] {
    const fingerprint = new Fingerprint(this.#seed);
    fingerprint.ofPersonal(type, value);
    return this.#sightingsOf(fingerprint, now);
  }

  #sightingsOf(fingerprint: Fingerprint, now: number): Sighting<Read>[] {
    const handle = this.#table.find(fingerprint);
    return handle === undefined ? [] : unexpired(this.#table.sightings(handle), now);
  }
}

function isRemembered({ at }: { at: number }, now: number): boolean {
  return now - at < REMEMBERED_FOR;
}

function unexpired(sightings: Sighting<Read>[], now: number): Sighting<Read>[] {
  return sightings.filter(({ read }) => isRemembered(read, now));
}
