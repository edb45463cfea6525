import pg from "pg";
import { type Clock, SECOND } from "@/lib/core/clock";
import type { Json } from "@/lib/json/value";
import type { Cell, Column, Statement } from "../sql/dialect";
import { decodeFloat, decodeInteger, decodeJson } from "../sql/values";

type Decode = (text: string) => Json;
type Fetch = (statement: Statement) => Promise<Cell[][]>;

const { builtins } = pg.types;
const TEXT_ARRAY: number = 1009;
/** How long a rename made outside Gatehouse can go unnoticed. */
const REMEMBER_FOR = 5 * SECOND;

/** Every other type keeps the server's text, which loses nothing. */
const DECODERS = new Map<number, Decode>([
  [builtins.BOOL, (text) => text === "t"],
  [builtins.INT2, Number],
  [builtins.INT4, Number],
  [builtins.OID, Number],
  [builtins.INT8, decodeInteger],
  [builtins.FLOAT4, decodeFloat],
  [builtins.FLOAT8, decodeFloat],
  [builtins.JSON, decodeJson],
  [builtins.JSONB, decodeJson],
]);

const CATALOGUE = `
  SELECT n.nspname, c.relname, a.attname, COALESCE(NULLIF(e.typbasetype, 0), e.oid)
  FROM ROWS FROM (
    pg_catalog.unnest($1::oid[]), pg_catalog.unnest($2::int2[]), pg_catalog.unnest($3::oid[])
  ) WITH ORDINALITY AS field (relation, number, type, position)
  LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = field.relation AND a.attnum = field.number
  LEFT JOIN pg_catalog.pg_class c ON c.oid = a.attrelid
  LEFT JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
  LEFT JOIN pg_catalog.pg_type e ON e.typdelim = ',' AND e.typarray = field.type
    AND e.oid = (SELECT typelem FROM pg_catalog.pg_type WHERE oid = field.type)
  ORDER BY field.position`;

const keyOf = ({ tableID, columnID, dataTypeID }: pg.FieldDef) => `${tableID} ${columnID} ${dataTypeID}`;

/** Turns the numbers in a row description into origins and decoders, asking the server only about new ones. */
export class ColumnCatalogue {
  readonly #clock: Clock;
  #known = new Map<string, Omit<Column, "name">>();
  #forgetAt = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Another catalogue, which shares nothing with this one. */
  blank(): ColumnCatalogue {
    return new ColumnCatalogue(this.#clock);
  }

  forget(): void {
    this.#known = new Map();
    this.#forgetAt = this.#clock.now() + REMEMBER_FOR;
  }

  async columnsOf(fields: pg.FieldDef[], fetch: Fetch): Promise<Column[]> {
    if (this.#clock.now() >= this.#forgetAt) this.forget();
    const known = this.#known;
    const unknown = fields.filter((field) => !known.has(keyOf(field)));
    if (unknown.length > 0) {
      const params = (["tableID", "columnID", "dataTypeID"] as const).map((id) =>
        unknown.map((field) => field[id]),
      );
      const rows = (await fetch({ sql: CATALOGUE, params })) as (string | null)[][];
      unknown.forEach((field, index) => {
        const [schema, table, column, elementType] = rows[index] ?? [];
        known.set(keyOf(field), {
          origin: schema && table && column ? { schema, table, column } : undefined,
          decode: elementType ? arrayOf(decoderOf(Number(elementType))) : decoderOf(field.dataTypeID),
        });
      });
    }
    return fields.map((field) => ({ name: field.name, decode: String, ...known.get(keyOf(field)) }));
  }
}

const decoderOf = (type: number): Decode => DECODERS.get(type) ?? String;

function arrayOf(decode: Decode): Decode {
  const split: Decode = pg.types.getTypeParser(TEXT_ARRAY);
  const decodeAll = (item: Json): Json => {
    if (Array.isArray(item)) return item.map(decodeAll);
    return item === null ? null : decode(item as string);
  };
  // A list could not show bounds such as `[0:1]=`.
  return (text) => (text.startsWith("{") ? decodeAll(split(text)) : text);
}
