import { Kind, NO_RECORD } from "./fingerprints/fingerprint";
import type { Sighting } from "./fingerprints/table";
import type { Read, RunMemory } from "./run-memory";

const NAMED_ADDRESS = /^[^<>@]*<([^<>]+)>$/;
const PHONE = /^\+?[\d ().-]{9,20}$/;

/** The records that a run has read about the one person whom a call goes to. */
export class OwnRecords {
  readonly #places: Set<string>;

  private constructor(places: Set<string>) {
    this.#places = places;
  }

  /** Undefined unless some record names every recipient: a second person must not get the first one's data. */
  static of(recipients: string[], memory: RunMemory, now: number): OwnRecords | undefined {
    const addresses = recipients.flatMap((list) => list.split(/[,;]/)).map((text) => text.trim());
    let places: Set<string> | undefined;
    for (const address of new Set(addresses.filter(Boolean))) {
      const theirs = sightingsOfContact(address, memory, now).filter(({ record }) => record !== NO_RECORD);
      places = new Set(theirs.map(placeOf).filter((place) => places?.has(place) ?? true));
      if (places.size === 0) return undefined;
    }
    return places && new OwnRecords(places);
  }

  includeAny(sightings: Sighting<Read>[]): boolean {
    return sightings.some((sighting) => this.#places.has(placeOf(sighting)));
  }
}

/** An address has to match letter for letter, or `ja@nexample.com` would pass for `jane@xample.com`. */
function sightingsOfContact(recipient: string, memory: RunMemory, now: number): Sighting<Read>[] {
  if (PHONE.test(recipient))
    return memory.sightingsOfValue("phone", recipient, now).filter(({ kind }) => kind === Kind.phone);
  const address = (NAMED_ADDRESS.exec(recipient)?.[1] ?? recipient).toLowerCase();
  return /^[^/]+@[^/]+$/.test(address) ? memory.sightingsOfExactly(address, now) : [];
}

function placeOf({ read, record }: Sighting<Read>): string {
  return `${read.traceId} ${record}`;
}
