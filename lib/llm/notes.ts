import type { Context } from "@/lib/context";
import { REMEMBERED_FOR } from "@/lib/flow/run-memory";

const READ = "SELECT key, sealed FROM conversation_notes WHERE key = ANY ($1) AND expires_at > $2";
const WRITE = `
  INSERT INTO conversation_notes (key, sealed, expires_at) SELECT *, $3::timestamptz FROM unnest($1::text[], $2::bytea[])
  ON CONFLICT (key) DO UPDATE SET sealed = excluded.sealed, expires_at = excluded.expires_at`;

const boundTo = (key: string) => `conversation note ${key}`;

/** A subject holds ids that a provider chose, so only its digest is stored. */
const keyOf = ({ keys }: Context, subject: string) => keys.digest("payload", `note ${subject}`);

/** What a later turn needs to know, in whichever process it arrives. By default it is kept as long as a run's flow state. */
export async function writeNotes(
  context: Context,
  notes: Map<string, object>,
  keptFor = REMEMBERED_FOR,
): Promise<void> {
  const { gatePool, keys, clock } = context;
  const rowKeys = [...notes.keys()].map((subject) => keyOf(context, subject));
  const sealed = [...notes.values()].map((note, index) =>
    keys.seal(boundTo(rowKeys[index] as string), JSON.stringify(note)),
  );
  const values = [rowKeys, sealed, new Date(clock.now() + keptFor)];
  await gatePool.query({ name: "write notes", text: WRITE, values });
}

/** In the order of their subjects. */
export async function readNotes<Note>(context: Context, subjects: string[]): Promise<(Note | undefined)[]> {
  const { gatePool, keys, clock } = context;
  const rowKeys = subjects.map((subject) => keyOf(context, subject));
  const values = [rowKeys, new Date(clock.now())];
  const { rows } = await gatePool.query<{ key: string; sealed: Buffer }>({
    name: "read notes",
    text: READ,
    values,
  });
  const notes = new Map(rows.map(({ key, sealed }) => [key, JSON.parse(keys.open(boundTo(key), sealed))]));
  return rowKeys.map((key) => notes.get(key));
}

export async function eraseOldNotes({ db, clock }: Context): Promise<void> {
  await db.conversationNote.deleteMany({ where: { expiresAt: { lte: new Date(clock.now()) } } });
}
