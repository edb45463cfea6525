import { beforeAll, expect, test, vi } from "vitest";
import { type MariaDb, startMariaDb } from "@/test/mariadb";
import {
  CHANGED,
  expectEnforced,
  expectNotEnforced,
  openShop,
  SHOP,
  testPreviewContract,
} from "@/test/preview-contract";
import { connectDirectly } from "@/test/sql-source";

let server: MariaDb;
beforeAll(async () => {
  // With this default, a careless read would lock rows.
  server = await startMariaDb(["--transaction-isolation=SERIALIZABLE"]);
  return server.stop;
});

const LOCK_WAITERS = "SELECT trx_id FROM information_schema.innodb_trx WHERE trx_state = 'LOCK WAIT'";

testPreviewContract({
  createDatabase: () => server.createDatabase(),
  placeholder: () => "?",
  series: (count) => `seq_1_to_${count}`,
  lockWaiters: LOCK_WAITERS,
});

const shop = async (setup = "") => openShop(await server.createDatabase(), SHOP + setup);

test("MySQL's own forms are enforced", async () => {
  const source =
    await shop(`CREATE TABLE \`odd\`\`one?\` (\`Key\` binary(2) PRIMARY KEY, \`limit\` int, at point);
    INSERT INTO \`odd\`\`one?\` VALUES (0xff00, 1, POINT(1, 2)), (0xfe00, 2, NULL)`);
  await expectEnforced(source, [
    ["UPDATE LOW_PRIORITY IGNORE customers SET CREDIT = ? ORDER BY city DESC LIMIT ?", 2, [5, 2]],
    ["UPDATE customers c JOIN orders o ON o.customer_id = c.id SET c.credit = o.id # all", 2],
    ["UPDATE orders o, customers SET credit = 1 WHERE o.customer_id = customers.id AND o.id = 12", 1],
    ["UPDATE `odd``one?` t SET t.limit = 3 WHERE t.limit = ?", 1, [1]],
    ["DELETE v FROM customers c LEFT JOIN visits v ON v.customer_id = c.id WHERE c.city = 'Oslo'", 1],
    ["DELETE FROM items USING items JOIN orders ON order_id = id WHERE id = 11", 1],
    ["DELETE QUICK FROM items LIMIT 1", 1],
    ["INSERT visits SET id = 7, customer_id = NULL", 1],
    ["INSERT IGNORE INTO visits VALUE (8, 1)", 1],
  ]);
});

test("a statement that writes two tables is held to the rows of both", async () => {
  const { preview, direct } = await shop();
  const sql =
    "UPDATE customers c JOIN visits v ON v.customer_id = c.id SET c.credit = 0, v.id = v.id + 10 WHERE c.id = 2";
  const shown = await preview(sql);
  expect(shown.sentence).toBe("Updates 1 of 4 rows in customers, and also changes 1 row in visits");
  await direct("INSERT INTO visits VALUES (3, 2)");
  expect(await shown.run()).toEqual(CHANGED);
  expect(await (await preview(sql)).run()).toEqual({ affectedRows: 3 });
});

test("what cannot be pinned down in MySQL says so", async () => {
  const source = await shop(
    "CREATE TABLE flat (id int PRIMARY KEY) ENGINE = MyISAM; INSERT INTO flat VALUES (1), (2)",
  );
  await expectNotEnforced(source, [
    ["DELETE FROM flat WHERE id = 1", /no transactions/, "Deletes rows in flat, which has about 2 rows"],
    ["DELETE FROM visits WHERE id IN (SELECT id FROM flat)", /no transactions/],
    ["DELETE FROM visits ORDER BY RAND() LIMIT 1", /chance/],
    ["DELETE FROM visits WHERE id IN (SELECT id FROM (SELECT id FROM customers LIMIT 1) d)", /LIMIT/],
    ["DELETE FROM visits WHERE id = (@n := 1)", /cannot turn/],
    ["DELETE FROM visits WHERE SLEEP(60)", /sleep/],
    ["DELETE FROM visits WHERE id = 1 /*! OR 1 */", /executable comments/],
  ]);
});

test("a statement that the parser cannot read is not grave once its rows are counted", async () => {
  const { preview } = await shop();
  const rows = Array.from({ length: 8000 }, (_, id) => `(${id}, 'customer ${id}')`);
  const bulk = await preview(
    `INSERT INTO customers (id, city) VALUES ${rows} ON DUPLICATE KEY UPDATE credit = 0`,
  );
  const modified = await preview("DELETE QUICK FROM customers WHERE id = 4");
  expect(bulk.sentence).toBe("Writes 8,000 rows to customers, overwriting 4 of 4 rows already there");
  expect([bulk.grave, modified.grave]).toEqual([undefined, undefined]);
});

test("a value that depends on an earlier assignment is not guessed", async () => {
  const { preview } = await shop();
  const shown = await preview("UPDATE customers SET city = CONCAT(city, '!'), name = City WHERE id = 3");
  expect(shown.samples[0].after).toEqual({ city: "Rome!" });
  expect(shown.notes).toEqual([expect.stringContaining("name")]);
});

test("previewing fires no trigger, and steps no sequence or counter", async () => {
  const { preview, direct } =
    await shop(`CREATE SEQUENCE steps NOCACHE; CREATE TABLE seen (n int) ENGINE = MyISAM;
    CREATE TABLE notes (id int AUTO_INCREMENT PRIMARY KEY, n int);
    CREATE TRIGGER audit BEFORE DELETE ON customers FOR EACH ROW INSERT INTO seen VALUES (1)`);
  const state = () =>
    direct(`CHECKSUM TABLE customers, orders, seen, notes; SELECT * FROM steps; SHOW CREATE TABLE notes`);
  const before = await state();

  expect((await preview("DELETE FROM customers")).triggers).toEqual([
    { kind: "trigger", name: "audit", table: "customers" },
  ]);
  await preview("INSERT INTO notes (n) VALUES (NEXTVAL(steps)), (NEXT VALUE FOR steps)");
  await preview("UPDATE customers SET credit = NEXTVAL(steps)");
  expect(await state()).toEqual(before);
});

test("an upsert is held to the rows that it collides with on any unique key", async () => {
  const { preview, direct } = await shop();
  const sql =
    "INSERT INTO customers (id, name) VALUES ('3.6', 'x'), (8, 'Eve') ON DUPLICATE KEY UPDATE name = VALUES(name)";
  const shown = await preview(sql);
  expect(shown.sentence).toBe("Writes 2 rows to customers, overwriting 1 of 4 rows already there");
  await direct("INSERT INTO customers (id, name) VALUES (5, 'eve')");
  expect(await shown.run()).toEqual(CHANGED);

  const replace = await preview("REPLACE INTO customers (id, name) SELECT 3, 'Cyd'");
  expect(replace.reached).toMatchObject([
    { table: "orders", rows: 1 },
    { table: "items", rows: 1 },
  ]);
  expect(await replace.run()).toMatchObject({ affectedRows: 2 });
});

test("what the check has read, in a subquery too, cannot change before the write", async () => {
  const { preview, direct, url, ids } = await shop(
    `CREATE TABLE doomed (id int PRIMARY KEY); INSERT INTO doomed VALUES (1)`,
  );
  const { run } = await preview("DELETE FROM orders WHERE customer_id IN (SELECT id FROM doomed)");
  // The cascade is checked last, so this holds the call between finding its rows and deleting them.
  const blocker = await connectDirectly(url);
  await blocker("BEGIN; SELECT * FROM items FOR UPDATE");
  const running = run();
  await vi.waitFor(async () => expect(await direct(LOCK_WAITERS)).toHaveLength(1), {
    timeout: 10_000,
    interval: 150,
  });

  await expect(direct("SET innodb_lock_wait_timeout = 0; INSERT INTO doomed VALUES (3)")).rejects.toThrow(
    /Lock wait/,
  );
  await blocker("ROLLBACK");
  expect([await running, await ids("orders")]).toEqual([{ affectedRows: 2 }, [12]]);
});

test("the clock that a checked write stopped runs again for the next call", async () => {
  const { preview, row } = await openShop(await server.createDatabase(), SHOP, { maxConnections: 1 });
  await (await preview("UPDATE customers SET city = NOW(6) WHERE id = 1")).run();
  expect(await row("SELECT NOW(6) > city AS later FROM customers WHERE id = 1")).toEqual({ later: 1 });
});
