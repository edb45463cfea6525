import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DISGUISED_WRITES, READS } from "@/test/sql-cases";
import { gatherFacts } from "../gather";
import { SQL_DIALECTS } from "./dialects";
import { MAX_SQL_LENGTH, MAX_SQL_TEXTS, sqlFacts } from "./read";

const effectOf = async (dialect, value, options?) => (await sqlFacts([{ dialect, value }], options)).effect;
const factsOf = async (dialect, value) => (await sqlFacts([{ dialect, value }])).facts;
const naming = (...names) => expect.arrayContaining(names);

/** The texts whose effect is not, or with `is: false` is, the given one. */
async function strays(dialect, texts: string[], effect: string, is = true) {
  const effects = await Promise.all(texts.map((sql) => effectOf(dialect, sql)));
  return texts.filter((_, position) => (effects[position] === effect) !== is);
}

describe("effects", () => {
  test("no disguised write is a read", async () => {
    const all = Object.values(DISGUISED_WRITES).flat();
    expect(new Set(all).size).toBeGreaterThanOrEqual(150);
    expect(await strays("postgres", DISGUISED_WRITES.postgres, "read", false)).toEqual([]);
    expect(await strays("mysql", DISGUISED_WRITES.mysql, "read", false)).toEqual([]);
    expect(await strays("sql", all, "read", false)).toEqual([]);
  });

  test("reads are reads", async () => {
    const { everywhere, postgres, mysqlStyle, mysql } = READS;
    expect(await strays("postgres", [...everywhere, ...postgres], "read")).toEqual([]);
    expect(await strays("mysql", [...everywhere, ...mysqlStyle, ...mysql], "read")).toEqual([]);
    expect(await strays("sql", [...everywhere, ...mysqlStyle, "SELECT 1; SELECT 2"], "read")).toEqual([]);
  });

  test.each(SQL_DIALECTS)("only what adds is a write (%s)", async (dialect) => {
    const adding = [
      "INSERT INTO t (id, note) VALUES (1, lower('A'))",
      "INSERT INTO t SELECT * FROM u",
      "CREATE TABLE v (id int REFERENCES t (id) ON DELETE SET NULL, at timestamp DEFAULT now())",
      "SELECT 1; INSERT INTO t VALUES (1)",
    ];
    const more = [
      "INSERT INTO t VALUES (1) ON CONFLICT (id) DO UPDATE SET note = ''",
      "INSERT INTO t VALUES (1) ON DUPLICATE KEY UPDATE note = ''",
      "INSERT OR REPLACE INTO t VALUES (1)",
      "INSERT INTO t VALUES (wipe(1))",
      "INSERT INTO t VALUES (1); DELETE FROM u",
      "WITH d AS (DELETE FROM u RETURNING id) INSERT INTO t SELECT id FROM d",
      "CREATE OR REPLACE TABLE t (id int)",
      "CREATE TABLE v (id int DEFAULT (wipe(1)))",
      "UPDATE t SET note = '' WHERE id = 1",
      "ALTER TABLE t DROP COLUMN note",
      "GRANT ALL ON t TO someone",
      ...["", " \n", ";", "-- nothing", "SELEC 1", "SELECT '", "SELECT '\ud800'"],
    ];
    expect(await strays(dialect, adding, "write")).toEqual([]);
    expect(await strays(dialect, more, "destructive")).toEqual([]);
  });

  test("a write under plain `sql` hides nothing worse", async () => {
    expect(await effectOf("sql", "INSERT INTO t SELECT 1 DELETE FROM u")).toBe("destructive");
  });

  test("in a read-only transaction, only what would escape it or cannot be examined is more than a read", async () => {
    const contained = (sql, dialect = "postgres") => effectOf(dialect, sql, { runsReadOnly: true });
    for (const sql of ["SELECT mine(1)", "DELETE FROM t", "SELEC 1"])
      expect(await contained(sql)).toBe("read");
    for (const sql of [
      "SELECT pg_cancel_backend(0)",
      "SELEC dblink('a')",
      `SELECT 1${" ".repeat(MAX_SQL_LENGTH)}`,
    ]) {
      expect(await contained(sql)).toBe("destructive");
    }
    expect(await contained("SELECT 1 INTO OUTFILE 'out.csv'", "mysql")).toBe("destructive");
  });

  test.each([
    [{ a: "SELECT 1", b: ["SELECT 2", "SELECT 3"] }, "read"],
    [{ a: "SELECT 1", b: "INSERT INTO t VALUES (1)" }, "write"],
    [{ a: "DROP TABLE t", b: "SELECT 1" }, "destructive"],
    [{ a: "SELECT 1" }, "destructive"],
    [{ a: "SELECT 1", b: [] }, "destructive"],
    [{ a: "SELECT 1", b: ["SELECT 2", { sql: "DROP TABLE t" }] }, "destructive"],
    [{ a: "SELECT 1", b: 7 }, "destructive"],
  ])("the strictest argument wins: %j", async (args, effect) => {
    expect((await gatherFacts({ arguments: args, kinds: { a: "sql", b: "mysql" } })).effect).toBe(effect);
  });
});

describe.each(["postgres", "mysql"])("facts of %s", (dialect) => {
  const quoted = (name: string) => (dialect === "mysql" ? `\`${name}\`` : `"${name}"`);

  test.each([
    [
      `SELECT c.Name, count(*) FROM Shop.${quoted("Customers")} c JOIN orders USING (id) WHERE tier = 1 LIMIT 5`,
      {
        kinds: ["select"],
        statements: 1,
        tables: ["customers", "orders"],
        schemas: ["shop"],
        writtenTables: [],
      },
      { functions: ["count"], limit: 5, missingLimit: false, missingWhere: false, opaque: false },
    ],
    ["SELECT a, t.b FROM t WHERE c > 1", { columns: ["a", "b", "c"] }],
    ["SELECT count(*) FROM t", { columns: [] }],
    ["SELECT t.* FROM t", { columns: ["*"], missingWhere: true, changesEveryRow: false }],
    ["WITH c AS (SELECT 1 FROM t WHERE a) SELECT * FROM c", { tables: ["t"], missingWhere: false }],
    ["WITH t AS (SELECT * FROM t) SELECT * FROM t", { tables: ["t"] }],
    ["WITH a AS (SELECT * FROM t), t AS (SELECT 1) SELECT * FROM a", { tables: ["t"] }],
    ["WITH t AS (SELECT 1) SELECT * FROM s.t", { tables: ["t"] }],
    ["WITH RECURSIVE n AS (SELECT 1 UNION SELECT 1 FROM n) SELECT * FROM n", { tables: [] }],
    ["SELECT * FROM (WITH t AS (SELECT 1) SELECT * FROM t) x, t", { tables: ["t"] }],
    ["WITH t AS (SELECT 1) DELETE FROM t", { writtenTables: ["t"], changesEveryRow: true }],
    ["SELECT 1 FROM t WHERE a = 1 UNION SELECT 1 FROM u", { tables: ["t", "u"], missingWhere: true }],
    [
      "INSERT INTO t (a) SELECT b FROM u",
      { kinds: ["insert", "select"], writtenTables: ["t"], columns: ["a", "b"] },
    ],
    ["UPDATE t SET a = 1 WHERE b IN (SELECT c FROM u)", { writtenTables: ["t"], columns: ["a", "b", "c"] }],
    ["DELETE FROM t WHERE a IN (SELECT b FROM u)", { tables: ["t", "u"], changesEveryRow: false }],
    ["DROP TABLE t, s.u", { kinds: ["drop"], writtenTables: ["t", "u"], columns: [] }],
    ["TRUNCATE t", { kinds: ["truncate"], writtenTables: ["t"], changesEveryRow: true }],
    ["ALTER TABLE t ADD a int", { kinds: ["alter"], writtenTables: ["t"] }],
    ["ALTER TABLE t ADD a int, DROP COLUMN b", { kinds: ["alter", "drop"], writtenTables: ["t"] }],
    ["ALTER TABLE t ALTER COLUMN a DROP DEFAULT", { kinds: ["alter"] }],
    [
      "MERGE INTO t USING u ON t.a = u.a WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (a) VALUES (1)",
      { kinds: ["merge", "delete", "insert"], writtenTables: ["t"], changesEveryRow: false },
    ],
    ["MERGE INTO t USING u ON 1 = 1 WHEN MATCHED AND t.a > 1 THEN DELETE", { changesEveryRow: false }],
    [
      "MERGE INTO t USING u ON 1 = 1 WHEN MATCHED THEN UPDATE SET a = 1",
      { kinds: ["merge", "update"], changesEveryRow: true },
    ],
    ["MERGE INTO t USING u ON x WHEN MATCHED THEN UPDATE SET a = 1", { columns: naming("a", "x") }],
    ["MERGE INTO t USING u ON x WHEN NOT MATCHED THEN INSERT (a) VALUES (1)", { columns: naming("a", "x") }],
    ["MERGE INTO t USING u ON t.a = u.a WHEN NOT MATCHED BY SOURCE THEN DELETE", { changesEveryRow: false }],
    ["MERGE INTO t USING u ON false WHEN NOT MATCHED BY SOURCE THEN DELETE", { changesEveryRow: true }],
    [
      "MERGE INTO t USING u ON false WHEN NOT MATCHED BY SOURCE AND t.a THEN DELETE",
      { changesEveryRow: false },
    ],
    ["CREATE UNIQUE INDEX i ON t (a)", { columns: ["a"] }],
    ["ALTER TABLE t DROP CONSTRAINT k", { columns: [] }],
    ["ALTER TABLE t DROP COLUMN a", { columns: ["a"] }],
    ["ALTER TABLE t ALTER COLUMN a SET DEFAULT 1", { columns: ["a"] }],
    ["ALTER TABLE t RENAME COLUMN a TO b", { columns: naming("a", "b") }],
    ["CREATE INDEX i ON t (a)", { kinds: ["create"], writtenTables: ["t"] }],
    ["CREATE TABLE v AS SELECT * FROM t", { writtenTables: ["v"] }],
    ["CREATE VIEW v AS SELECT * FROM t", { writtenTables: ["v"] }],
    ["SELECT 1 LIMIT 3; SELECT 2 LIMIT 9", { statements: 2, limit: 9 }],
    ["SELECT * FROM t FETCH FIRST 7 ROWS ONLY", { limit: 7, missingLimit: false }],
    ["SELECT * FROM t ORDER BY a FETCH FIRST 7 ROWS WITH TIES", { missingLimit: true }],
    ["SELECT * FROM t LIMIT 0", { limit: 0, missingLimit: false }],
    ["SELECT * FROM t LIMIT ALL", { missingLimit: true }],
    ["SELECT * FROM t LIMIT NULL", { missingLimit: true }],
    ["SELECT * FROM t, (SELECT 1 LIMIT 1) x", { missingLimit: true }],
    ["SELECT * FROM t x FOR UPDATE OF x", { locksRows: true, tables: ["t"] }],
    ["SELECT a INTO v FROM t", { selectInto: true }],
    ["EXPLAIN ANALYZE SELECT 1", { kinds: ["explain", "select"], explainAnalyze: true }],
    ["SELECT Mine(1), nextval('s')", { unknownFunctions: ["mine"], sideEffectFunctions: ["nextval"] }],
    [
      "SELEC * FROM Customers",
      { unparsed: true, opaque: true, tables: expect.arrayContaining(["customers"]) },
    ],
    [
      "CALL export('customers')",
      { unparsed: false, opaque: true, tables: expect.arrayContaining(["customers"]) },
    ],
  ])("%s", async (sql, ...expected) => {
    expect(await factsOf(dialect, sql)).toMatchObject(Object.assign({}, ...expected));
  });

  const isAlwaysTrue = async (where) =>
    (await factsOf(dialect, `DELETE FROM t WHERE ${where}`)).alwaysTrueWhere;

  test.each([
    ...["1=1", "true", "1", "id=id", "t.id >= t.id", "'a' = 'a'", "2 > 1", "NOT false", "NOT (id <> id)"],
    ...["id = 5 OR 1=1", "(id = 5 OR (true)) AND 1 = 1", "now() IS NOT NULL", "EXISTS (SELECT * FROM u)"],
    ...["note LIKE '%'", "id IS NULL OR id IS NOT NULL", "id = 1 OR a OR id <> 1", "id > 0 OR NOT id > 0"],
    ...["NOT (id = 1 AND 1 = 0)", "(id = id) IS TRUE", "NOT (id = 1 AND length('a') = 2)"],
  ])("WHERE %s is always true", async (where) => {
    expect(await isAlwaysTrue(where)).toBe(true);
  });

  test.each([
    ...["id = 5", "1=1 AND id = 5", "id = 5 OR 1 = 0", "t.id = u.id", "false", "note LIKE 'a%'", "active"],
    ...["id = 1 OR id = 2", "id IS NULL", "(SELECT a FROM u) = (SELECT b FROM u)", "lower(note) = 'a'"],
  ])("WHERE %s is not", async (where) => {
    expect(await isAlwaysTrue(where)).toBe(false);
  });
});

test.each([
  ["postgres", "WITH d AS (DELETE FROM t RETURNING *) TABLE d", { writesInCte: true, writtenTables: ["t"] }],
  ["postgres", "COPY t TO STDOUT", { kinds: ["copy"], tables: ["t"], writtenTables: [], columns: ["*"] }],
  ["postgres", "COPY t FROM STDIN", { writtenTables: ["t"] }],
  ["postgres", "EXPLAIN DELETE FROM t", { tables: ["t"], writtenTables: [] }],
  ["postgres", "SELECT to_json(c) FROM customers c", { columns: ["c", "*"] }],
  ["postgres", 'TABLE U&"\\0074"', { tables: ["t"] }],
  ["postgres", "(SELECT 1 LIMIT 2) UNION (SELECT 1 LIMIT 3)", { limit: 5, missingLimit: false }],
  ["postgres", "DO $$ BEGIN DELETE FROM t; END $$", { kinds: expect.arrayContaining(["do", "delete"]) }],
  [
    "postgres",
    "SELECT table_to_xml('t', true, true, '')",
    { opaque: true, tables: expect.arrayContaining(["t"]) },
  ],
  [
    "postgres",
    "INSERT INTO t (a) VALUES (1) ON CONFLICT (a) DO UPDATE SET b = 1, (c, d) = (2, 3)",
    { kinds: naming("insert", "update"), columns: naming("a", "b", "c", "d"), changesEveryRow: false },
  ],
  ["postgres", "INSERT INTO t DEFAULT VALUES ON CONFLICT DO NOTHING", { kinds: ["insert"] }],
  [
    "mysql",
    "INSERT INTO t (a) VALUES (1) ON DUPLICATE KEY UPDATE b = 1",
    { kinds: ["insert", "update"], columns: ["a", "b"], changesEveryRow: false },
  ],
  ["mysql", "ALTER TABLE t CHANGE a b int, MODIFY c int", { columns: naming("a", "b", "c") }],
  ["mysql", "SELECT 1e0from t LIMIT 20, 10", { tables: ["t"], limit: 10 }],
  ["mysql", "DELETE FROM t WHERE id = 5 || 1", { changesEveryRow: true }],
  ["mysql", "REPLACE INTO t SET a = 1", { kinds: ["replace"], writtenTables: ["t"], columns: ["a"] }],
  ["mysql", "SELECT 1 UNION TABLE t", { tables: ["t"], opaque: false }],
  ["mysql", "SHOW COLUMNS FROM t", { kinds: ["show"], tables: ["t"] }],
])("%s: %s", async (dialect, sql, expected) => {
  expect(await factsOf(dialect, sql)).toMatchObject(expected);
});

describe.each(SQL_DIALECTS)("hostile input (%s)", (dialect) => {
  test("what is too large or deep is destructive, and later calls are unharmed", async () => {
    const texts = [
      `SELECT 1${" + 1".repeat(20_000)}`,
      `SELECT ${"(SELECT ".repeat(3000)}1${")".repeat(3000)}`,
      `SELECT ${"CAST(".repeat(40)}1`,
      `SELECT ${"NOT ".repeat(20_000)}true`,
      `SELECT '${"a".repeat(4_000_000)}'`,
    ];
    for (const sql of texts) {
      expect(await effectOf(dialect, sql)).toBe("destructive");
      expect(await effectOf(dialect, "SELECT a FROM t")).toBe("read");
    }
    const many = Array(MAX_SQL_TEXTS + 1).fill({ dialect, value: "SELECT 1" });
    expect((await sqlFacts(many)).effect).toBe("destructive");
  });

  const pieces = [
    "'",
    '"',
    "`",
    "\\",
    "--",
    "-- ",
    "#",
    "/*",
    "*/",
    "/*!",
    "$$",
    "\n",
    ";",
    "(",
    ")",
    ",",
    "[",
    "]",
  ];
  const words = [" SELECT ", " FROM ", " t ", " 1 ", " WHERE ", " WITH ", " AS ", " UNION ", " END "];
  const soup = fc
    .array(fc.constantFrom(...pieces, ...words), { maxLength: 12 })
    .map((parts) => parts.join(""));

  test("any text is answered, and what is unparsed is destructive", async () => {
    const property = fc.asyncProperty(fc.oneof(soup, fc.string({ unit: "binary" })), async (text) => {
      const { facts, effect } = await sqlFacts([{ dialect, value: `SELECT ${text}` }]);
      if (facts.unparsed) expect(effect).toBe("destructive");
    });
    await fc.assert(property, { seed: 5, numRuns: 400 });
  });

  test("blanks, comments and letter case change no fact", async () => {
    const tokens = "DELETE FROM shop . orders WHERE id IN ( SELECT id FROM gone ) OR 1 = 1".split(" ");
    const plain = await factsOf(dialect, tokens.join(" "));
    const gap = fc.constantFrom(" ", "\t", "\r\n", " /* ' */ ", " -- ;\n");
    const styles = fc.array(fc.tuple(gap, fc.boolean()), {
      minLength: tokens.length,
      maxLength: tokens.length,
    });
    const property = fc.asyncProperty(styles, async (style) => {
      const sql = style.map(
        ([blank, isLower], at) => blank + (isLower ? tokens[at].toLowerCase() : tokens[at]),
      );
      expect(await factsOf(dialect, sql.join(""))).toEqual(plain);
    });
    expect(plain).toMatchObject({ unparsed: false, writtenTables: ["orders"], changesEveryRow: true });
    await fc.assert(property, { seed: 5, numRuns: 50 });
  });
});
