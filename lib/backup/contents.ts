import pg from "pg";
import { setupFailed } from "@/lib/core/errors";
import { withClient } from "@/lib/db/client";
import { appliedMigrations, MIGRATIONS_TABLE } from "@/lib/db/migrate";

export interface Table {
  name: string;
  columns: string[];
}

/** A backup's first section. One section follows for each table, in PostgreSQL's COPY text, which any version reads. */
export interface Manifest {
  takenAt: string;
  migrations: string[];
  tables: Table[];
  /** The last value of each sequence that was ever used. */
  sequences: { name: string; value: string }[];
}

/** Hears of rows as they pass. It may throw, to stop the work. */
export type OnRows = (rows: number) => void;

const TABLES = `
  SELECT relname::text AS name, array_agg(attname::text ORDER BY attnum) AS columns
  FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
  WHERE relnamespace = to_regnamespace(quote_ident(current_schema())) AND relkind = 'r' AND relname <> $1
    AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
  GROUP BY relname ORDER BY relname`;

const SEQUENCES = `
  SELECT sequencename::text AS name, last_value::text AS value FROM pg_sequences
  WHERE schemaname = current_schema() AND last_value IS NOT NULL AND sequencename <> $1 || '_id_seq'`;

/** From the catalog, so that a new table needs no word here. */
export async function describeDatabase(client: pg.Client): Promise<Omit<Manifest, "takenAt">> {
  return {
    migrations: await appliedMigrations(client),
    tables: (await client.query(TABLES, [MIGRATIONS_TABLE])).rows,
    sequences: (await client.query(SEQUENCES, [MIGRATIONS_TABLE])).rows,
  };
}

export function copyTarget({ name, columns }: Table): string {
  return `${pg.escapeIdentifier(name)} (${columns.map(pg.escapeIdentifier).join(", ")})`;
}

/** In COPY text a row is a line, since line ends within values are escaped. */
export async function* countingRows(chunks: AsyncIterable<Buffer>, onRows: OnRows): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    let rows = 0;
    for (let at = chunk.indexOf(0x0a); at >= 0; at = chunk.indexOf(0x0a, at + 1)) rows++;
    onRows(rows);
    yield chunk;
  }
}

/** On a connection that writes values as every server reads them, and that no time limit of the server ends. */
export async function withConnection<Result>(url: string, work: (client: pg.Client) => Promise<Result>) {
  try {
    return await withClient(url, async (client) => {
      await client.query(`
        SET DateStyle = ISO; SET IntervalStyle = postgres; SET extra_float_digits = 3; SET client_encoding = UTF8;
        SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0; SET row_security = off`);
      return work(client);
    });
  } catch (error) {
    if (!(error instanceof pg.DatabaseError)) throw error;
    // Messages about data quote it. The others, such as of a full disk or a missing right, name only the cause.
    const cause = /^2[23]/.test(error.code ?? "") ? `a value does not fit (${error.code})` : error.message;
    throw setupFailed(`The database refused: ${cause}.`);
  }
}
