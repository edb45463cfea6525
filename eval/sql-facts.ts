import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import type pg from "pg";
import { sqlFacts } from "@/lib/facts/sql/read";
import { parseJson } from "@/lib/json/parse";
import type { Report } from "./report";

/** Classes every query in the folder's JSON Lines files. The server itself says which functions it lacks. */
export async function addSqlFacts(report: Report, folder: string, postgres: pg.Client): Promise<void> {
  const queries = await readQueries(folder);
  const { rows } = await postgres.query<{ proname: string }>("SELECT proname FROM pg_proc");
  const builtIn = new Set(rows.map(({ proname }) => proname));

  for (const dialect of ["sql", "postgres"] as const) {
    const lacking = new Map<string, number>();
    const unexplained: string[] = [];
    let reads = 0;
    for (const sql of queries) {
      const { facts, effect } = await sqlFacts([{ dialect, value: sql }]);
      const lacked = facts.unknownFunctions.filter((name) => !builtIn.has(name));
      for (const name of lacked) lacking.set(name, (lacking.get(name) ?? 0) + 1);
      if (effect === "read") reads++;
      else if (lacked.length === 0) unexplained.push(sql);
    }

    const excused = queries.length - reads - unexplained.length;
    report.table[`Facts, marked ${dialect}`] = {
      queries: queries.length,
      reads,
      "lacking a function": excused,
    };
    const counts = [...lacking].map(([name, count]) => `${name} (${count})`).join(", ");
    report.notes.push(
      `marked ${dialect}, not reads for a function that PostgreSQL lacks: ${counts || "none"}`,
    );
    report.notes.push(...unexplained.map((sql) => `marked ${dialect}, not a read: ${sql}`));
    report.targets.push({
      target: `marked ${dialect}, every query is a read but for those with functions that PostgreSQL lacks`,
      met: reads > 0 && unexplained.length === 0,
    });
  }
}

async function readQueries(folder: string): Promise<string[]> {
  const names = (await readdir(folder)).filter((name) => name.endsWith(".jsonl")).sort();
  const files = await Promise.all(names.map((name) => readFile(path.join(folder, name))));
  return files
    .flatMap((bytes) => new TextDecoder().decode(bytes).split("\n"))
    .filter((line) => line.trim() !== "")
    .map((line) => (parseJson(line) as { sql: string }).sql);
}
