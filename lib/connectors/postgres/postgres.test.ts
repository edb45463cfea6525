import { randomUUID } from "node:crypto";
import { expect, onTestFinished, test, vi } from "vitest";
import { TestClock } from "@/test/clock";
import { createEmptyDatabase } from "@/test/database";
import { testSqlContract } from "@/test/sql-contract";
import { connectDirectly, openSource, startRelay, withParts } from "@/test/sql-source";

const SLEEPERS =
  "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()";

testSqlContract({
  kind: "postgres",
  createDatabase: createEmptyDatabase,
  placeholder: "$1",
  series: (count) => `(SELECT generate_series(1, ${count}) AS seq) AS series`,
  sleep: (seconds) => `pg_sleep(${seconds})`,
  sleepers: SLEEPERS,
});

async function database(setup = "", settings = {}) {
  const url = await createEmptyDatabase();
  const direct = await connectDirectly(url);
  await direct(setup);
  return { url, direct, ...(await openSource(url, { maxConnections: 1, ...settings })) };
}

test("values survive", async () => {
  const { row } = await database(`CREATE TYPE mood AS ENUM ('a b', 'c'); CREATE DOMAIN big AS int8;
    DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET datestyle = German', current_database()); END $$`);
  for (const [expression, value] of [
    ["9007199254740991::int8", 9007199254740991],
    ["-9007199254740993::int8", "-9007199254740993"],
    ["12345678901234567890.10", "12345678901234567890.10"],
    ["0.1::float8 + 0.2", 0.30000000000000004],
    ["ARRAY['NaN', '-Infinity', 0.1]::float4[]", ["NaN", "-Infinity", 0.1]],
    ["date '2024-02-29'", "2024-02-29"],
    ["timestamp '2024-03-10 02:30:00.000001'", "2024-03-10 02:30:00.000001"],
    ["'infinity'::timestamptz", "infinity"],
    [`'{"id": 9007199254740993, "a": [1.5, null]}'::jsonb`, { id: "9007199254740993", a: [1.5, null] }],
    ["(repeat('[', 60) || repeat(']', 60))::json", "[".repeat(60) + "]".repeat(60)],
    [
      `ARRAY[['a"\\', NULL], ['NULL', '{,}']]`,
      [
        ['a"\\', null],
        ["NULL", "{,}"],
      ],
    ],
    ["ARRAY['a b']::mood[]", ["a b"]],
    ["ARRAY[1]::big[]", [1]],
    ["'[0:1]={1,2}'::int[]", "[0:1]={1,2}"],
    ["'\\x00ff'::bytea", "\\x00ff"],
    ["B'0101'", "0101"],
    ["ARRAY[true, false]", [true, false]],
    ["NULL::int", null],
  ]) {
    expect(await row(`SELECT ${expression} AS value`), expression).toEqual({ value });
  }
  const [list, object] = [['a"\\', null, "NULL"], { a: [1] }];
  expect(await row("SELECT $1::text[] AS list, $2::jsonb AS object", [list, object])).toEqual({
    list,
    object,
  });
});

test("a read has no effect, even for a superuser", async () => {
  const { query, direct } = await database(`CREATE TABLE t AS SELECT 1 AS n; CREATE SEQUENCE s;
    CREATE FUNCTION wipe() RETURNS void LANGUAGE sql AS 'DELETE FROM t'`);
  for (const sql of [
    "WITH gone AS (DELETE FROM t RETURNING n) SELECT * FROM gone",
    "EXPLAIN ANALYZE DELETE FROM t",
    "SELECT * INTO copied FROM t",
    "SELECT wipe()",
    "SELECT nextval('s')",
    "SELECT lo_create(0)",
    "DO $$ BEGIN DELETE FROM t; END $$",
    "COPY t TO PROGRAM 'true'",
    "PREPARE TRANSACTION 'x'",
    "LISTEN x",
    'SELECT PG_CATALOG."pg_terminate_backend" (pg_backend_pid())',
    "SELECT (pg_backend_pid()).pg_cancel_backend",
    "SELECT E'a'\n'\\'', pg_cancel_backend(pg_backend_pid()) --'",
    "SELECT $a$ $$ ' $a$, /* /* */ ' */ pg_cancel_backend(pg_backend_pid())",
    "SELECT query_to_xml('SELECT 1', true, true, '')",
  ]) {
    expect(await query(sql), sql).toMatch(/^SQL_READ_ONLY/);
  }
  expect(await query('SELECT U&"pg\\005fbackend_pid"()')).toMatch(/^SQL_NOT_ALLOWED/);
  expect(await query("SELECT set_config('transaction_read_only', 'off', true), wipe()")).toMatch(
    /^SQL_ERROR/,
  );
  await query("EXPLAIN ANALYZE CREATE TABLE copied AS SELECT 1");
  expect(await direct("SELECT n, nextval('s')::int, to_regclass('copied') FROM t")).toEqual([
    { n: 1, nextval: 1, to_regclass: null },
  ]);

  for (const sql of [
    "SELECT 'pg_terminate_backend' -- dblink",
    "(TABLE t)",
    "EXPLAIN SELECT 1",
    "SHOW timezone",
  ]) {
    expect((await query(sql)).rowCount, sql).toBe(1);
  }
});

test("no call leaves anything on its connection", async () => {
  const { query, execute, row } = await database();
  const state = `SELECT pg_backend_pid(), current_user, current_setting('search_path') AS path,
    (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()) AS locks,
    (SELECT count(*) FROM pg_prepared_statements) AS prepared, (SELECT count(*) FROM pg_listening_channels()) AS channels,
    to_regclass('pg_temp.scratch') AS scratch`;
  const clean = await row(state);
  const litter =
    "pg_advisory_lock(1), set_config('search_path', 'x', false), set_config('role', 'pg_monitor', false)";

  expect((await query(`SELECT ${litter}`)).rowCount).toBe(1);
  expect(await row(state)).toEqual(clean);
  expect(await query(`SELECT ${litter}, 1 / (random() * 0)::int`)).toMatch(/division by zero/);
  expect(await row(state)).toEqual(clean);
  const block = `DO $$ BEGIN CREATE TEMP TABLE scratch (); LISTEN x; EXECUTE 'PREPARE p AS SELECT 1'; PERFORM ${litter}; END $$`;
  expect(await execute(block)).toEqual({ affectedRows: 0 });
  expect(await row(state)).toEqual(clean);
});

test("a statement can neither lift its time-out nor outlive it by trapping it", async () => {
  const { query, direct } = await database(
    `CREATE FUNCTION stubborn() RETURNS void LANGUAGE plpgsql AS $$ BEGIN FOR i IN 1..9 LOOP
      BEGIN PERFORM pg_sleep(5); EXCEPTION WHEN query_canceled THEN END; END LOOP; END $$`,
    { timeoutSeconds: 0.3 },
  );
  expect(await query("SELECT set_config('statement_timeout', '0', false), pg_sleep(60)")).toMatch(
    /^SQL_TIMEOUT/,
  );
  expect(await query("SELECT stubborn()")).toMatch(/^SOURCE_TIMEOUT/);
  await expect.poll(() => direct(SLEEPERS)).toEqual([]);
});

test("execute tells what became of a statement", async () => {
  const { url, execute, direct } = await database(
    "CREATE TABLE t (n int UNIQUE DEFERRABLE INITIALLY DEFERRED)",
  );
  expect(await execute("INSERT INTO t VALUES (1), (1)")).toMatch(/^SQL_ERROR.*23505\)$/);
  expect(await execute("COPY t FROM STDIN")).toMatch(/^SQL_NOT_ALLOWED/);
  expect(await execute("CREATE INDEX CONCURRENTLY ON t (n)")).toEqual({ affectedRows: 0 });

  const relay = await startRelay(url);
  relay.breakAt = "INSERT";
  const relayed = await openSource(relay.url);
  expect(await relayed.execute("INSERT INTO t VALUES (2)")).toMatch(
    /^SOURCE_UNAVAILABLE.*Nothing was changed/,
  );
  expect(await direct("TABLE t")).toEqual([]);
});

test("origins follow a renamed column", async () => {
  const clock = new TestClock();
  const { deliver, execute, direct } = await database("CREATE TABLE t (a int)", { clock });
  const origins = async () => Object.values((await deliver("query", { sql: "TABLE t" })).origins);
  expect(await origins()).toEqual([{ schema: "public", table: "t", column: "a" }]);
  await execute("ALTER TABLE t RENAME a TO b");
  expect(await origins()).toMatchObject([{ column: "b" }]);
  await direct("ALTER TABLE t RENAME b TO c");
  clock.advance(5000);
  expect(await origins()).toMatchObject([{ column: "c" }]);
});

test("nothing comes from Gatehouse's own environment", async () => {
  const url = await createEmptyDatabase();
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("PGPASSWORD", new URL(url).password);
  vi.stubEnv("PGOPTIONS", "-c search_path=stolen");
  vi.stubEnv("PGSSLMODE", "require");
  vi.stubEnv("PGSSLNEGOTIATION", "direct");

  await expect(openSource(withParts(url, { password: "" }))).rejects.toThrow(/user name or password/);
  expect(await (await openSource(url)).row("SHOW search_path")).toEqual({ search_path: '"$user", public' });
});

test("describe and the connection test go by the role's rights", async () => {
  const role = `role_${randomUUID().slice(0, 8)}`;
  const { url, direct, connection } =
    await database(`CREATE ROLE ${role} LOGIN PASSWORD 'p@ss/word' CONNECTION LIMIT 2;
    CREATE TABLE hidden (a int); CREATE TABLE shown (a int, secret int); GRANT SELECT (a) ON shown TO ${role};
    COMMENT ON TABLE shown IS 'A table'; COMMENT ON COLUMN shown.a IS 'A column'`);
  expect(await connection.diagnose()).toEqual([expect.stringContaining("superuser")]);

  const reader = await openSource(withParts(url, { username: role, password: "p@ss/word" }), {
    readOnly: true,
  });
  const columns = [{ column: "a", type: "integer", nullable: true, comment: "A column" }];
  expect((await reader.call("describe", {})).tables).toEqual([
    { schema: "public", table: "shown", kind: "table", comment: "A table", columns },
  ]);
  expect(await reader.connection.diagnose()).toEqual([]);

  // The role's connection limit is below the pool's size.
  const burst = await Promise.all(Array.from({ length: 20 }, () => reader.query("SELECT pg_sleep(0.01)")));
  expect(burst.map(({ rowCount }) => rowCount)).toEqual(Array(20).fill(1));

  await direct(`ALTER ROLE ${role} CREATEDB CREATEROLE BYPASSRLS; GRANT pg_read_server_files TO ${role};
    GRANT UPDATE (a) ON shown TO ${role}`);
  expect((await reader.connection.diagnose()).join()).toMatch(
    /CREATEROLE.*CREATEDB.*BYPASSRLS.*files.*read-only/,
  );
});

test("the URL's schema is where tables are looked for", async () => {
  const { url } = await database(`CREATE SCHEMA "My app"; CREATE TABLE "My app".t AS SELECT 1 AS n`);
  const address = new URL(url);
  address.searchParams.set("schema", "My app");
  const { row } = await openSource(address.href, { maxConnections: 1 });

  for (let call = 0; call < 2; call++) expect(await row("SELECT n FROM t")).toEqual({ n: 1 });
});

test("a named query can test whether an optional parameter was given", async () => {
  const sql = "SELECT n FROM t WHERE (:n IS NULL OR n = :n) AND n + :step IS NOT NULL";
  const parameters = { n: { type: "integer", optional: true }, step: "integer" };
  const { call } = await database("CREATE TABLE t AS SELECT generate_series(1, 3) AS n", {
    queries: { find: { sql, parameters } },
  });

  expect(await call("find", { step: 1 })).toMatchObject({ rowCount: 3 });
  expect(await call("find", { step: 1, n: 2 })).toMatchObject({ rows: [{ n: 2 }] });
});
