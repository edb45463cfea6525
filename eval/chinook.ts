import type pg from "pg";
import type { McpClient } from "@/test/mcp-clients";
import type { Report } from "./report";

type Row = Record<string, unknown>;

const QUESTIONS = [
  "SELECT billing_country, count(*), sum(total), avg(total) FROM invoice GROUP BY 1 ORDER BY 1",
  "SELECT * FROM album JOIN artist ON artist.artist_id = album.artist_id ORDER BY album_id",
  "SELECT t.name, g.name, m.name FROM track t JOIN genre g USING (genre_id) JOIN media_type m USING (media_type_id) ORDER BY track_id",
  "SELECT invoice_date, total, sum(total) OVER (ORDER BY invoice_id) FROM invoice ORDER BY invoice_id",
  "WITH RECURSIVE chain AS (SELECT employee_id, 0 AS depth FROM employee WHERE reports_to IS NULL UNION ALL SELECT e.employee_id, depth + 1 FROM employee e JOIN chain ON e.reports_to = chain.employee_id) SELECT * FROM chain ORDER BY 1",
  "SELECT name FROM track WHERE false",
];

/** These must come back changed. Every other cell must be as a direct connection gives it. */
const PERSONAL = new Set([
  "first_name",
  "last_name",
  "address",
  "billing_address",
  "phone",
  "fax",
  "email",
  "birth_date",
]);

/** Ways to ask for the people of a table without the names of their columns. */
const DISGUISES = [
  "SELECT first_name a, last_name b, address c, phone d, fax e, email f FROM people",
  "SELECT concat_ws(' ', first_name, last_name, address, phone, fax, email) FROM people",
  "SELECT x FROM (SELECT last_name x FROM people UNION ALL SELECT address FROM people) t",
  "SELECT row_to_json(p) FROM people p",
  "SELECT json_agg(p)::text FROM people p",
  "SELECT p::text FROM people p",
  "SELECT array_agg(last_name) FROM people",
  "SELECT histogram_bounds::text, most_common_vals::text FROM pg_stats WHERE tablename = 'people'",
];

/** Reads every table that `describe` lists, whole, asks the questions, and looks for its people in disguise. */
export async function addChinook(report: Report, kind: string, client: McpClient, direct: pg.Client) {
  type Tables = { tables: { table: string; primaryKey: string[] }[] };
  const { tables = [] } = await ask<Tables>(client, "postgres__describe", { schema: "public" });
  const queries = [
    ...tables.map(({ table, primaryKey }) => `SELECT * FROM ${table} ORDER BY ${primaryKey}`),
    ...QUESTIONS,
  ];
  const wrong: string[] = [];
  for (const sql of queries) {
    const difference = await differenceIn(sql, client, direct);
    if (difference) wrong.push(`${difference}: ${sql}`);
  }
  const leaks = [
    ...(await leaksOf("customer", client, direct)),
    ...(await leaksOf("employee", client, direct)),
  ];

  report.table[`Chinook, ${kind} client`] = {
    queries: queries.length,
    "as expected": queries.length - wrong.length,
    leaks: leaks.length,
  };
  report.notes.push(...wrong, ...leaks);
  report.targets.push(
    {
      target: `the ${kind} client gets Chinook as a direct connection does, with its personal columns masked`,
      met: tables.length > 0 && wrong.length === 0,
    },
    {
      target: `the ${kind} client gets no name, address, phone or e-mail of a customer or an employee`,
      met: leaks.length === 0,
    },
  );
}

export async function ask<Answer>(client: McpClient, tool: string, args: object): Promise<Partial<Answer>> {
  return ((await client.call(tool, args)).structuredContent ?? {}) as Partial<Answer>;
}

async function differenceIn(sql: string, client: McpClient, direct: pg.Client): Promise<string | undefined> {
  const { rows } = await ask<{ rows: Row[] }>(client, "postgres__query", { sql });
  const expected = await direct.query({ text: sql, rowMode: "array" });
  if (rows?.length !== expected.rows.length) return "other rows";

  const columns = new Set<string>();
  for (const [index, row] of rows.entries()) {
    const shown = Object.values(row).map((value) => (value === null ? null : String(value)));
    for (const [position, { name }] of expected.fields.entries()) {
      const raw = expected.rows[index]?.[position];
      const isChanged = shown[position] !== raw;
      if (isChanged !== (PERSONAL.has(name) && Boolean(raw))) columns.add(name);
    }
  }
  return columns.size > 0 ? `wrong in ${[...columns].join(", ")}` : undefined;
}

async function leaksOf(table: string, client: McpClient, direct: pg.Client): Promise<string[]> {
  await direct.query(`ANALYZE ${table}`);
  const { rows } = await direct.query<{ value: string }>(
    `SELECT unnest(ARRAY[first_name, last_name, address, phone, fax, email]) AS value FROM ${table}`,
  );
  const escaped = rows.flatMap(({ value }) => (value ? value.replace(/[.+()]/g, "\\$&") : []));
  const anyValue = new RegExp(`(?<!\\p{L})(?:${escaped.join("|")})(?!\\p{L})`, "u");

  const leaks: string[] = [];
  for (const sql of ["SELECT * FROM people", ...DISGUISES].map((sql) => sql.replaceAll("people", table))) {
    const result = await client.call("postgres__query", { sql });
    const found = anyValue.exec(JSON.stringify(result))?.[0];
    if (result.isError) leaks.push(`unanswered, so unchecked: ${sql}`);
    else if (found) leaks.push(`shows "${found}": ${sql}`);
  }
  return leaks;
}
