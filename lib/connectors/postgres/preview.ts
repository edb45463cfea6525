import pg from "pg";
import type { Lookup } from "../sql/dialect";
import type { PreviewDialect, Reference, Table, TableKind } from "../sql/preview/dialect";

const namesOf = (relation: string, numbers: string) => `ARRAY(
  SELECT a.attname FROM unnest(${numbers}) WITH ORDINALITY AS member (number, position)
  JOIN pg_attribute a ON a.attrelid = ${relation} AND a.attnum = member.number ORDER BY member.position)`;

const FAMILY = "(SELECT c.oid UNION SELECT relid::oid FROM pg_partition_tree(c.oid))";

const TABLE = `
  SELECT json_build_object(
    'schema', n.nspname,
    'table', c.relname,
    'kind', CASE WHEN c.relkind IN ('r', 'p') THEN 'table' ELSE 'view' END,
    'estimatedRows', (
      SELECT COALESCE(sum(reltuples::bigint), 0) FROM pg_class WHERE oid IN ${FAMILY} AND relkind = 'r' AND reltuples > 0),
    'hidesRows', row_security_active(c.oid),
    'hasHeirs', c.relkind = 'r' AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid),
    'columns', ARRAY(
      SELECT json_build_object(
        'name', attname,
        'type', format_type(atttypid, atttypmod),
        'isGenerated', attgenerated <> '',
        'startsUnique', attidentity <> '' OR COALESCE(
          pg_get_expr(adbin, adrelid) ~ '^(nextval|gen_random_uuid|uuidv[47])\\(',
          (SELECT typdefault IS NULL FROM pg_type WHERE oid = atttypid)),
        'isHidden', false,
        'isReadable', has_column_privilege(c.oid, attnum, 'SELECT'))
      FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
      WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum),
    'uniqueKeys', ARRAY(
      SELECT json_build_object(
        'name', (SELECT relname FROM pg_class WHERE oid = i.indexrelid),
        'columns', ${namesOf("c.oid", "(i.indkey::int2[])[0:i.indnkeyatts - 1]")},
        'isPrimary', i.indisprimary,
        'isPlain', i.indexprs IS NULL AND i.indpred IS NULL
          AND pg_get_indexdef(i.indexrelid) !~ ' NULLS NOT DISTINCT| COLLATE ')
      FROM pg_index i WHERE i.indrelid = c.oid AND i.indisunique ORDER BY i.indexrelid),
    'triggers', ARRAY(
      SELECT json_build_object('kind', kind, 'name', name, 'intercepts', type & 3 = 3, 'events', ARRAY(
        SELECT event FROM (VALUES (4, 'insert'), (8, 'delete'), (16, 'update'), (32, 'truncate')) AS bits (bit, event)
        WHERE type & bit > 0))
      FROM (
        SELECT 'trigger', tgname, tgtype::int FROM pg_trigger
        WHERE tgrelid IN ${FAMILY} AND NOT tgisinternal AND tgenabled <> 'D'
        UNION
        SELECT 'rule', rulename, CASE ev_type WHEN '2' THEN 16 WHEN '3' THEN 4 ELSE 8 END FROM pg_rewrite
        WHERE ev_class = c.oid AND ev_type <> '1' AND ev_enabled <> 'D'
      ) AS hooks (kind, name, type) ORDER BY kind, name, type)
  ) AS found
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.oid = to_regclass($1)`;

const actionOf = (code: string, cascade: string) =>
  `CASE ${code} WHEN 'c' THEN '${cascade}' WHEN 'n' THEN 'set null' WHEN 'd' THEN 'set default' END`;

/** A key between partitioned tables has a copy for each partition, of which only the topmost counts. */
const REFERENCES = `
  SELECT json_strip_nulls(json_build_object(
    'child', json_build_object('schema', n.nspname, 'table', child.relname),
    'columns', ${namesOf("k.conrelid", "k.conkey")},
    'parentColumns', ${namesOf("k.confrelid", "k.confkey")},
    'onDelete', ${actionOf("k.confdeltype", "delete")},
    'onUpdate', ${actionOf("k.confupdtype", "update")})) AS found
  FROM pg_class c
  JOIN pg_constraint k ON k.contype = 'f' AND k.confrelid IN ${FAMILY}
  JOIN pg_class child ON child.oid = k.conrelid
  JOIN pg_namespace n ON n.oid = child.relnamespace
  WHERE c.oid = to_regclass($1)
    AND NOT EXISTS (SELECT FROM pg_constraint WHERE oid = k.conparentid AND confrelid IN ${FAMILY})
  ORDER BY n.nspname, child.relname, k.conname`;

const VIEWS = `
  SELECT json_build_object('name', c.relname, 'kind', 'view') AS found
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('v', 'f') AND lower(c.relname) = ANY ($1::text[])
    AND (pg_table_is_visible(c.oid) OR lower(n.nspname) = ANY ($2::text[]))`;

const SHORT_TYPE = /^(smallint|integer|bigint|boolean|real|double precision)$/;

const pathInSql = (path: string[]) => path.map(pg.escapeIdentifier).join(".");

/** Each catalogue query builds its results in the shape that they are used in. */
async function find<Found>(rows: ReturnType<Lookup>): Promise<Found[]> {
  return (await rows).map(({ found }) => found as Found);
}

export const postgresPreviews: PreviewDialect = {
  name: "postgres",
  fold: (name) => name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()),
  quote: pg.escapeIdentifier,
  table: async (lookup, path) => (await find<Table>(lookup(TABLE, [pathInSql(path)])))[0],
  references: (lookup, { schema, table }) =>
    find<Reference>(lookup(REFERENCES, [pathInSql([schema, table])])),
  unusualAmong: (lookup, names, schemas) =>
    find<{ name: string; kind: TableKind }>(lookup(VIEWS, [names, schemas])),
  mark(values, salt) {
    const hash = `sha256(convert_to('${salt}' || ROW(${values.join(", ")})::text, 'UTF8'))`;
    return `('x' || encode(substr(${hash}, 1, 8), 'hex'))::bit(60)::bigint`;
  },
  stored: (value, type) => `CAST((${value}) AS ${type})`,
  excerpt: (value, type, length) => (SHORT_TYPE.test(type) ? value : `left((${value})::text, ${length})`),
};
