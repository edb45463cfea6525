import { afterAll, beforeAll, expect, test } from "vitest";
import { createEmptyDatabase } from "@/test/database";
import { type MariaDb, startMariaDb } from "@/test/mariadb";
import { connectDirectly, openSource } from "@/test/sql-source";
import { namedQueryLineage } from "./named-lineage";

const TABLE = `CREATE TABLE people (email varchar(80) UNIQUE, pin int NOT NULL);
  INSERT INTO people VALUES ('mar"k''er: marker@example.com', 70707)`;

let mariaDb: MariaDb;
beforeAll(async () => {
  mariaDb = await startMariaDb();
}, 120_000);
afterAll(() => mariaDb.stop());

const DATABASES = {
  postgres: {
    create: createEmptyDatabase,
    failing: [
      "SELECT email::int FROM people",
      "SELECT email::json FROM people",
      "SELECT email::date FROM people",
      "SELECT current_setting(email) FROM people",
      "SELECT ('t' || pin)::regclass FROM people",
      "SELECT make_date(pin, 13, 1) FROM people",
      "SELECT (ARRAY[1])[1] + get_byte('a', pin) FROM people",
    ],
  },
  mysql: {
    create: () => mariaDb.createDatabase(),
    failing: [
      "SELECT extractvalue('<a/>', concat('~', email)) FROM people",
      "UPDATE people SET pin = email",
      "UPDATE people SET pin = email + 1",
    ],
  },
};

test.each(Object.entries(DATABASES))(
  "%s: an error quotes no row, but names what is mistyped",
  async (_, database) => {
    const url = await database.create();
    await (await connectDirectly(url))(TABLE);
    const { execute } = await openSource(url);

    for (const sql of [...database.failing, "INSERT INTO people SELECT * FROM people"]) {
      const answer = await execute(sql);
      expect(answer, sql).toMatch(/^SQL_ERROR.*SQLSTATE/s);
      expect(answer, sql).not.toMatch(/mar|70707/);
    }
    expect(await execute("SELECT emial FROM people")).toContain("emial");
    expect(await execute("INSERT INTO people VALUES ('a', NULL)")).toContain("pin");
  },
);

test.each(Object.entries(DATABASES))("%s: a named query has lineage", async (kind, database) => {
  const sql = "SELECT lower(email) AS contact FROM people WHERE pin = :pin";
  const queries = { find: { sql, description: "Finds one.", parameters: { pin: { type: "integer" } } } };
  const { connection } = await openSource(await database.create(), { queries });

  const lineages = await Promise.all(
    (await connection.list()).map(({ definition }) => namedQueryLineage(kind, definition)),
  );
  expect(lineages.filter(Boolean)).toMatchObject([
    { outputs: [{ name: "contact", from: [{ table: "people", column: "email" }] }], unresolved: [] },
  ]);
});
