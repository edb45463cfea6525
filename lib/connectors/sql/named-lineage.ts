import type { Lineage } from "@/lib/facts/sql/lineage";
import { mysqlSyntax } from "@/lib/facts/sql/mysql/syntax";
import { postgresSyntax } from "@/lib/facts/sql/postgres/syntax";
import { sqlFacts } from "@/lib/facts/sql/read";
import type { JsonObject } from "@/lib/json/value";
import { numberPlaceholders } from "./placeholders";

/** How a named query's description ends. */
const STATEMENT = /(?:^|\n\n)Runs: (.*)$/s;

/** The lineage of a database source's named query, from its pinned definition. Undefined for any other tool. */
export async function namedQueryLineage(
  sourceKind: "postgres" | "mysql",
  { description }: JsonObject,
): Promise<Lineage | undefined> {
  const written = typeof description === "string" ? STATEMENT.exec(description)?.[1] : undefined;
  if (written === undefined) return undefined;

  const syntax = sourceKind === "postgres" ? postgresSyntax : mysqlSyntax();
  const { sql } = numberPlaceholders(written, syntax, (position) =>
    sourceKind === "postgres" ? `$${position}` : "?",
  );
  return (await sqlFacts([{ dialect: sourceKind, value: sql }])).lineage;
}
