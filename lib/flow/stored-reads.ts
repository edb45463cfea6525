import type { Context } from "@/lib/context";
import type { Keys } from "@/lib/crypto/keys";
import type { StoredRead } from "@/lib/records/entry";
import { REMEMBERED_FOR, type Read, type Remembrance, WINDOW, WINDOW_SLACK } from "./run-memory";

const LENGTH_BYTES = 4;

/** Sealed: the length of the fingerprints, the fingerprints, and the pseudonyms as JSON. */
export function toStoredRead(keys: Keys, read: Read, remembrance: Remembrance): StoredRead {
  const { opensWindow, overflowed, fingerprints = new Uint8Array(), pseudonyms } = remembrance;
  const hasContents = fingerprints.length > 0 || pseudonyms !== undefined;
  const { sourceId, confidential, at } = read;
  const stored = { sourceId, confidential, opensWindow, overflowed, at };
  if (!hasContents)
    return { expiresAt: at + (overflowed ? REMEMBERED_FOR : WINDOW + WINDOW_SLACK), ...stored };

  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32LE(fingerprints.length);
  const contents = Buffer.concat([length, fingerprints, Buffer.from(JSON.stringify(pseudonyms ?? {}))]);
  return { expiresAt: at + REMEMBERED_FOR, sealed: keys.seal(boundTo(read), contents), ...stored };
}

export function openContents(
  keys: Keys,
  read: Read,
  sealed: Uint8Array,
): Pick<Remembrance, "fingerprints" | "pseudonyms"> {
  const contents = keys.openBytes(boundTo(read), sealed);
  const end = LENGTH_BYTES + contents.readUInt32LE();
  return {
    fingerprints: contents.subarray(LENGTH_BYTES, end),
    pseudonyms: JSON.parse(contents.toString("utf8", end)),
  };
}

export async function eraseOldReads({ db, clock }: Context): Promise<void> {
  await db.flowRead.deleteMany({ where: { expiresAt: { lte: new Date(clock.now()) } } });
}

function boundTo({ traceId }: Read): string {
  return `fingerprints of ${traceId}`;
}
