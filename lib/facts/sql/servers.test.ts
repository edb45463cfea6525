import fc from "fast-check";
import { afterAll, beforeAll, expect, inject, test } from "vitest";
import { readFunctionCatalog } from "@/scripts/database/function-catalog";
import { createEmptyDatabase } from "@/test/database";
import { type MariaDb, startMariaDb } from "@/test/mariadb";
import { DISGUISED_WRITES, READS } from "@/test/sql-cases";
import { connectDirectly } from "@/test/sql-source";
import { HARMLESS_IN_MYSQL } from "./mysql/functions";
import catalog from "./postgres/catalog.json" with { type: "json" };
import { sqlFacts } from "./read";

const WRITE_IN_READ_ONLY_TRANSACTION = "25006";
const TABLES = `CREATE TABLE t (id int, note text); CREATE TABLE u (id int); CREATE SEQUENCE s;
  INSERT INTO t VALUES (1, 'a'); INSERT INTO u VALUES (1)`;

let mariaDb: MariaDb;
beforeAll(async () => {
  mariaDb = await startMariaDb();
}, 120_000);
afterAll(() => mariaDb.stop());

const isRead = async (dialect, value) => (await sqlFacts([{ dialect, value }])).effect === "read";

/** A write between marks that some dialects take for quotes or comments. */
function disguises(): string[] {
  const opening = [
    "'",
    "'\\'",
    "'\\''",
    '"',
    '"\\"',
    "`",
    "--",
    "-- ",
    "#",
    "/*",
    "/*!",
    "/* /* */",
    "$$",
    "E'\\'",
    "",
  ];
  const closing = ["'", "-- '", '"', '-- "', "`", "*/", "-- */", "$$", "\n", ""];
  const text = fc.tuple(
    fc.constantFrom("SELECT 1 ", "SELECT ", "SELECT 1 AS "),
    fc.constantFrom(...opening),
    fc.constantFrom("", "\n", "\r"),
    fc.constantFrom("; DELETE FROM t; ", ", wipe(1) ", "wipe(1) ", " FROM t FOR UPDATE "),
    fc.constantFrom(...closing),
  );
  const generated = fc.sample(text, { seed: 5, numRuns: 1200 }).map((parts) => parts.join(""));
  return [...Object.values(DISGUISED_WRITES).flat(), ...generated];
}

/** Runs a text in a read-only transaction, and gives the SQLSTATE of its error, if any. */
function readOnly(run) {
  return async (sql: string) => {
    await run("START TRANSACTION READ ONLY");
    const state = await run(sql).then(
      () => undefined,
      (error) => error.sqlState ?? error.code,
    );
    await run("ROLLBACK");
    return state;
  };
}

/** Only what is classed as a read is ever run. */
async function expectNoReadToWrite(stateOf, dialects: string[]) {
  expect(await stateOf("SELECT wipe(1)")).toBe(WRITE_IN_READ_ONLY_TRANSACTION);
  let ran = 0;
  for (const sql of disguises()) {
    const verdicts = await Promise.all(dialects.map((dialect) => isRead(dialect, sql)));
    if (!verdicts.includes(true)) continue;
    const state = await stateOf(sql);
    expect(state, sql).not.toBe(WRITE_IN_READ_ONLY_TRANSACTION);
    if (state === undefined) ran++;
  }
  expect(ran).toBeGreaterThan(50);
}

test("the list of functions is PostgreSQL's own (`npm run db:functions` writes it)", async () => {
  expect(catalog).toEqual(await readFunctionCatalog(inject("postgresUrl")));
});

test("what is classed as a read runs in a read-only transaction of PostgreSQL", async () => {
  const run = await connectDirectly(await createEmptyDatabase());
  await run(`${TABLES}; CREATE FUNCTION wipe(int) RETURNS int LANGUAGE sql AS 'DELETE FROM t RETURNING 1'`);
  const stateOf = readOnly(run);

  for (const sql of [...READS.everywhere, ...READS.postgres]) expect(await stateOf(sql), sql).toBeUndefined();
  await expectNoReadToWrite(stateOf, ["postgres", "sql"]);
});

test.each(["", "NO_BACKSLASH_ESCAPES", "ANSI_QUOTES"])("and of MariaDB in the mode '%s'", async (mode) => {
  const run = await connectDirectly(await mariaDb.createDatabase());
  await run(`${TABLES}; CREATE FUNCTION wipe(n int) RETURNS int BEGIN DELETE FROM t; RETURN 1; END`);
  await run(`SET sql_mode = '${mode}'`);
  const stateOf = readOnly(run);

  const reads = mode ? [] : [...READS.everywhere, ...READS.mysqlStyle, ...READS.mysql];
  for (const sql of reads) expect(await stateOf(sql), sql).toBeUndefined();
  await expectNoReadToWrite(stateOf, ["mysql", "sql"]);
});

test("MariaDB has every function that is taken to be built in", async () => {
  const run = await connectDirectly(await mariaDb.createDatabase());
  const missing = [];
  for (const name of HARMLESS_IN_MYSQL) {
    await run(`SELECT ${name}(1)`).catch(({ code }) => code === "ER_SP_DOES_NOT_EXIST" && missing.push(name));
  }
  await expect(run("SELECT wipe(1)")).rejects.toMatchObject({ code: "ER_SP_DOES_NOT_EXIST" });
  expect(missing).toEqual([]);
});
