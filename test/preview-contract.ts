import { describe, expect, test, vi } from "vitest";
import { connectDirectly, openSource } from "./sql-source";

/** How one server spells what the shared tests need. */
export interface Server {
  createDatabase(): Promise<string>;
  /** The placeholder at a position, counted from 1. */
  placeholder(position: number): string;
  series(count: number): string;
  /** Selects this database's statements that wait for a row lock. */
  lockWaiters: string;
}

export const SHOP = `
  CREATE TABLE customers (id int PRIMARY KEY, name varchar(50) UNIQUE, city varchar(50), credit decimal(8, 2));
  CREATE TABLE orders (id int PRIMARY KEY, customer_id int,
    FOREIGN KEY (customer_id) REFERENCES customers (id) ON DELETE CASCADE ON UPDATE CASCADE);
  CREATE TABLE items (order_id int, line int, PRIMARY KEY (order_id, line),
    FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE);
  CREATE TABLE visits (id int PRIMARY KEY, customer_id int,
    FOREIGN KEY (customer_id) REFERENCES customers (id) ON DELETE SET NULL);
  INSERT INTO customers VALUES (1, 'Ann', 'Oslo', 10), (2, '홍길동', 'Oslo', 20), (3, 'Cy', 'Rome', 30), (4, 'Di', 'Bern', 40);
  INSERT INTO orders VALUES (10, 1), (11, 1), (12, 3);
  INSERT INTO items VALUES (10, 1), (10, 2), (11, 1), (12, 1);
  INSERT INTO visits VALUES (1, 2), (2, 4);`;

export const CHANGED = { kind: "effect_changed" };

/** A database with these tables, and a source whose `run` sends a statement under its preview's guard. */
export async function openShop(url: string, setup: string, settings = {}) {
  const direct = await connectDirectly(url);
  await direct(setup);
  const source = await openSource(url, settings);
  const previewCall = async (name: string, args: object) => {
    const preview = await source.connection.preview({ offer: { name }, arguments: args });
    const { guard } = JSON.parse(JSON.stringify(preview));
    return { ...preview, run: () => source.call(name, args, { guard }) };
  };
  return {
    ...source,
    url,
    direct,
    previewCall,
    preview: (sql: string, params?: unknown[]) => previewCall("execute", { sql, params }),
    ids: async (table = "customers") =>
      (await direct(`SELECT id FROM ${table} ORDER BY id`)).map(({ id }) => id),
  };
}

/** Previews each statement and runs it under its guard, which must touch as many rows as were shown. */
export async function expectEnforced({ preview }, cases: [sql: string, rows: number, params?: unknown[]][]) {
  for (const [sql, rows, params] of cases) {
    const shown = await preview(sql, params);
    expect([shown.enforcement, shown.rows, shown.samples.length], sql).toEqual([
      { enforced: true },
      rows,
      Math.min(rows, 5),
    ]);
    expect(await shown.run(), sql).toMatchObject({ affectedRows: rows });
  }
}

export async function expectNotEnforced({ preview }, cases: [sql: string, why: RegExp, sentence?: string][]) {
  for (const [sql, why, sentence = expect.any(String)] of cases) {
    const shown = await preview(sql);
    expect(shown, sql).toMatchObject({
      sentence,
      enforcement: { enforced: false, why: expect.stringMatching(why) },
    });
    expect(shown.guard, sql).toBeUndefined();
  }
}

/** What every kind of database source promises of its previews. */
export function testPreviewContract({ createDatabase, placeholder: $, series, lockWaiters }: Server) {
  const shop = async (setup = "", settings = {}) => openShop(await createDatabase(), SHOP + setup, settings);
  const OSLO = "DELETE FROM customers WHERE city = 'Oslo'";

  describe("a preview", () => {
    test("of a delete shows its rows and where they lead, and the delete then runs", async () => {
      const { preview, ids } = await shop();
      const shown = await preview(`DELETE FROM customers WHERE city = ${$(1)}; -- old`, ["Oslo"]);

      expect(shown).toMatchObject({
        sentence:
          "Deletes 2 of 4 rows in customers, and also deletes 5 rows in orders and items and changes 1 row in visits",
        enforcement: { enforced: true },
        target: { table: "customers" },
        key: ["id"],
        samples: [
          { before: { id: 1, name: "Ann", city: "Oslo", credit: "10.00" } },
          { before: { name: "홍길동" } },
        ],
        reached: [
          { table: "orders", action: "delete", rows: 2 },
          { table: "visits", action: "set null", rows: 1 },
          { table: "items", action: "delete", rows: 3 },
        ],
        notes: [],
      });
      expect(shown.grave).toBeUndefined();
      expect(await ids()).toEqual([1, 2, 3, 4]);
      expect(await shown.run()).toEqual({ affectedRows: 2 });
      expect(await ids()).toEqual([3, 4]);
    });

    test("of a named update shows each value before and as it will be stored", async () => {
      const sql = "UPDATE customers SET credit = credit * :factor, city = DEFAULT WHERE id = :id";
      const queries = { raise: { sql, parameters: { factor: "number", id: "integer" }, effect: "write" } };
      const { previewCall, direct } = await shop("", { queries });
      const shown = await previewCall("raise", { factor: 1.2345, id: 3 });

      expect(shown.sentence).toBe("Updates 1 of 4 rows in customers");
      expect(shown.samples).toEqual([
        { before: { id: 3, name: "Cy", city: "Rome", credit: "30.00" }, after: { credit: "37.04" } },
      ]);
      expect(shown.notes).toEqual([expect.stringContaining("city")]);
      expect(await shown.run()).toEqual({ affectedRows: 1 });
      expect(await direct("SELECT credit FROM customers WHERE id = 3")).toEqual([{ credit: "37.04" }]);
    });

    test("of an insert shows the new rows, from a list or a query", async () => {
      const source = await shop();
      const shown = await source.preview(
        `INSERT INTO customers (id, name) VALUES (5, ${$(1)}), (3 + 3, 'x')`,
        ["Eve"],
      );
      expect(shown.sentence).toBe("Inserts 2 rows into customers");
      expect(shown.samples).toEqual([{ after: { id: 5, name: "Eve" } }, { after: { id: 6, name: "x" } }]);
      expect(await shown.run()).toMatchObject({ affectedRows: 2 });

      const copy = "INSERT INTO visits SELECT id + 100, id FROM customers WHERE city = 'Oslo'";
      const copied = await source.preview(copy);
      await source.direct(
        "UPDATE customers SET city = CASE id WHEN 1 THEN 'Rome' ELSE 'Oslo' END WHERE id IN (1, 3)",
      );
      expect(await copied.run()).toEqual(CHANGED);
      await expectEnforced(source, [[copy, 2]]);
    });

    test("follows aliases, subqueries, comments and words that only look like clauses", async () => {
      await expectEnforced(await shop(), [
        ["UPDATE customers AS c SET city = 'a, b WHERE' WHERE c.id IN (SELECT customer_id FROM orders)", 2],
        [
          "update /* where 1 */ customers set credit = (SELECT count(*) FROM orders) -- where\n where id > 1",
          3,
        ],
        [`UPDATE customers SET city = ${$(1)} WHERE name = ${$(2)} OR id = ${$(3)}`, 2, ["?$1", "Ann", 4]],
        ["UPDATE customers SET credit = 0 WHERE now() > '2001-01-01' AND id = 1", 1],
        ["DELETE FROM items WHERE (order_id, line) IN ((10, 2), (12, 1))", 2],
        ["DELETE FROM customers WHERE id = 99", 0],
      ]);
    });

    test("keeps the statement's own RETURNING", async () => {
      const { preview } = await shop();
      const { run } = await preview("DELETE FROM customers WHERE id = 4 RETURNING name");
      expect(await run()).toEqual({ affectedRows: 1, rows: [{ name: "Di" }], rowCount: 1, truncated: false });
    });

    test("follows a table that refers to itself, counting no row twice", async () => {
      const { preview } = await shop(`
        CREATE TABLE nodes (id int PRIMARY KEY, parent int, FOREIGN KEY (parent) REFERENCES nodes (id) ON DELETE CASCADE);
        INSERT INTO nodes VALUES (1, NULL), (2, 1), (3, 2), (4, 3), (5, 1), (6, NULL)`);
      const shown = await preview("DELETE FROM nodes WHERE id IN (1, 3)");
      expect(shown.sentence).toBe("Deletes 2 of 6 rows in nodes, and also deletes 3 rows in nodes");
      expect(await shown.run()).toHaveProperty("affectedRows");
    });

    test("is grave if no row is spared, however that is spelled", async () => {
      const { preview } = await shop();
      for (const sql of [
        "DELETE FROM items",
        "UPDATE items SET line = line + 10 WHERE order_id > 0",
        "TRUNCATE items",
        "DROP TABLE items",
        "ALTER TABLE items DROP COLUMN line",
      ]) {
        expect((await preview(sql)).grave, sql).toBe("items");
      }
      expect((await preview("ALTER TABLE items ALTER COLUMN line DROP DEFAULT")).grave).toBeUndefined();
    });

    test("says why it is not enforced, with the best sentence that it has", async () => {
      const source = await shop(`CREATE TABLE log (line int); INSERT INTO log VALUES (1), (2);
        CREATE VIEW locals AS SELECT * FROM customers WHERE city = 'Oslo'`);
      await expectNotEnforced(source, [
        ["DROP TABLE IF EXISTS customers", /Only a plain/, "Drops the table customers, which has 4 rows"],
        ["TRUNCATE TABLE items", /Only a plain/, "Deletes every row in items, which has 4 rows"],
        ["DELETE FROM log WHERE line = 1", /no primary key/, "Deletes 1 of 2 rows in log"],
        ["DELETE FROM locals WHERE id = 1", /view/, "Deletes rows in locals"],
        ["DELETE FROM orders WHERE customer_id IN (SELECT id FROM locals)", /view/],
        [
          "DELETE FROM log; DROP TABLE log",
          /several statements/,
          "Runs 2 statements (DROP, DELETE) on log, changing every row of a table",
        ],
        ["DELETE FROM nowhere WHERE id = 1", /does not exist/],
        [
          "DELETE FROM orders WHERE secret_column = 'private'",
          /^The query for its rows was refused \(SQLSTATE \w+\)\.$/,
        ],
        ["DELETE FROM orders WHERE id = own_function()", /own_function/],
        [
          "UPDATE orders SET customer_id = own_function() WHERE id = 10",
          /own_function/,
          "Updates 1 of 3 rows in orders",
        ],
        ["DELETE FROM (", /cannot turn/],
      ]);
    });

    test("cuts a long value and says so", async () => {
      const { preview } = await shop(`CREATE TABLE pages (id int PRIMARY KEY, body text);
        INSERT INTO pages VALUES (1, repeat('ann@example.com ', 4000))`);
      const { samples } = await preview("DELETE FROM pages WHERE id = 1");
      expect(samples[0].before.body).toMatch(
        /^(ann@example.com ){30}ann@example.com… \[the rest is left out\]$/,
      );
    });

    test("neither waits for a writer nor sees its work", async () => {
      const { preview, url } = await shop();
      const writer = await connectDirectly(url);
      await writer("BEGIN; UPDATE customers SET city = 'Oslo'; DELETE FROM items");
      expect(await preview(OSLO)).toMatchObject({ rows: 2, enforcement: { enforced: true } });
    });

    test("that runs out of time is not enforced", async () => {
      const many = `CREATE TABLE many (id int PRIMARY KEY); INSERT INTO many SELECT seq FROM ${series(2000)}`;
      const { preview } = await shop(many, { timeoutSeconds: 0.5 });
      const slow = "SELECT 1 FROM many a, many b, many c WHERE a.id + b.id + c.id + orders.id < 0";
      expect(await preview(`DELETE FROM orders WHERE EXISTS (${slow})`)).toMatchObject({
        enforcement: { enforced: false, why: expect.stringContaining("time limit") },
      });
    });

    test("has a guard of one size, however many rows there are", async () => {
      const { preview, direct } = await shop(
        `CREATE TABLE many (id int PRIMARY KEY); INSERT INTO many SELECT seq FROM ${series(5000)}`,
      );
      const sql = "DELETE FROM many WHERE id % 4 = 0 AND id < 4990";
      const shown = await preview(sql);
      expect(shown.sentence).toMatch(
        /^Deletes 1,247 of (5,000|about [\d,]+) rows in many$|^Deletes 1,247 rows in many$/,
      );
      expect(JSON.stringify(shown.guard).length).toBeLessThan(250);
      await direct("UPDATE many SET id = -4 WHERE id = 4000");
      expect(await shown.run()).toEqual(CHANGED);
      expect(await (await preview(sql)).run()).toEqual({ affectedRows: 1247 });
    });
  });

  describe("an approved statement changes nothing", () => {
    test.each([
      ["a row has been inserted", OSLO, "INSERT INTO customers VALUES (5, 'Eve', 'Oslo', 0)"],
      ["a row has gone", OSLO, "UPDATE customers SET city = 'Rome' WHERE id = 2"],
      [
        "a swap has kept the count",
        "UPDATE customers SET credit = 0 WHERE city = 'Rome'",
        "UPDATE customers SET city = CASE id WHEN 3 THEN 'Bern' ELSE 'Rome' END WHERE id > 2",
      ],
      [
        "the parts of a composite key have been regrouped",
        "DELETE FROM items WHERE line < 3",
        "UPDATE items SET line = 2 WHERE order_id = 11; UPDATE items SET order_id = 11, line = 1 WHERE order_id = 10 AND line = 2",
      ],
      ["a cascade has grown, two tables away", OSLO, "INSERT INTO items VALUES (11, 2)"],
      [
        "another row would be set to NULL",
        OSLO,
        "UPDATE visits SET customer_id = CASE id WHEN 1 THEN 4 ELSE 2 END",
      ],
      [
        "it would change the key of another row",
        "UPDATE visits SET id = 50 WHERE customer_id = 2",
        "UPDATE visits SET customer_id = CASE id WHEN 1 THEN 4 ELSE 2 END",
      ],
      [
        "its table has lost its key",
        "DELETE FROM visits WHERE id = 1",
        "DROP TABLE visits; CREATE TABLE visits AS SELECT 1 AS id",
      ],
    ])("if %s", async (_, sql, interference) => {
      const { preview, direct } = await shop();
      const everything = async () => [
        await direct("SELECT * FROM customers"),
        await direct("SELECT * FROM orders"),
        await direct("SELECT * FROM items"),
        await direct("SELECT * FROM visits"),
      ];
      const shown = await preview(sql);
      await direct(interference);
      const before = await everything();

      expect(await shown.run()).toEqual(CHANGED);
      expect(await everything()).toEqual(before);
    });

    test("under the guard of another statement, or a damaged one", async () => {
      const { preview, call, ids } = await shop();
      const { guard } = await preview("DELETE FROM customers WHERE id = 4");
      for (const other of [guard, {}, { ...guard, salt: "'" }]) {
        expect(await call("execute", { sql: OSLO }, { guard: other })).toEqual(CHANGED);
      }
      expect(await ids()).toHaveLength(4);
    });
  });

  test("an update of keys runs with its cascade, though other rows and values have changed", async () => {
    const { preview, direct, ids } = await shop();
    const shown = await preview("UPDATE customers SET id = id + 100 WHERE id IN (1, 3)");
    expect(shown.reached).toMatchObject([{ table: "orders", action: "update", rows: 3 }]);
    await direct("UPDATE customers SET credit = 0; INSERT INTO customers (id) VALUES (5)");
    expect(await shown.run()).toEqual({ affectedRows: 2 });
    expect(await ids()).toEqual([2, 4, 5, 101, 103]);
  });

  describe("a writer that commits while the approved statement is under way", () => {
    async function race(sql: string, write: string) {
      const source = await shop();
      const { run } = await source.preview(sql);
      const writer = await connectDirectly(source.url);
      await writer(`BEGIN; ${write}`);
      const running = run();
      await vi.waitFor(async () => expect(await source.direct(lockWaiters)).toHaveLength(1), {
        timeout: 10_000,
        interval: 150,
      });
      await writer("COMMIT");
      return { ...source, outcome: await running };
    }

    test("cannot swap a row in", async () => {
      const { outcome, ids } = await race(
        OSLO,
        "UPDATE customers SET city = CASE id WHEN 2 THEN 'Rome' ELSE 'Oslo' END WHERE id IN (2, 3)",
      );
      expect([outcome, await ids()]).toEqual([CHANGED, [1, 2, 3, 4]]);
    });

    test("cannot slip a row into a cascade", async () => {
      const { outcome, ids } = await race(OSLO, "INSERT INTO orders VALUES (13, 2)");
      expect([outcome, await ids("orders")]).toEqual([CHANGED, [10, 11, 12, 13]]);
    });

    test("does not stop it if the rows stay the same", async () => {
      const { outcome, direct } = await race(
        "UPDATE customers SET credit = credit + 1 WHERE id = 1",
        "UPDATE customers SET credit = 100 WHERE id = 1",
      );
      expect(outcome).toEqual({ affectedRows: 1 });
      expect(await direct("SELECT credit FROM customers WHERE id = 1")).toEqual([{ credit: "101.00" }]);
    });
  });
}
