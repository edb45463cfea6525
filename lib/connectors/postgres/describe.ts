import type { JsonObject } from "@/lib/json/value";
import type { Lookup, TableFilter } from "../sql/dialect";

const namesOf = (relation: string, numbers: string) => `(
  SELECT json_agg(attname ORDER BY position) FROM unnest(${numbers}) WITH ORDINALITY AS key (number, position)
  JOIN pg_attribute ON attrelid = ${relation} AND attnum = number)`;

const USE = "'SELECT, INSERT, UPDATE'";

/** A partition is listed only when asked for by name, and so is anything in a system schema. */
const TABLES = `
  WITH page AS (
    SELECT c.oid, n.nspname, c.relname, c.relkind
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')
      AND COALESCE(n.nspname = $1::text, n.nspname !~ '^(pg_|information_schema$)')
      AND COALESCE(lower($2::text) IN (lower(c.relname), lower(n.nspname || '.' || c.relname)), NOT c.relispartition)
      AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, ${USE})
    ORDER BY n.nspname, c.relname OFFSET $3 LIMIT $4
  )
  SELECT json_strip_nulls(json_build_object(
    'schema', nspname,
    'table', relname,
    'kind', CASE WHEN relkind IN ('v', 'm') THEN 'view' ELSE 'table' END,
    'comment', obj_description(page.oid, 'pg_class'),
    'columns', (
      SELECT json_agg(json_build_object(
        'column', attname,
        'type', format_type(atttypid, atttypmod),
        'values', (SELECT json_agg(enumlabel ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = atttypid),
        'nullable', NOT attnotnull,
        'default', CASE WHEN attidentity <> '' THEN 'identity' ELSE pg_get_expr(adbin, adrelid) END,
        'comment', col_description(attrelid, attnum)
      ) ORDER BY attnum)
      FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
      WHERE attrelid = page.oid AND attnum > 0 AND NOT attisdropped
        AND has_column_privilege(attrelid, attnum, ${USE})),
    'primaryKey', (
      SELECT ${namesOf("conrelid", "conkey")} FROM pg_constraint WHERE conrelid = page.oid AND contype = 'p'),
    'uniqueKeys', (
      SELECT json_agg(${namesOf("indrelid", "(indkey::int2[])[:indnkeyatts - 1]")} ORDER BY indexrelid)
      FROM pg_index
      WHERE indrelid = page.oid AND indisunique AND NOT indisprimary AND indpred IS NULL AND indexprs IS NULL),
    'foreignKeys', (
      SELECT json_agg(json_build_object(
        'columns', ${namesOf("conrelid", "conkey")},
        'references', json_build_object(
          'schema', space.nspname, 'table', target.relname, 'columns', ${namesOf("confrelid", "confkey")})
      ) ORDER BY conname)
      FROM pg_constraint
      JOIN pg_class target ON target.oid = confrelid JOIN pg_namespace space ON space.oid = target.relnamespace
      WHERE conrelid = page.oid AND contype = 'f' AND NOT (target.relispartition AND conparentid <> 0))
  )) AS description
  FROM page ORDER BY nspname, relname`;

export async function describeSchema(lookup: Lookup, { schema, table, offset, limit }: TableFilter) {
  const rows = await lookup(TABLES, [schema, table, offset, limit]);
  return rows.map(({ description }) => description as JsonObject);
}
