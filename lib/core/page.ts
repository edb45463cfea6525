import { z } from "zod";

export interface Page<Item> {
  items: Item[];
  /** Pass it as `cursor` for the following page. Null on the last. */
  next: string | null;
}

export const pageQuery = z.strictObject({
  cursor: z
    .string()
    .regex(/^[\w-]{1,100}$/, "must be the `next` of an earlier page")
    .optional(),
  limit: z.coerce.number().int().min(1).max(5000).default(100),
});

/** A name or an id to filter a list by. PostgreSQL would refuse a NUL. */
export const filterText = z
  .string()
  .max(200)
  .regex(/^[^\0]*$/, "must not contain a NUL character");

/** Makes a page from rows that were fetched with one more than the limit. */
export function toPage<Row, Item>(
  rows: Row[],
  limit: number,
  view: { cursor(row: Row): string; item(row: Row): Item },
): Page<Item> {
  const shown = rows.slice(0, limit);
  const last = shown.at(-1);
  return { items: shown.map(view.item), next: last && rows.length > limit ? view.cursor(last) : null };
}
