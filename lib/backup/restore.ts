import { open } from "node:fs/promises";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import pg from "pg";
import { from as copyFrom } from "pg-copy-streams";
import { setupFailed } from "@/lib/core/errors";
import { readSealedRoots } from "@/lib/db/installation";
import { appliedMigrations, knownMigrations, migrate } from "@/lib/db/migrate";
import { ArchiveReader } from "./archive";
import type { Job } from "./backup";
import {
  copyTarget,
  countingRows,
  describeDatabase,
  type Manifest,
  type Table,
  withConnection,
} from "./contents";
import { type Disarmed, disarm } from "./disarm";

const FOREIGN_KEYS = `
  SELECT conrelid::regclass::text AS "table", quote_ident(conname) AS name, pg_get_constraintdef(oid) AS definition
  FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY ($1::regclass[])`;

export interface Restored extends Disarmed {
  /** Tables that shared the backed-up schema, but are not Gatehouse's. */
  leftOut: string[];
}

/** Reads a whole backup, with no database. Fails, with the cause, unless this Gatehouse could restore it. */
export function checkBackup(job: Pick<Job, "file" | "secret" | "onRows">): Promise<Manifest> {
  return withArchive(job, async (archive, manifest) => {
    for (const _table of manifest.tables) await drain(countingRows(archive.readSection(), job.onRows));
    await archive.expectEnd();
    return manifest;
  });
}

/** Into a database with no installation. The rows arrive, and are disarmed, in one transaction. */
export async function restore(job: Job): Promise<Restored> {
  const { databaseUrl } = job;
  const restored = await withArchive(job, (archive, manifest) =>
    withConnection(databaseUrl, async (client) => {
      await refuseIfInUse(client);
      const missing = manifest.migrations.length - (await appliedMigrations(client)).length;
      if (missing < 0)
        throw setupFailed("This database has newer tables than the backup. Restore into an empty one.");
      await migrate(databaseUrl, missing);

      await client.query("BEGIN; LOCK TABLE installation");
      await refuseIfInUse(client);
      const leftOut = await load(client, archive, manifest, job);
      const disarmed = await disarm(client, manifest, job);
      await client.query("COMMIT");
      return { ...disarmed, leftOut };
    }),
  );
  await migrate(databaseUrl);
  return restored;
}

async function withArchive<Result>(
  { file, secret }: Pick<Job, "file" | "secret">,
  work: (archive: ArchiveReader, manifest: Manifest) => Promise<Result>,
): Promise<Result> {
  const handle = await open(file).catch(({ code }) => {
    throw setupFailed(`Cannot read ${file} (${code}).`);
  });
  try {
    if (!(await handle.stat()).isFile()) throw setupFailed(`${file} is not a file.`);
    const archive = await ArchiveReader.open(handle, secret);
    const manifest = (await json(archive.readSection())) as Manifest;
    const known = await knownMigrations();
    const unknown = manifest.migrations.find((name, position) => name !== known[position]);
    if (unknown)
      throw setupFailed(`A newer Gatehouse made this backup (${unknown}). Restore it with that version.`);
    return await work(archive, manifest);
  } finally {
    await handle.close();
  }
}

async function refuseIfInUse(client: pg.Client): Promise<void> {
  if (!(await readSealedRoots(client))) return;
  throw setupFailed(
    "This database already holds an installation, and a restore replaces nothing. Give a new --data-dir, or the DATABASE_URL of an empty database.",
  );
}

async function load(client: pg.Client, archive: ArchiveReader, manifest: Manifest, { onRows }: Job) {
  const { tables: present } = await describeDatabase(client);
  const hasPlace = ({ name }: Table) => present.some((table) => table.name === name);
  const names = manifest.tables.filter(hasPlace).map(({ name }) => pg.escapeIdentifier(name));
  const alterEach = (change: string) =>
    client.query(names.map((name) => `ALTER TABLE ${name} ${change}`).join(";"));

  // A backup holds every table of its schema, so one that is not Gatehouse's may be here too.
  for (const name of names) {
    if ((await client.query(`SELECT FROM ${name} LIMIT 1`)).rowCount)
      throw setupFailed(
        `The table ${name} holds rows, and a restore adds to none. Restore into an empty database.`,
      );
  }

  // Foreign keys are checked once at the end, so that the order of tables and rows does not matter.
  const { rows: foreignKeys } = await client.query(FOREIGN_KEYS, [names]);
  for (const { table, name } of foreignKeys)
    await client.query(`ALTER TABLE ${table} DROP CONSTRAINT ${name}`);
  await alterEach("DISABLE TRIGGER USER");
  for (const table of manifest.tables) {
    if (!hasPlace(table)) await drain(archive.readSection());
    else {
      const copying = client.query(copyFrom(`COPY ${copyTarget(table)} FROM STDIN`));
      await pipeline(countingRows(archive.readSection(), onRows), copying);
    }
  }
  await archive.expectEnd();
  await alterEach("ENABLE TRIGGER USER");
  for (const { table, name, definition } of foreignKeys)
    await client.query(`ALTER TABLE ${table} ADD CONSTRAINT ${name} ${definition}`);

  for (const { name, value } of manifest.sequences)
    await client.query("SELECT setval(to_regclass(quote_ident($1)), $2)", [name, value]);
  await client.query(`ANALYZE ${names.join(", ")}`);
  return manifest.tables.filter((table) => !hasPlace(table)).map(({ name }) => name);
}

async function drain(chunks: AsyncIterable<Buffer>): Promise<void> {
  for await (const _chunk of chunks);
}
