import pg from "pg";
import { describe, expect, it, onTestFinished } from "vitest";
import { createDatabase, createEmptyDatabase } from "@/test/database";
import { migrate } from "./migrate";

async function connect(url) {
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

it("applies each migration once when processes start together", async () => {
  const url = await createEmptyDatabase();
  await Promise.all([migrate(url), migrate(url), migrate(url)]);

  const applied = "SELECT name FROM migrations ORDER BY id";
  const { rows } = await (await connect(url)).query(applied);
  expect(rows).toContainEqual({ name: "0001_initial-schema" });
  expect(rows).toEqual((await (await connect(await createDatabase())).query(applied)).rows);
});

it("refuses a database that a newer version has migrated", async () => {
  const url = await createDatabase();
  await (await connect(url)).query("INSERT INTO migrations (name, run_on) VALUES ('9999_future', now())");
  await expect(migrate(url)).rejects.toThrow("A newer Gatehouse has migrated this database (9999_future)");
});

it("leaves a database unchanged when its tables are in the way", async () => {
  const url = await createEmptyDatabase();
  const database = await connect(url);
  await database.query("CREATE TABLE users (id int)");
  await expect(migrate(url)).rejects.toThrow('relation "users" already exists');
  expect((await database.query("SELECT to_regclass('agents') AS found")).rows).toEqual([{ found: null }]);
});

describe("what the drift check cannot see", () => {
  it.each([
    ["UPDATE records SET kind = 'other'", "records are append-only"],
    ["DELETE FROM records", "records are append-only"],
    ["TRUNCATE records", "records are append-only"],
    ["INSERT INTO grants (id, pattern, created_at) VALUES ('g', '*', now())", "grants_one_holder"],
    [
      "INSERT INTO grants (id, pattern, created_at, agent_id, team_id) VALUES ('g', '*', now(), 'a', 't')",
      "grants_one_holder",
    ],
    ["INSERT INTO installation (id, sealed_root_key) VALUES (2, '')", "installation_single_row"],
  ])("refuses %s", async (statement, cause) => {
    const database = await connect(await createDatabase());
    await expect(database.query(statement)).rejects.toThrow(cause);
  });

  it("has the partial indexes on records", async () => {
    const database = await connect(await createDatabase());
    const { rows } = await database.query("SELECT indexname FROM pg_indexes WHERE indexdef LIKE '% WHERE %'");
    expect(rows.map((row) => row.indexname)).toEqual(
      expect.arrayContaining([
        "records_minted_run_idx",
        "records_model_call_idx",
        "records_not_done_idx",
        "records_tool_idx",
        "records_untraced_idx",
      ]),
    );
  });
});
