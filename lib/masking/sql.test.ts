import { expect, test } from "vitest";
import { gatherFacts } from "@/lib/facts/gather";
import { maskedText, profileWith, records, textIn, textResult } from "@/test/masking";
import { maskResult } from "./result";

const HIDDEN = "[hidden:personal]";

async function optionsFor(sql, dialect = "postgres") {
  const { lineage } = await gatherFacts({ arguments: { sql }, kinds: { sql: dialect } });
  return { ...records, sql: { lineage } };
}

test.each([
  ["SELECT surname AS x, id FROM t", { x: "Zorp", id: 7 }, { x: "Z***", id: 7 }],
  ["SELECT y FROM (SELECT name AS y FROM customers) c", { y: "Zorp" }, { y: "Z***" }],
  ["SELECT reverse(email) AS x, ascii(phone) AS n FROM t", { x: "oi.a@z", n: 48 }, { x: HIDDEN, n: 0 }],
  ["SELECT id, surname AS id FROM t", { id: "Zorp", id_2: "Zorp" }, { id: HIDDEN, id_2: HIDDEN }],
  [
    "SELECT count(*), surname || '' FROM t GROUP BY 2",
    { count: 3, "?column?": "Zorp" },
    { count: 3, "?column?": HIDDEN },
  ],
  ["SELECT * FROM customers", { id: 1, name: "Zorp", tier: "VIP" }, { id: 1, name: "Z***", tier: "VIP" }],
  [
    "SELECT row_to_json(c) AS r FROM customers c",
    { r: { id: 1, name: "Zorp" } },
    { r: { id: 1, name: "Z***" } },
  ],
  ["SELECT i::text AS r FROM invoices i", { r: "(1,Zorpweg)" }, { r: HIDDEN }],
  ["SELECT c::text AS r FROM customers c", { r: "(1,Zorp)" }, { r: HIDDEN }],
  ["SELECT json_object_agg(surname, 1) AS r FROM t", { r: { Zorp: 1 } }, { r: { [HIDDEN]: 0 } }],
  ["SELECT name FROM artists", { name: "John Smith" }, { name: "John Smith" }],
  [
    "SELECT a.name, c.email FROM artists a, customers c",
    { name: "Zorp", email: null },
    { name: "Zorp", email: null },
  ],
  ["SELECT histogram_bounds::text AS x FROM pg_stats", { x: "{Zorp}" }, { x: HIDDEN }],
  [
    "SELECT * FROM pg_catalog.pg_stats",
    { attname: "a", most_common_vals: "{Zorp}" },
    { attname: "a", most_common_vals: HIDDEN },
  ],
  ["SELEC surname AS x FROM t", { x: "Zorp" }, { x: HIDDEN }],
])("%s", async (sql, row, masked) => {
  const options = await optionsFor(sql);
  const answer = (row) => ({ rows: [row], rowCount: 1 });
  expect(JSON.parse(maskedText(JSON.stringify(answer(row)), options))).toEqual(answer(masked));
  const { result } = await maskResult({ structuredContent: answer(row) }, options);
  expect(result.structuredContent).toEqual(answer(masked));
});

test.each([
  ["[(1, 'Zorp'), (2, 'Quux')]", "[(1, 'Z***'), (2, 'Q***')]"],
  ["(1, 'Zorp')\n(2, 'Quux')", "(1, 'Z***')\n(2, 'Q***')"],
  ['{"id":1,"x":"Zorp"}\n', '{"id":1,"x":"Z***"}\n'],
  ["id,x\n1,Zorp", "id,x\n1,Z***"],
  [" id | x\n----+---\n  1 | Zorp\n(1 row)", " id | x\n----+---\n  1 | Z***\n(1 row)"],
])("an alias stays masked in %j", async (text, masked) => {
  expect(maskedText(text, await optionsFor("SELECT id, surname AS x FROM t"))).toBe(masked);
});

test("outputs that have no name are told by their position", async () => {
  const options = await optionsFor("SELECT count(*), lower(surname) FROM t GROUP BY 2", "mysql");
  expect(maskedText('[{"count(*)":3,"lower(surname)":"zorp"}]', options)).toBe(
    `[{"count(*)":3,"lower(surname)":"${HIDDEN}"}]`,
  );
});

test("a person's row without column names shows only its short numbers", async () => {
  expect(maskedText("[(1, 'Zorp', 1098761234)]", await optionsFor("SELECT * FROM customers"))).toBe(
    `[(1, '${HIDDEN}', 0)]`,
  );
});

test("an alias does not earn a column the choice made for another", async () => {
  const profile = profileWith({ choices: [{ fields: ["email"], action: "keep" }] });
  const options = await optionsFor("SELECT surname AS email, email AS a, email || surname AS b FROM t");
  expect(maskedText('[{"email":"Zorp","a":"z@a.io","b":"z@a.ioZorp"}]', { ...options, profile })).toBe(
    `[{"email":"Z***","a":"z@a.io","b":"${HIDDEN}"}]`,
  );
});

test("an error does not quote a sensitive column's value", async () => {
  const error = { ...textResult('invalid input syntax for type integer: "Zorp"'), isError: true };
  const masked = await maskResult(error, await optionsFor("SELECT surname::int FROM t"));
  expect(textIn(masked)).toBe(`invalid input syntax for type integer: "${HIDDEN}"`);
});
