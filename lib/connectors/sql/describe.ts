import type { Delivery } from "../connector";
import { toError, tooLarge } from "../faults";
import { dataAnswer, errorAnswer } from "../tools";
import { fitting } from "./answer";
import type { Dialect, Lookup } from "./dialect";

const TABLES_A_PAGE = 100;

export async function describeTables(
  { dialect, lookup, maxBytes }: { dialect: Dialect; lookup: Lookup; maxBytes: number },
  { table, schema, offset = 0 }: { table?: string; schema?: string; offset?: number },
): Promise<Delivery> {
  const filter = { table: table || null, schema: schema || null, offset, limit: TABLES_A_PAGE + 1 };
  const found = await dialect.describe(lookup, filter);
  if (table && offset === 0 && found.length === 0) {
    return errorAnswer(
      "TABLE_NOT_FOUND",
      "No table or view of that name is visible. Leave out table to list them.",
    );
  }

  const tables = fitting(found.slice(0, TABLES_A_PAGE), maxBytes);
  const truncated = tables.length < found.length;
  if (truncated && tables.length === 0) throw toError(tooLarge(maxBytes));
  return dataAnswer({ tables, truncated, ...(truncated && { nextOffset: offset + tables.length }) });
}
