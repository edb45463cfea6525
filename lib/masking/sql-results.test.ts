import { expect, test } from "vitest";
import { sqlFacts } from "@/lib/facts/sql/read";
import { createEmptyDatabase } from "@/test/database";
import { connectDirectly, openSource } from "@/test/sql-source";
import { MaskingPolicy } from "./policy";
import { maskResult } from "./result";
import { defaultMaskingSettings } from "./settings";

/** No list or pattern knows it, so only its column can give it away. */
const NAME = "Zqxwv";

const DISGUISES = [
  "SELECT first_name AS x FROM customers",
  "SELECT upper(first_name), count(*) FROM customers GROUP BY 1",
  "SELECT row_to_json(c), c::text, to_jsonb(c) ->> 'first_name' FROM customers c",
  "SELECT b FROM customers t(a, b)",
  "SELECT e.* FROM customers c, json_each_text(row_to_json(c)) e",
  "SELECT 1 AS a, 'b' AS b UNION SELECT * FROM customers",
  "SELECT *, first_name AS id FROM customers",
  "SELECT 1 AS x_2, 1 AS x, first_name AS x FROM customers",
  "SELECT first_name AS x, 1 AS rows FROM customers",
  "SELECT first_name AS status, lower(first_name) AS rows FROM customers",
];

test("a name stays masked however PostgreSQL is asked for it", async () => {
  const url = await createEmptyDatabase();
  const run = await connectDirectly(url);
  await run(`CREATE TABLE customers AS SELECT 1 AS id, '${NAME}'::text AS first_name`);
  const source = await openSource(url);
  const { full: profile } = new MaskingPolicy(defaultMaskingSettings);

  for (const sql of DISGUISES) {
    const { result, origins } = await source.deliver("query", { sql });
    const { lineage } = await sqlFacts([{ dialect: "postgres", value: sql }]);
    const masked = await maskResult(result, { content: "records", profile, sql: { lineage, origins } });
    expect(JSON.stringify(result), sql).toMatch(new RegExp(NAME, "i"));
    expect(JSON.stringify(masked.result), sql).not.toMatch(new RegExp(NAME, "i"));
  }
});
