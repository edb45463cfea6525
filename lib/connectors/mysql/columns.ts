import mysql from "mysql2";
import type { Json } from "@/lib/json/value";
import type { Cell, Column } from "../sql/dialect";
import { decodeFloat, decodeInteger, decodeJson, parameterText } from "../sql/values";

const { Types, TypedParameter } = mysql;
/** A 32-bit float needs at most this many digits. */
const FLOAT_DIGITS = 9;

export function columnOf(field: mysql.FieldPacket, hasTrueOrigin: boolean): Column {
  const { name, schema, orgTable: table, orgName: column } = field;
  return {
    name,
    origin: hasTrueOrigin && schema && table && column ? { schema, table, column } : undefined,
    decode: decoderOf(field),
  };
}

function decoderOf({ columnType, extendedFormat }: mysql.FieldPacket): Column["decode"] {
  if (columnType === Types.JSON || extendedFormat === "json") return (cell: Cell) => decodeJson(String(cell));
  if (columnType === Types.LONGLONG) return decodeInteger;
  if (columnType === Types.DOUBLE) return decodeFloat;
  if (columnType === Types.FLOAT) return decodeSingle;
  if (columnType === Types.BIT) return (bits: Buffer) => decodeInteger(BigInt(hexOf(bits)).toString());
  return (cell: Cell) => (Buffer.isBuffer(cell) ? hexOf(cell) : cell);
}

const hexOf = (bytes: Buffer) => `0x${bytes.toString("hex")}`;

/** Widened to a double, 0.1 would read 0.10000000149011612. */
function decodeSingle(cell: string | number): Json {
  const single = Math.fround(Number(cell));
  for (let digits = 1; digits < FLOAT_DIGITS; digits++) {
    const shorter = Number(single.toPrecision(digits));
    if (Math.fround(shorter) === single) return shorter;
  }
  return Number(single.toPrecision(FLOAT_DIGITS));
}

/** The driver would turn these into objects that have lost their type and reference system. */
export const keepBytes: mysql.TypeCast = (field, next) =>
  field.type === "GEOMETRY" || field.type === "VECTOR" ? field.buffer() : next();

/** Numbers go as integers or decimals. As doubles or text, a large id would also match its neighbours. */
export function encodeParameter(value: Json) {
  if (value === null || typeof value === "boolean" || typeof value === "string") return value;
  const text = parameterText(value);
  if (/^-?\d{1,18}$/.test(text)) return TypedParameter.BIGINT(text);
  if (/^-?[\d.]{1,65}$/.test(text)) return TypedParameter.DECIMAL(text);
  return typeof value === "number" ? value : text;
}
