import { expect } from "@playwright/test";
import type { Product } from "../support/product";

/** A digest of each table, taken once the work that the product does on its own has come to rest. */
export async function restingState(product: Product): Promise<Record<string, string>> {
  const busy = `SELECT FROM sources WHERE health = 'starting'
    UNION ALL SELECT FROM held_calls WHERE status IN ('approved', 'running')
    UNION ALL SELECT FROM deliveries WHERE status = 'queued'`;
  await expect.poll(() => product.sql(busy)).toEqual([]);
  return storedState(product);
}

/** What the periodic check of sources writes, and what is added up from the other tables. */
const BACKGROUND_TABLES = [
  "source_faults",
  "call_tallies",
  "tallied_chains",
  "counted_records",
  "tool_uses",
  "alerts",
  "checkpoints",
];

export async function storedState(product: Product): Promise<Record<string, string>> {
  const tables = await product.sql(
    "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename <> ALL ($1)",
    [BACKGROUND_TABLES],
  );
  const digests = tables.map(
    ({ tablename }) => `(
      SELECT md5(string_agg(text, '' ORDER BY text))
      FROM (SELECT (to_jsonb(stored) - 'checked_at')::text AS text FROM "${tablename}" stored) texts
    ) AS "${tablename}"`,
  );
  const [state] = await product.sql(`SELECT ${digests.join(", ")}`);
  return state;
}
