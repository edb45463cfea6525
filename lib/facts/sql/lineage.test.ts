import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createEmptyDatabase } from "@/test/database";
import { type MariaDb, startMariaDb } from "@/test/mariadb";
import { connectDirectly, openSource } from "@/test/sql-source";
import { gatherFacts } from "../gather";

const lineageOf = async (sql, dialect = "postgres") =>
  (await gatherFacts({ arguments: { sql }, kinds: { sql: dialect } })).lineage;

const spell = (sources) =>
  sources
    .map(({ table, column }) => `${table ?? "?"}.${column}`)
    .sort()
    .join(" ");

/**
 * What a result's column can hold besides what its own name says. Databases change a name's letter case, and
 * connectors number the outputs that share one, so `id_2` may be the output that was called `id`.
 */
function sourcesOf({ outputs, passesThrough, unresolved }, column: string) {
  const name = column.toLowerCase();
  const names = [...new Set([name, name.replace(/[_:]\d+$/, "")])];
  const named = outputs.filter(
    (output) => output.name !== undefined && names.includes(output.name.toLowerCase()),
  );
  const isKnown = named.some((output) => output.name?.toLowerCase() === name);
  const own = passesThrough.flatMap((table) => names.map((each) => ({ table, column: each })));
  return [...named.flatMap(({ from }) => from), ...own, ...(isKnown ? [] : unresolved)];
}

/** Each value names the column that it is in. */
const TABLES = `
  CREATE TABLE people (id int PRIMARY KEY, email text, phone text, note text);
  CREATE TABLE orders (id int, item text, street text, note text);
  INSERT INTO people VALUES (1, 'mk0people0email0', 'mk0people0phone0', 'mk0people0note0');
  INSERT INTO orders VALUES (1, 'mk0orders0item0', 'mk0orders0street0', 'mk0orders0note0')`;

const EVERYWHERE = [
  "SELECT email AS x, phone y FROM people",
  "SELECT UPPER(email), concat(phone, 'x'), count(email) FROM people GROUP BY email, phone",
  "SELECT CASE WHEN id = 1 THEN email ELSE phone END, coalesce(NULL, note), CAST(email AS char(40)) FROM people",
  "SELECT min(email), max(phone), min(note) FROM people",
  "SELECT (SELECT email FROM people), (SELECT (SELECT o.street)) AS s FROM orders o",
  "SELECT (SELECT email FROM orders) AS x FROM people",
  "SELECT b FROM (SELECT a AS b FROM (SELECT email AS a FROM people) x) y",
  "SELECT * FROM (SELECT *, email AS e FROM people) x",
  "SELECT *, email AS id, phone AS id FROM people",
  "SELECT p.*, 1 AS email, p.*, p.*, phone AS id FROM people p",
  "SELECT p.note, o.note, 1 AS note_2 FROM people p JOIN orders o USING (id)",
  "SELECT * FROM people JOIN orders USING (id)",
  "SELECT email AS e FROM (SELECT 'x' AS email) a RIGHT JOIN people USING (email)",
  "SELECT item, id FROM orders UNION ALL SELECT email, id FROM people",
  "SELECT 1 AS a, 'b' AS b, 'c' AS c, 'd' AS d UNION ALL SELECT * FROM people",
  "SELECT * FROM orders UNION ALL SELECT * FROM people",
  "SELECT item AS x FROM (SELECT * FROM orders UNION ALL SELECT * FROM people) u",
  "SELECT * FROM people UNION ALL SELECT id, note, email, phone FROM people",
  "(SELECT 'a' AS a) UNION (SELECT email FROM people EXCEPT SELECT 'b')",
  "WITH w(a, b) AS (SELECT phone, email FROM people), v AS (SELECT b AS c FROM w) SELECT * FROM v",
  "WITH w(a, b, c, d) AS (SELECT * FROM people) SELECT b FROM w",
  "WITH orders AS (SELECT email AS item FROM people) SELECT item FROM orders",
  "WITH people AS (SELECT email AS e FROM people) SELECT e FROM people",
  `WITH RECURSIVE w(n, a, b, c) AS (SELECT 1, email, concat(repeat(' ', 40)), concat(repeat(' ', 40)) FROM people
    UNION ALL SELECT n + 1, 'x', a, b FROM w WHERE n < 4) SELECT c FROM w`,
  "SELECT first_value(email) OVER (ORDER BY id) AS x FROM people",
  "DELETE FROM orders WHERE id = 1 RETURNING street AS s, upper(item)",
];

const POSTGRES = [
  "SELECT row_to_json(p), p::text, to_jsonb(p.*), p, ROW(p.*), p.to_json, p.concat, (p).email AS e FROM people p",
  "SELECT json_agg(people), array_agg(x) FROM people, (SELECT street AS s FROM orders) x",
  "SELECT (p).* FROM (SELECT people AS p FROM people) x",
  "SELECT (json_each_text(row_to_json(p))).* FROM people p",
  "SELECT to_jsonb(p) ->> 'email', email || phone, ARRAY[email], ARRAY(SELECT note FROM orders) FROM people p",
  "SELECT b, note FROM people AS t(a, b)",
  "SELECT c FROM (people JOIN orders USING (id)) AS j(a, b, c)",
  "SELECT a FROM ((SELECT 'x' AS k, 'y' AS email) l RIGHT JOIN people USING (email)) AS j(a)",
  "SELECT u.note AS n FROM people FULL JOIN orders USING (note) AS u",
  "SELECT x FROM people, LATERAL (SELECT email) AS l(x)",
  "SELECT u, u.upper FROM people, unnest(ARRAY[email, phone]) u",
  "SELECT unnest FROM people, unnest(ARRAY[email])",
  "SELECT e.* FROM people p, json_each_text(row_to_json(p)) e",
  "SELECT k FROM people, json_to_record(json_build_object('k', email)) AS r(k text)",
  "SELECT * FROM people, LATERAL (VALUES (email), (phone)) v",
  "SELECT column2 AS x FROM people p, LATERAL (VALUES (p.*)) v",
  "SELECT column1 AS x FROM people, LATERAL (VALUES (email)) v",
  "SELECT string_agg(email, ',' ORDER BY id), mode() WITHIN GROUP (ORDER BY phone) FROM people",
  "SELECT nullif(email, ''), greatest(email, ''), trim(email), email COLLATE \"C\", (email || '')::varchar FROM people",
  "SELECT (SELECT * FROM (SELECT email FROM people) x), 1 AS email",
  "SELECT xmlforest AS x FROM (SELECT xmlforest(email)::text FROM people) x",
  "SELECT json_object('a': email), json_scalar(phone), 1 AS json_scalar FROM people",
  "SELECT json_scalar AS x FROM (SELECT json_scalar(phone) FROM people) x",
  'SELECT (SELECT email FROM (SELECT 1 AS "EMAIL") x) AS x FROM people',
  'WITH "People" AS (SELECT 1 AS email) SELECT email AS x FROM people',
  "WITH RECURSIVE a AS (SELECT e AS f FROM b), b AS (SELECT email AS e FROM people) SELECT f FROM a",
  `WITH RECURSIVE w(e) AS (SELECT email FROM people UNION ALL SELECT e FROM w) CYCLE e SET seen USING trail
    SELECT trail FROM w`,
  "TABLE people",
  "SELECT email AS e FROM people TABLESAMPLE SYSTEM (100)",
  "UPDATE people SET phone = phone RETURNING old.email AS a, new.*, people",
  "UPDATE orders SET item = email FROM people RETURNING item",
  "INSERT INTO orders (street, item) SELECT email, phone FROM people RETURNING street AS a, orders.item",
  "INSERT INTO orders SELECT * FROM people RETURNING *",
  "WITH gone AS (DELETE FROM people RETURNING email AS e) SELECT e AS f FROM gone",
  "INSERT INTO people (id, note) SELECT 1, street FROM orders ON CONFLICT (id) DO UPDATE SET phone = excluded.note RETURNING phone",
  "MERGE INTO orders o USING people p ON true WHEN MATCHED THEN UPDATE SET item = p.email RETURNING item",
];

const MYSQL = [
  "SELECT group_concat(email ORDER BY id), json_object('a', phone), `note` FROM people",
  "SELECT email AS e, (SELECT e) AS f FROM people",
  "SELECT `max(email)` AS x FROM (SELECT max(email) FROM people) x",
  "SELECT x.email AS e FROM (SELECT (email), +phone FROM people) x",
  "SELECT 1 AS `upper(email)`, upper(email), upper( /* c */ phone ) FROM people",
  "SELECT (SELECT p.email FROM orders p) AS x FROM people p",
  "SELECT v FROM people, JSON_TABLE(json_array(email), '$[*]' COLUMNS (v text PATH '$')) j",
  "SELECT @v AS x FROM (SELECT @v := email FROM people) s",
  "SELECT email AS ' x', 1 AS x, phone AS 'it''s', note AS `a||b` FROM people",
  `SELECT email AS ${"x".repeat(300)} FROM people`,
  "SELECT upper(/**/email), 1 AS `upper(email)` FROM people",
  "SELECT EMAIL, convert(phone USING utf8mb4) FROM people",
  "INSERT INTO orders (item) SELECT email FROM people RETURNING item",
];

/** Subqueries, renamings, joins and unions, nested at random. Each query has the text columns `a` and `b`. */
const generated = fc.letrec((tie) => {
  const value = fc.constantFrom("a", "b", "t.a", "concat(a, b)", "lower(b)", "'x'", "(SELECT t.b)");
  const inner = tie("query");
  return {
    query: fc.oneof(
      { maxDepth: 4, depthSize: "large" },
      fc.constantFrom(
        "SELECT email AS a, phone AS b FROM people",
        "SELECT item AS a, street AS b FROM orders",
      ),
      fc.tuple(value, value, inner).map(([a, b, q]) => `SELECT ${a} AS a, ${b} AS b FROM (${q}) t`),
      inner.map((q) => `SELECT a, b FROM (${q}) t(b, a)`),
      inner.map((q) => `WITH w(b, a) AS (${q}) SELECT a, b FROM w`),
      inner.map((q) => `SELECT t::text AS a, b FROM (SELECT * FROM (${q}) s) t`),
      fc.tuple(inner, inner).map(([q, r]) => `(${q}) UNION ALL (SELECT b, a FROM (${r}) t)`),
      fc.tuple(inner, inner).map(([q, r]) => `SELECT a, y.b FROM (${q}) x FULL JOIN (${r}) y USING (a)`),
    ),
  };
}).query;

/** Every output that shows a marker must be traced to the marker's column. */
async function expectMarkersTraced(url: string, statements: string[], dialects: string[]) {
  const [run, source] = [await connectDirectly(url), await openSource(url)];
  await run(TABLES);
  for (const sql of statements) {
    const { rows, ...failure } = Object(await source.execute(sql));
    expect(rows, `${sql}: ${Object.values(failure).join("")}`).toBeDefined();
    if (/RETURNING/.test(sql)) await run(`DROP TABLE people, orders; ${TABLES}`);

    const shown = rows.flatMap(Object.entries).flatMap(([output, value]) =>
      [
        ...JSON.stringify(value)
          .toLowerCase()
          .matchAll(/mk0([a-z]+)0([a-z]+)0/g),
      ].map(([, table, column]) => ({ output, table, column })),
    );
    if (!sql.includes("'x' AS a")) expect(shown.length, sql).toBeGreaterThan(0);
    for (const dialect of dialects) {
      const lineage = await lineageOf(sql, dialect);
      for (const { output, table, column } of shown) {
        const sources = sourcesOf(lineage, output);
        const isTraced = sources.some(
          (each) => (each.table ?? table) === table && [column, "*"].includes(each.column),
        );
        expect
          .soft(isTraced, `${dialect}: ${sql}: ${output} shows ${column}, not ${spell(sources)}`)
          .toBe(true);
      }
    }
  }
}

describe("planted values", () => {
  let mariaDb: MariaDb;
  beforeAll(async () => {
    mariaDb = await startMariaDb();
  }, 120_000);
  afterAll(() => mariaDb.stop());

  test("are traced in PostgreSQL", async () => {
    await expectMarkersTraced(await createEmptyDatabase(), [...EVERYWHERE, ...POSTGRES], ["postgres", "sql"]);
  });

  test("are traced through generated queries", async () => {
    const queries = fc.sample(generated, { seed: 6, numRuns: 150 });
    await expectMarkersTraced(await createEmptyDatabase(), queries, ["postgres"]);
  });

  test("are traced in MariaDB", async () => {
    await expectMarkersTraced(await mariaDb.createDatabase(), [...EVERYWHERE, ...MYSQL], ["mysql", "sql"]);
  });
});

describe.each(["postgres", "mysql", "sql"])("marked %s", (dialect) => {
  test.each([
    ["SELECT id AS x FROM people WHERE email = 'a' ORDER BY phone", "people.id"],
    ["SELECT o.item AS x FROM orders o JOIN people p ON p.email = o.note", "orders.item"],
    ["SELECT count(DISTINCT email) AS x FROM people", ""],
    ["SELECT email IS NULL AS x FROM people", ""],
    ["SELECT EXISTS (SELECT email FROM people) AS x", ""],
    ["SELECT sum(id) OVER (PARTITION BY email ORDER BY phone) AS x FROM people", "people.id"],
    ["WITH w AS (SELECT id AS x, email FROM people) SELECT x FROM w", "people.id"],
    ["SELECT id AS x, email FROM people UNION SELECT id, street FROM orders", "orders.id people.id"],
    ["SELECT * FROM people UNION SELECT * FROM people", "people.x"],
    ["SELECT note AS x FROM people, orders", "orders.note people.note"],
    ["SELECT id FROM orders; SELECT email AS x FROM people", "people.email"],
    ["SELECT note ->> '$.email' AS x FROM orders", "?.email orders.note"],
  ])("%s shows only %j", async (sql, sources) => {
    expect(spell(sourcesOf(await lineageOf(sql, dialect), "x"))).toBe(sources);
  });

  test("a count beside a sensitive output is known by the name that the database gives it", async () => {
    const lineage = await lineageOf("SELECT COUNT(*), max(email) FROM people", dialect);
    expect(sourcesOf(lineage, dialect === "postgres" ? "count" : "COUNT(*)")).toEqual([]);
  });

  test("positions are given only where they are certain", async () => {
    const { outputs, isUnordered } = await lineageOf("SELECT count(*), email FROM people", dialect);
    expect([outputs[1].name, isUnordered]).toEqual(["email", false]);
    const joined = "SELECT * FROM (SELECT email, id FROM people) a JOIN (SELECT 1 AS id) b USING (id)";
    for (const sql of [joined, "SELECT 1; SELECT email FROM people"])
      expect((await lineageOf(sql, dialect)).isUnordered).toBe(true);
  });

  test("a wide query is followed through its subquery", async () => {
    const list = Array.from({ length: 500 }, (_, n) => `field${n}`).join();
    const lineage = await lineageOf(`SELECT ${list} FROM (SELECT ${list} FROM people) t`, dialect);
    expect(spell(sourcesOf(lineage, "field499"))).toBe("people.field499");
  });

  test("only an unchanged column is plain", async () => {
    const { outputs } = await lineageOf(
      "SELECT a, lower(a) AS b FROM (SELECT email AS a FROM people) t",
      dialect,
    );
    expect(outputs.map(({ plain }) => plain)).toEqual([true, false]);
  });

  test.each([
    "SELECT email FROM people WHERE ?!",
    "CREATE TABLE copied AS SELECT email AS x FROM people; SELECT x FROM copied",
    "CALL run('SELECT email AS x FROM people')",
    `WITH w0 AS (SELECT email, phone FROM people)${Array.from({ length: 60 }, (_, n) => `, w${n + 1} AS (SELECT * FROM w${n} a, w${n} b)`).join("")} SELECT * FROM w60`,
  ])("what cannot be followed leaves all that it touches unresolved (%#)", async (sql) => {
    const { outputs, unresolved } = await lineageOf(sql, dialect);
    expect(outputs).toEqual([]);
    expect(unresolved.map(({ column }) => column)).toContain("email");
  });
});

test("a call without SQL has no lineage", async () => {
  expect(await lineageOf("ls", "shell")).toBeUndefined();
});
