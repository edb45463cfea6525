import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { type MariaDb, startMariaDb } from "@/test/mariadb";
import { testSqlContract } from "@/test/sql-contract";
import { connectDirectly, openSource, withParts } from "@/test/sql-source";

let server: MariaDb;
beforeAll(async () => {
  server = await startMariaDb();
  return server.stop;
});

testSqlContract({
  kind: "mysql",
  createDatabase: () => server.createDatabase(),
  placeholder: "?",
  series: (count) => `seq_1_to_${count}`,
  sleep: (seconds) => `SLEEP(${seconds})`,
  sleepers: "SELECT id FROM information_schema.processlist WHERE state = 'User sleep' AND db = DATABASE()",
});

async function database(setup: string, settings = {}) {
  const url = await server.createDatabase();
  const direct = await connectDirectly(url);
  await direct(setup);
  return { url, direct, ...(await openSource(url, { maxConnections: 1, ...settings })) };
}

test("values survive, with and without parameters", async () => {
  const cases = [
    ["bigint", "9007199254740991", 9007199254740991],
    ["bigint unsigned", "18446744073709551615", "18446744073709551615"],
    ["decimal(30, 2)", "12345678901234567890.10", "12345678901234567890.10"],
    ["double", "0.30000000000000004", 0.30000000000000004],
    ["double", "1.2345678901234568e-300", 1.2345678901234568e-300],
    ["float", "0.1", 0.1],
    ["date", "'2024-02-29'", "2024-02-29"],
    ["date", "'0000-00-00'", "0000-00-00"],
    ["datetime(6)", "'2024-03-10 02:30:00.000001'", "2024-03-10 02:30:00.000001"],
    ["time(6)", "'-838:59:58.000100'", "-838:59:58.000100"],
    ["json", `'{"id": 9007199254740993, "a": ["홍"]}'`, { id: "9007199254740993", a: ["홍"] }],
    ["blob", "0x00ff", "0x00ff"],
    ["bit(9)", "b'100000001'", 257],
    ["point", "POINT(0, 0)", `0x000000000101000000${"0".repeat(32)}`],
    ["text CHARACTER SET euckr", "'홍길동'", "홍길동"],
    ["int", "NULL", null],
  ];
  const { row } = await database(`CREATE TABLE t (${cases.map(([type], n) => `c${n} ${type}`)});
    INSERT INTO t VALUES (${cases.map(([, literal]) => literal)})`);
  const values = cases.map(([, , value]) => value);
  expect(Object.values(await row("SELECT * FROM t"))).toEqual(values);
  expect(Object.values(await row("SELECT * FROM t WHERE ?", [true]))).toEqual(values);
  expect(await row("SELECT '?' AS `a?`, '👩‍👩‍👧' AS b, ? AS c", ["👩"])).toEqual({
    "a?": "?",
    b: "👩‍👩‍👧",
    c: "👩",
  });
});

test("a read has no effect, and no statement gets a local file", async () => {
  const folder = await mkdtemp(join(tmpdir(), "gatehouse-mysql-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const [output, local] = [join(folder, "output"), join(folder, "local")];
  await writeFile(local, "2\n");
  const { query, execute, direct } =
    await database(`CREATE TABLE t (n int) ENGINE = MyISAM; INSERT INTO t VALUES (1);
    CREATE SEQUENCE s; CREATE FUNCTION wipe() RETURNS int BEGIN DELETE FROM t; RETURN 1; END`);

  for (const sql of [
    "SELECT wipe()",
    "SELECT NEXTVAL(s)",
    "TRUNCATE t",
    "ANALYZE DELETE FROM t",
    "SET GLOBAL max_connections = 99",
    "SET STATEMENT max_statement_time = 0 FOR SELECT 1",
    "BEGIN NOT ATOMIC SELECT 1; END",
    "KILL CONNECTION_ID()",
    `SELECT 1 INTO OUTFILE '${output}'`,
    `SELECT 1--1 INTO/**/dumpfile'${output}'`,
    `SELECT 'a\\'' INTO OUTFILE '${output}' -- '`,
    `SELECT 1 /*!50000 INTO OUTFILE '${output}' */`,
    `SELECT 1 /*M! INTO OUTFILE '${output}' */`,
    "SELECT /*+ MAX_EXECUTION_TIME(0) */ 1",
  ]) {
    expect(await query(sql), sql).toMatch(/^SQL_(READ_ONLY|NOT_ALLOWED)/);
  }
  expect(await execute(`LOAD DATA LOCAL INFILE '${local}' INTO TABLE t`)).toMatch(/^SQL_ERROR/);
  expect(await direct("SELECT n, NEXTVAL(s) AS next FROM t")).toEqual([{ n: 1, next: 1 }]);
  expect(existsSync(output)).toBe(false);

  for (const sql of ["SELECT 'it\\'s INTO OUTFILE /*!' # outfile", "DESCRIBE t", "SHOW CREATE TABLE t"]) {
    expect((await query(sql)).rowCount, sql).toBe(1);
  }
});

test("the guard reads quotes as the server's sql_mode does", async () => {
  const url = await server.createDatabase();
  const direct = await connectDirectly(url);
  await direct("SET GLOBAL sql_mode = 'NO_BACKSLASH_ESCAPES'");
  const { query, row } = await openSource(url).finally(() => direct("SET GLOBAL sql_mode = DEFAULT"));
  expect(await query("SELECT '\\' INTO OUTFILE 'output' -- '")).toMatch(/^SQL_READ_ONLY/);
  expect(await row("SELECT '\\' AS slash")).toEqual({ slash: "\\" });
});

test("no call leaves anything on its connection", async () => {
  const { query, execute, row } = await database("CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY)");
  const state =
    "SELECT @left AS variable, IS_USED_LOCK('left') AS holder, DATABASE() AS db, LAST_INSERT_ID() AS id";
  const clean = await row(state);

  expect((await query("SELECT @left := 1, GET_LOCK('left', 0)")).rowCount).toBe(1);
  expect(await row(state)).toEqual(clean);
  expect(await execute("INSERT INTO t VALUES ((@left := 1) * NULL)")).toEqual({
    affectedRows: 1,
    insertId: 1,
  });
  expect(await row(state)).toEqual(clean);
  expect(await execute("CREATE TEMPORARY TABLE scratch (n int)")).toEqual({ affectedRows: 0 });
  expect(await query("SELECT * FROM scratch")).toMatch(/doesn't exist/);
  await execute("EXECUTE IMMEDIATE 'USE mysql'");
  expect(await row(state)).toEqual(clean);
});

test("a failure that could not be rolled back says so", async () => {
  const { execute, direct } = await database("CREATE TABLE t (n int PRIMARY KEY) ENGINE = MyISAM");
  expect(await execute("INSERT INTO t VALUES (1), (1)")).toMatch(/^SQL_ERROR.*may have taken effect/);
  expect(await direct("SELECT n FROM t")).toEqual([{ n: 1 }]);
});

test("a statement that lifts the server's time-out is stopped all the same", async () => {
  const { execute } = await database("DO 1", { timeoutSeconds: 0.3 });
  const sql = "EXECUTE IMMEDIATE 'SET STATEMENT max_statement_time = 0 FOR SELECT SLEEP(60)'";
  expect(await execute(sql)).toMatch(/^SQL_TIMEOUT/);
});

test("an alias cannot pass a value off as another table's", async () => {
  const { deliver } = await database(
    "CREATE TABLE people (phone text); CREATE TABLE products (title text); CREATE VIEW v AS SELECT phone AS title FROM people",
  );
  for (const sql of [
    "SELECT title FROM (SELECT phone AS title FROM people) AS products",
    "SELECT title FROM (SELECT phone AS title FROM people LIMIT 5) AS products",
    "WITH products AS (SELECT phone AS title FROM people) SELECT title FROM products",
    "SELECT title FROM v AS products",
    "SELECT products.title FROM v `products`",
    "SELECT products.title FROM people, ((SELECT phone AS title FROM people)) products",
    "SELECT title FROM products UNION SELECT phone FROM people",
  ]) {
    expect((await deliver("query", { sql })).origins.title?.table, sql).not.toBe("products");
  }
  for (const sql of [
    "SELECT phone AS title FROM people AS products WHERE phone IN (SELECT title FROM v)",
    "SELECT people.phone AS title FROM products, people",
  ]) {
    expect((await deliver("query", { sql })).origins.title).toMatchObject({
      table: "people",
      column: "phone",
    });
  }
});

test("describe and the connection test go by the user's rights", async () => {
  const { url, direct, connection } = await database(`CREATE USER reader IDENTIFIED BY 'p@ss/word';
    CREATE TABLE hidden (a int); CREATE TABLE shown (a text COMMENT 'A column', secret int) COMMENT 'A table';
    GRANT SELECT (a) ON shown TO reader`);
  expect(await connection.diagnose()).toEqual([expect.stringContaining("all privileges")]);

  const asReader = () =>
    openSource(withParts(url, { username: "reader", password: "p@ss/word" }), { readOnly: true });
  const reader = await asReader();
  const columns = [{ column: "a", type: "text", nullable: true, comment: "A column" }];
  expect((await reader.call("describe", {})).tables).toEqual([
    { schema: new URL(url).pathname.slice(1), table: "shown", kind: "table", comment: "A table", columns },
  ]);
  expect(await reader.connection.diagnose()).toEqual([]);

  await direct("GRANT FILE, SUPER, SHUTDOWN, UPDATE ON *.* TO reader WITH GRANT OPTION");
  const warnings = await (await asReader()).connection.diagnose();
  expect(warnings.join()).toMatch(/FILE.*SUPER.*SHUTDOWN.*GRANT OPTION.*mysql database.*read-only/);
});

test("a list in place of IN's values is refused, where it would match no row or all", async () => {
  const { query, execute, row } = await database(
    "CREATE TABLE t (name text); INSERT INTO t VALUES ('a'), ('b')",
  );

  expect(await query("SELECT * FROM t WHERE name IN (?)", [["a"]])).toMatch(/^SQL_NOT_ALLOWED/);
  expect(await execute("DELETE FROM t WHERE name NOT IN ( ? )", [["a"]])).toMatch(/^SQL_NOT_ALLOWED/);
  expect(
    await row("SELECT COUNT(*) AS n FROM t WHERE name IN (?) AND JSON_LENGTH(?) = 2", ["a", [1, 2]]),
  ).toEqual({ n: 1 });
});
