import { isDeepStrictEqual } from "node:util";

/** What an update alters, ready to be recorded. Undefined if it alters nothing. */
export function changedFields<Row extends object>(
  row: Row,
  update: Partial<Row>,
): { before: Partial<Row>; after: Partial<Row> } | undefined {
  const fields = (Object.keys(update) as (keyof Row)[]).filter(
    (field) => update[field] !== undefined && !isDeepStrictEqual(update[field], row[field]),
  );
  if (fields.length === 0) return undefined;

  const pick = (from: Partial<Row>) =>
    Object.fromEntries(fields.map((field) => [field, from[field]])) as Partial<Row>;
  return { before: pick(row), after: pick(update) };
}
