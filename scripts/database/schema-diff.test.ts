import pg from "pg";
import { expect, it } from "vitest";
import { createDatabase } from "@/test/database";
import { diffAgainstSchema } from "./schema-diff";

it.each([
  ["a missing column", "ALTER TABLE users DROP COLUMN name", 'ADD COLUMN     "name"'],
  ["a stray column", "ALTER TABLE users ADD COLUMN stray int", 'DROP COLUMN "stray"'],
  ["a missing index", "DROP INDEX users_email_key", 'CREATE UNIQUE INDEX "users_email_key"'],
])("reports %s with the SQL that mends it", async (_name, damage, repair) => {
  const url = await createDatabase();
  const database = new pg.Client(url);
  await database.connect();
  await database.query(damage);

  const sql = await diffAgainstSchema(url);
  expect(sql).toContain(repair);
  await database.query(sql);
  await database.end();
  expect(await diffAgainstSchema(url)).toBeUndefined();
});
