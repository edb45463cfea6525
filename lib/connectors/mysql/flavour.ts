import { SECOND } from "@/lib/core/clock";
import { mysqlSyntax } from "@/lib/facts/sql/mysql/syntax";
import type { Syntax } from "@/lib/facts/sql/tokens";
import type { Bounds } from "../sql/dialect";
import type { Client } from "./client";

/** How one server reads SQL and names its settings. */
export interface Flavour {
  syntax: Syntax;
  /** The statement that readies a fresh session. */
  setup(mode: "read" | "write", bounds: Bounds): string;
  /** The setting that limits the time of a statement. */
  timeLimit(timeoutMs: number): string;
}

const PROBE = `SELECT VERSION(), @@sql_mode,
  @@character_set_client = 'utf8mb4' AND @@character_set_results = 'utf8mb4' LIMIT 1`;

/** Ask just after a reset, which on some servers also resets the character set. */
export async function learnFlavour(client: Client): Promise<Flavour> {
  const [[version, sqlMode, speaksUtf8]] = await client.command<[[string, string, unknown]]>(PROBE);
  const modes = sqlMode.match(/\w+/g) ?? [];
  const isMariaDb = version.includes("MariaDB");
  const readOnly = isMariaDb && Number.parseFloat(version) < 11.1 ? "tx_read_only" : "transaction_read_only";

  const timeLimit = (timeoutMs: number) =>
    isMariaDb ? `max_statement_time = ${timeoutMs / SECOND}` : `max_execution_time = ${timeoutMs}`;

  return {
    syntax: mysqlSyntax(modes),
    timeLimit,
    setup(mode, { maxRows, timeoutMs }) {
      const settings = [
        ...(Number(speaksUtf8) ? [] : ["NAMES utf8mb4"]),
        // The guard's reading of quotes must stay the server's, even if the global mode changes.
        `sql_mode = '${modes.join(",")}'`,
        "autocommit = 0",
        `${readOnly} = ${mode === "read" ? 1 : 0}`,
        `sql_select_limit = ${mode === "read" ? maxRows + 1 : "DEFAULT"}`,
        timeLimit(timeoutMs),
      ];
      return `SET ${settings.join(", ")}`;
    },
  };
}
