import type { JsonObject } from "@/lib/json/value";
import type { ReachedTable, TableName } from "../preview";
import type { Lookup } from "../sql/dialect";
import type { PreviewDialect, Reference, Table, TableColumn, TableKind } from "../sql/preview/dialect";
import { groupBy } from "./describe";

// The server is quick only if constants name the schema and the table.

const TABLES = `
  SELECT table_schema AS space, table_name AS name, table_type AS type, table_rows AS estimate,
    (SELECT transactions FROM information_schema.engines e WHERE e.engine = t.engine) AS transactions
  FROM information_schema.tables t`;

const COLUMNS = `
  SELECT column_name AS name, column_type AS type, extra AS extra, column_default AS fallback,
    is_nullable AS nullable, privileges AS rights
  FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position`;

const UNIQUE_KEYS = `
  SELECT index_name AS name, column_name AS member, sub_part AS prefix
  FROM information_schema.statistics WHERE table_schema = ? AND table_name = ? AND non_unique = 0
  ORDER BY index_name, seq_in_index`;

const TRIGGERS = `
  SELECT trigger_name AS name, event_manipulation AS event, action_timing AS timing
  FROM information_schema.triggers WHERE event_object_schema = ? AND event_object_table = ? ORDER BY trigger_name`;

const REFERENCES = `
  SELECT constraint_schema AS space, table_name AS child, constraint_name AS name,
    delete_rule AS deleting, update_rule AS updating
  FROM information_schema.referential_constraints
  WHERE CAST(unique_constraint_schema AS BINARY) = ? AND CAST(referenced_table_name AS BINARY) = ?
  ORDER BY constraint_schema, table_name, constraint_name`;

const REFERRING_COLUMNS = `
  SELECT column_name AS member, referenced_column_name AS counterpart FROM information_schema.key_column_usage
  WHERE table_schema = ? AND table_name = ? AND constraint_name = ? AND referenced_table_name IS NOT NULL
  ORDER BY ordinal_position`;

const SHORT_TYPE = /^(\w*int|decimal|float|double|bit|date|datetime|time|timestamp|year)\b(?<!point)/;

async function findTable(lookup: Lookup, path: string[]): Promise<Table | undefined> {
  const inSchema = `table_schema = ${path.length > 1 ? "?" : "DATABASE()"}`;
  const [found] = await lookup(`${TABLES} WHERE ${inSchema} AND table_name = ?`, path.slice(-2));
  if (!found) return undefined;

  const names = [String(found.space), String(found.name)];
  const columns = (await lookup(COLUMNS, names)).map(columnOf);
  const keys = groupBy(await lookup(UNIQUE_KEYS, names), ({ name }) => String(name));
  return {
    schema: String(found.space),
    table: String(found.name),
    kind: kindOf(found),
    estimatedRows: Number(found.estimate),
    hidesRows: false,
    hasHeirs: false,
    columns,
    uniqueKeys: [...keys].map(([name, members]) => ({
      name,
      columns: members.map(({ member }) => String(member)),
      isPrimary: name === "PRIMARY",
      isPlain: members.every(({ member, prefix }) => member && !prefix),
    })),
    triggers: (await lookup(TRIGGERS, names)).map(({ name, event, timing }) => ({
      kind: "trigger",
      name: String(name),
      events: String(event).toLowerCase().split(","),
      intercepts: timing === "BEFORE",
    })),
  };
}

function kindOf({ type, transactions }: JsonObject): TableKind {
  if (String(type).includes("VIEW")) return "view";
  return transactions === "YES" ? "table" : "untransactional";
}

function columnOf({ name, type, extra, fallback, nullable, rights }: JsonObject): TableColumn {
  const isGenerated = /(VIRTUAL|STORED) GENERATED/.test(String(extra));
  const startsNull = nullable === "YES" && (fallback ?? "NULL") === "NULL" && !isGenerated;
  return {
    name: String(name),
    type: String(type),
    isGenerated,
    startsUnique: startsNull || String(extra).includes("auto_increment"),
    isHidden: String(extra).includes("INVISIBLE"),
    isReadable: String(rights).includes("select"),
  };
}

async function findReferences(lookup: Lookup, { schema, table }: TableName): Promise<Reference[]> {
  const references: Reference[] = [];
  for (const { space, child, name, deleting, updating } of await lookup(REFERENCES, [schema, table])) {
    const [onDelete, onUpdate] = [actionOf(String(deleting), "delete"), actionOf(String(updating), "update")];
    if (!onDelete && !onUpdate) continue;
    const members = await lookup(REFERRING_COLUMNS, [space, child, name].map(String));
    references.push({
      child: { schema: String(space), table: String(child) },
      columns: members.map(({ member }) => String(member)),
      parentColumns: members.map(({ counterpart }) => String(counterpart)),
      onDelete,
      onUpdate,
    });
  }
  return references;
}

function actionOf(rule: string, cascade: ReachedTable["action"]): ReachedTable["action"] | undefined {
  if (rule === "CASCADE") return cascade;
  return rule === "SET NULL" ? "set null" : undefined;
}

async function unusualAmong(lookup: Lookup, names: string[], schemas: string[]) {
  const isAmong = (column: string, values: string[]) =>
    `LOWER(${column}) IN (${values.map(() => "?").join(", ")})`;
  const inSchemas = schemas.length > 0 ? ` OR ${isAmong("table_schema", schemas)}` : "";
  const where = `(table_schema = DATABASE()${inSchemas}) AND ${isAmong("table_name", names)}`;
  const tables = await lookup(`${TABLES} WHERE ${where}`, [...schemas, ...names]);
  return tables
    .map((table) => ({ name: String(table.name), kind: kindOf(table) }))
    .filter(({ kind }) => kind !== "table");
}

/** Text is left as it is, because a cast would give it a collation of its own. */
function stored(value: string, type: string): string {
  if (/^(tiny|small|medium|big)?int\b/.test(type)) {
    return `CAST(CAST((${value}) AS DECIMAL(65, 0)) AS ${type.includes("unsigned") ? "UNSIGNED" : "SIGNED"})`;
  }
  const [castable] =
    /^(decimal|datetime|date|time)\b(\([\d,]+\))?/.exec(type.replace("timestamp", "datetime")) ?? [];
  return castable ? `CAST((${value}) AS ${castable})` : `(${value})`;
}

export const mysqlPreviews: PreviewDialect = {
  name: "mysql",
  fold: (name) => name,
  quote: (name) => `\`${name.replaceAll("`", "``")}\``,
  table: findTable,
  references: findReferences,
  unusualAmong,
  mark(values, salt) {
    const parts = values.map((value) => `COALESCE(HEX(CONCAT(${value})), '-')`);
    return `CAST(CONV(LEFT(SHA2(CONCAT_WS(',', '${salt}', ${parts.join(", ")}), 256), 15), 16, 10) AS UNSIGNED)`;
  },
  stored,
  excerpt: (value, type, length) => (SHORT_TYPE.test(type) ? value : `LEFT(${value}, ${length})`),
};
