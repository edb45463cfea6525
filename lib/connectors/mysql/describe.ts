import type { Json, JsonObject } from "@/lib/json/value";
import type { Lookup, TableFilter } from "../sql/dialect";

const ALL = "LIMIT 1000000";

const TABLES = `
  SELECT table_schema AS space, table_name AS name, table_type AS type, table_comment AS comment
  FROM information_schema.tables
  WHERE table_schema NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')`;

/** The server is quick only if a constant names the schema, so each of these asks about one. */
const columnsAmong = (tables: string) => `
  SELECT table_name AS owner, column_name AS name, column_type AS type, is_nullable AS nullable,
    column_default AS fallback, extra AS extra, column_comment AS comment
  FROM information_schema.columns WHERE table_schema = ? AND table_name IN (${tables})
  ORDER BY ordinal_position ${ALL}`;

const keysAmong = (tables: string) => `
  SELECT table_name AS owner, constraint_name AS name, column_name AS member,
    referenced_table_schema AS space, referenced_table_name AS target, referenced_column_name AS counterpart
  FROM information_schema.key_column_usage WHERE table_schema = ? AND table_name IN (${tables})
  ORDER BY constraint_name, ordinal_position ${ALL}`;

export async function describeSchema(
  lookup: Lookup,
  filter: TableFilter,
  database: string,
): Promise<JsonObject[]> {
  const described: JsonObject[] = [];
  for (const [schema, tables] of groupBy(await findTables(lookup, filter, database), ({ space }) => space)) {
    const params = [schema, ...tables.map(({ name }) => name)] as Json[];
    const placeholders = tables.map(() => "?").join(", ");
    const columns = groupBy(await lookup(columnsAmong(placeholders), params), ({ owner }) => owner);
    const keys = groupBy(await lookup(keysAmong(placeholders), params), ({ owner }) => owner);
    for (const { name, type, comment } of tables) {
      const isView = String(type).includes("VIEW");
      described.push({
        schema: String(schema),
        table: String(name),
        kind: isView ? "view" : "table",
        ...(comment && !isView ? { comment } : {}),
        columns: (columns.get(name) ?? []).map(describeColumn),
        ...describeKeys(keys.get(name) ?? []),
      });
    }
  }
  return described;
}

/** By default, the tables of the URL's database. If it names none, those of every database. */
function findTables(lookup: Lookup, { schema, table, offset, limit }: TableFilter, database: string) {
  const isQualified = !schema && table?.includes(".");
  const conditions = Object.entries({
    "table_schema = ?": schema ?? (isQualified ? null : database),
    "LOWER(?) IN (LOWER(table_name), LOWER(CONCAT(table_schema, '.', table_name)))": table,
  }).filter(([, value]) => value);
  const where = conditions.map(([condition]) => ` AND ${condition}`).join("");
  const order = "ORDER BY CAST(table_schema AS BINARY), CAST(table_name AS BINARY)";
  return lookup(`${TABLES}${where} ${order} LIMIT ? OFFSET ?`, [
    ...conditions.map(([, value]) => value),
    limit,
    offset,
  ]);
}

function describeColumn({ name, type, nullable, fallback, extra, comment }: JsonObject): JsonObject {
  const standard = String(extra).includes("auto_increment") ? "auto_increment" : (fallback ?? "NULL");
  return {
    column: String(name),
    type: String(type),
    nullable: nullable === "YES",
    ...(standard !== "NULL" && { default: standard }),
    ...(comment ? { comment } : {}),
  };
}

function describeKeys(members: JsonObject[]): JsonObject {
  const listOf = (key: JsonObject[], field: string) => key.map((member) => String(member[field]));
  const uniqueKeys: Json[] = [];
  const foreignKeys: Json[] = [];
  let primaryKey: Json | undefined;

  for (const key of groupBy(members, ({ name, target }) => `${Boolean(target)} ${name}`).values()) {
    const [{ name, space, target } = {}] = key;
    const columns = listOf(key, "member");
    if (target) {
      const references = { schema: String(space), table: target, columns: listOf(key, "counterpart") };
      foreignKeys.push({ columns, references });
    } else if (name === "PRIMARY") primaryKey = columns;
    else uniqueKeys.push(columns);
  }
  return {
    ...(primaryKey && { primaryKey }),
    ...(uniqueKeys.length > 0 && { uniqueKeys }),
    ...(foreignKeys.length > 0 && { foreignKeys }),
  };
}

export function groupBy<Key>(rows: JsonObject[], keyOf: (row: JsonObject) => Key): Map<Key, JsonObject[]> {
  const groups = new Map<Key, JsonObject[]>();
  for (const row of rows) {
    const group = groups.get(keyOf(row)) ?? [];
    group.push(row);
    groups.set(keyOf(row), group);
  }
  return groups;
}
