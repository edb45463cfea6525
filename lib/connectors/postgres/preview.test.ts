import { randomUUID } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { createEmptyDatabase } from "@/test/database";
import {
  CHANGED,
  expectEnforced,
  expectNotEnforced,
  openShop,
  SHOP,
  testPreviewContract,
} from "@/test/preview-contract";

testPreviewContract({
  createDatabase: createEmptyDatabase,
  placeholder: (position) => `$${position}`,
  series: (count) => `generate_series(1, ${count}) AS seq`,
  lockWaiters:
    "SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()",
});

const shop = async (setup = "", settings = {}) =>
  openShop(await createEmptyDatabase(), SHOP + setup, settings);

test("PostgreSQL's own forms are enforced", async () => {
  const source =
    await shop(`CREATE SCHEMA "App"; CREATE TABLE "App"."Odd ""one" ("Key" text PRIMARY KEY, "where" int[]);
    INSERT INTO "App"."Odd ""one" VALUES ('a', '{1}'), ('b', '{2}');
    CREATE TABLE events (id int PRIMARY KEY) PARTITION BY RANGE (id);
    CREATE TABLE early PARTITION OF events FOR VALUES FROM (0) TO (10);
    CREATE TABLE late PARTITION OF events DEFAULT; INSERT INTO events VALUES (1), (2), (11)`);
  await expectEnforced(source, [
    ["UPDATE customers c SET credit = o.id FROM orders o WHERE o.customer_id = c.id RETURNING *", 2],
    [
      "UPDATE ONLY Customers SET (city, credit) = ($2, 1), name = name WHERE id = ANY ($1)",
      2,
      [[1, 2], "Nice"],
    ],
    [
      "UPDATE customers SET credit = (city IS DISTINCT FROM 'Rome')::int WHERE name = $$Cy$$ OR id = $1 OR id - 1 = $1",
      3,
      [1],
    ],
    ['UPDATE "App"."Odd ""one" t SET "where"[1] = 5 WHERE t.where = ARRAY[1, 2] OR "Key" = \'a\'', 1],
    [
      "WITH old AS (SELECT id FROM orders WHERE id < $1) DELETE FROM items USING old WHERE order_id = old.id",
      2,
      [11],
    ],
    ["DELETE FROM items i USING orders JOIN customers USING (id) WHERE i.order_id = orders.id", 0],
    ["DELETE FROM visits WHERE id IN (SELECT id FROM visits ORDER BY id LIMIT 1)", 1],
    ["DELETE FROM events WHERE id <> 2", 2],
    ["WITH n AS (SELECT 7 AS id) INSERT INTO visits (id) SELECT id FROM n RETURNING id", 1],
    ["INSERT INTO visits VALUES (8) ON CONFLICT DO NOTHING", 1],
  ]);
});

test("what cannot be pinned down in PostgreSQL says so", async () => {
  const source = await shop(`CREATE RULE keep AS ON DELETE TO visits DO INSTEAD NOTHING;
    CREATE TABLE old_orders () INHERITS (orders)`);
  await expectNotEnforced(source, [
    ["DELETE FROM visits WHERE id = 1", /rule keep/],
    ["DELETE FROM orders WHERE id = 10", /inherit/],
    ["DELETE FROM items WHERE random() < 0.5", /chance/],
    [
      "WITH gone AS (DELETE FROM customers RETURNING id) DELETE FROM items WHERE line = 9",
      /WITH clause writes/,
    ],
    ["WITH gone AS (DELETE FROM customers) INSERT INTO items VALUES (10, 9)", /WITH clause writes/],
    ["DELETE FROM items WHERE line IN (SELECT id FROM customers FOR UPDATE)", /locking/],
    ["UPDATE items SET line = 9 WHERE order_id IN (SELECT id FROM orders LIMIT 1)", /LIMIT/],
    [
      "MERGE INTO items USING orders ON order_id = id WHEN MATCHED THEN DELETE",
      /Only a plain/,
      "Merges rows into items, which has 4 rows",
    ],
    [
      "DROP TABLE customers CASCADE",
      /Only a plain/,
      "Drops the table customers, which has 4 rows, and whatever depends on it",
    ],
  ]);
});

test("previewing writes nothing, fires no trigger, steps no sequence and keeps no lock", async () => {
  const { preview, direct } =
    await shop(`CREATE SEQUENCE steps; CREATE TABLE notes (id serial PRIMARY KEY, n bigint);
    CREATE FUNCTION step() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM nextval('steps'); RETURN NULL; END $$;
    CREATE TRIGGER audit AFTER INSERT OR UPDATE OR DELETE ON customers FOR EACH ROW EXECUTE FUNCTION step();
    CREATE TRIGGER tidy AFTER DELETE ON items EXECUTE FUNCTION step();
    CREATE FUNCTION tattle() RETURNS int LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(60); RETURN 1; END $$`);
  const state = () =>
    direct(`SELECT (SELECT array_agg(last_value) FROM pg_sequences) AS sequences,
      (SELECT array_agg(xmin || ' ' || xmax) FROM customers) AS versions, (SELECT count(*) FROM notes) AS notes`);
  const before = await state();

  expect((await preview("DELETE FROM customers")).triggers).toEqual([
    { kind: "trigger", name: "audit", table: "customers" },
    { kind: "trigger", name: "tidy", table: "items" },
  ]);
  expect(await preview("INSERT INTO notes (n) VALUES (nextval('steps'))")).toMatchObject({
    enforcement: { enforced: true },
    samples: [{ after: {} }],
  });
  await preview("UPDATE customers SET credit = nextval('steps')");
  // Had these functions been run, the previews would have run out of time.
  for (const sql of ["DELETE FROM customers WHERE id = tattle()", "INSERT INTO notes (n) SELECT tattle()"]) {
    expect((await preview(sql)).enforcement.why).toContain("tattle");
  }
  expect((await preview("UPDATE customers SET credit = tattle(), city = 'x'")).samples[0].after).toEqual({
    city: "x",
  });
  expect(await state()).toEqual(before);
  await direct("BEGIN; LOCK customers, notes; COMMIT");
});

test("the rows that were really touched decide, even if the check before found the approved ones", async () => {
  const { preview, ids } = await shop();
  // This gives every SELECT one row, and the DELETE another.
  const sql = "DELETE FROM customers WHERE id = CASE WHEN current_query() LIKE 'DELETE%' THEN 3 ELSE 4 END";
  const shown = await preview(sql);
  expect(shown.samples).toMatchObject([{ before: { id: 4 } }]);
  expect(await shown.run()).toEqual(CHANGED);
  expect(await ids()).toEqual([1, 2, 3, 4]);
});

test("a trigger that spares rows does not make the approval useless, and a new trigger does", async () => {
  const { preview, direct, ids } = await shop(
    "CREATE FUNCTION spare() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NULL; END $$",
  );
  const sql = "DELETE FROM visits WHERE id = 1";
  const earlier = await preview(sql);
  await direct("CREATE TRIGGER soft BEFORE DELETE ON visits FOR EACH ROW EXECUTE FUNCTION spare()");
  expect(await earlier.run()).toEqual(CHANGED);
  expect(await (await preview(sql)).run()).toEqual({ affectedRows: 0 });
  expect(await ids("visits")).toEqual([1, 2]);
});

test("an upsert is held to the rows that it was shown to overwrite", async () => {
  const { preview, direct } = await shop();
  const upsert = (arbiter) =>
    preview(
      `INSERT INTO customers AS c (id, name) VALUES (7, 'Ann'), (8, $1) ON CONFLICT ${arbiter} DO UPDATE SET credit = c.credit + 1`,
      ["Eve"],
    );
  const shown = await upsert("(name)");
  expect(shown).toMatchObject({
    sentence: "Writes 2 rows to customers, overwriting 1 of 4 rows already there",
    samples: [{ before: { id: 1 } }, { after: { id: 7 } }, { after: { id: 8, name: "Eve" } }],
  });
  await direct("INSERT INTO customers (id, name) VALUES (5, 'Eve')");
  expect(await shown.run()).toEqual(CHANGED);
  expect(await (await upsert("ON CONSTRAINT customers_name_key")).run()).toEqual({ affectedRows: 2 });
  expect((await upsert("(lower(name))")).enforcement.enforced).toBe(false);
});

/** The source has a role of its own, with only the rights that `grants` gives it. */
async function shopWithRole(grants) {
  const role = `clerk_${randomUUID().slice(0, 8)}`;
  const { url, direct } = await shop(`CREATE ROLE ${role}; ${grants(role)}`);
  onTestFinished(() => direct(`DROP OWNED BY ${role}; DROP ROLE ${role}`));
  const asClerk = new URL(url);
  asClerk.searchParams.set("options", `-crole=${role}`);
  return openShop(asClerk.href, "");
}

test("a table that is slow to count is estimated", async () => {
  const { preview } = await shopWithRole(
    (role) => `ANALYZE items; GRANT ALL ON items TO ${role}; ALTER TABLE items ENABLE ROW LEVEL SECURITY;
      CREATE POLICY slow ON items USING (pg_sleep(60)::text = '')`,
  );
  expect((await preview("DROP TABLE items")).sentence).toBe("Drops the table items, which has about 4 rows");
});

test("a cascade that the role may not read is named, and said not to be enforced", async () => {
  const { preview } = await shopWithRole((role) => `GRANT SELECT, DELETE ON customers TO ${role}`);
  const shown = await preview("DELETE FROM customers WHERE id = 1");

  expect(shown.sentence).toContain("deletes an unknown number of rows in orders");
  expect(shown.notes).toEqual([expect.stringContaining("are not enforced")]);
  expect(await shown.run()).toEqual({ affectedRows: 1 });
});
