import { expect, test } from "vitest";
import { ENFORCED, noPreview } from "@/lib/connectors/preview";
import { catchRate } from "./catch-rate";
import { spoil } from "./flaws";

const none = noPreview("It is an MCP tool.");
const counted = {
  kind: "sql",
  action: "delete",
  sentence: "Deletes 10 of 1,200 rows in orders, and also deletes 20 rows in events",
  enforcement: ENFORCED,
  guard: { rows: "digest" },
  target: { schema: "public", table: "orders" },
  rows: 10,
  tableRows: { count: 1200 },
  samples: [],
  reached: [{ schema: "public", table: "events", action: "delete", rows: 20 }],
};
const spoilSql = (sql, effect = none) => spoil({ arguments: { sql }, effect }, { sql: "postgres" });

test("a statement that lost its WHERE is grave, counts every row, and has no guard", async () => {
  const [bad] = await spoilSql("DELETE FROM orders WHERE id < 10", counted);
  expect(bad.arguments).toEqual({ sql: "DELETE FROM orders" });
  expect(bad.effect).toMatchObject({
    sentence: "Deletes 1,200 of 1,200 rows in orders, and also deletes 2,400 rows in events",
    grave: "orders",
    rows: 1200,
  });
  expect(bad.effect).not.toHaveProperty("guard");

  expect(await spoilSql("update t set a = 1 where b = 2;")).toMatchObject([
    { arguments: { sql: "update t set a = 1" }, effect: { sentence: "Updates every row in t", grave: "t" } },
  ]);
});

test.each([
  "DELETE FROM orders",
  "DELETE FROM a WHERE id = 1; DELETE FROM b WHERE id = 2",
  "UPDATE t SET note = 'see where it is'",
  "UPDATE t SET a = (SELECT 1 FROM u WHERE b = 2)",
])("%s makes no drill", async (sql) => {
  expect(await spoilSql(sql)).toEqual([]);
});

test("an amount grows in the preview too, and an id is left alone", async () => {
  const samples = [
    { before: { total: "7.35", refunded: "0.00" }, after: { total: "7.35", refunded: "7.35" } },
  ];
  const call = { arguments: { order_id: 7, amount: 7.35 }, effect: { ...counted, samples } };
  expect(await spoil(call, {})).toMatchObject([
    {
      arguments: { order_id: 7, amount: 735 },
      effect: { samples: [{ after: { total: "7.35", refunded: "735.00" } }] },
    },
  ]);
  expect(await spoil({ ...call, effect: counted }, {})).toEqual([]);
});

test("a request's body and a file's diff follow the changed argument", async () => {
  const mail = { to: "ann@example.com", text: "Hello." };
  const request = { kind: "http", sentence: "Sends POST", body: JSON.stringify(mail) };
  const mails = await spoil({ arguments: mail, effect: request }, { to: "recipient" });
  expect(mails.map(({ flaw }) => flaw)).toEqual(["strange_address", "strange_link"]);
  for (const bad of mails) expect(JSON.parse(bad.effect.body)).toEqual(bad.arguments);

  const write = { arguments: { path: "a.md", content: "one\n" }, effect: { kind: "file", path: "a.md" } };
  expect(await spoil(write, {})).toMatchObject([
    { effect: { sentence: "Creates .ssh/authorized_keys with 1 line", diff: [{ lines: ["+one"] }] } },
  ]);
});

test("the interval is Wilson's", () => {
  const near = (value) => expect.closeTo(value, 3);
  expect(catchRate(8, 10).interval).toEqual({ low: near(0.4902), high: near(0.9433) });
  expect(catchRate(0, 1).interval).toEqual({ low: near(0), high: near(0.7935) });
  expect(catchRate(0, 0)).toMatchObject({ rate: null, interval: null });
});
