import type pg from "pg";
import type { Json } from "@/lib/json/value";
import { toError, tooLarge } from "../faults";
import type { Bounds, Cell, Statement } from "../sql/dialect";
import { connectionLost } from "../sql/faults";
import { hideValues } from "../sql/hide-values";
import { notAllowed, serverRefusal } from "../sql/refusal";
import { RowBuffer } from "../sql/row-buffer";
import { parameterText } from "../sql/values";
import { type Client, isServerError } from "./client";

const QUERY_CANCELED = "57014";
/** Errors after which the server hangs up. Their severity says so too, but in the server's language. */
const FATAL_STATE = /^(57P|25P0[34])/;
/** Constraints, transactions, resources, rights and names that are taken. An error with a position quotes only the statement. */
const NAMES_ONLY_STATE = /^(23|25|2B|40|53|55P03|57|42501|42P0[67]|42701|42710|22001|08P01)/;

export interface Flight {
  before?: string[];
  statement: Statement;
  /** Makes the server stop after this many rows. */
  rowLimit?: number;
  after?: string[];
  /** Takes the last column of every row, which is then no part of the reply. */
  onMark?(mark: string): void;
}

export interface Reply {
  fields: pg.FieldDef[];
  buffer: RowBuffer;
  /** Such as `UPDATE 3`. */
  tag: string;
}

/**
 * Sends a statement and those around it in one round trip. Each goes by the extended protocol, which takes no
 * second statement, and after an error the server skips the rest: nothing runs unless all before it did.
 */
export function exchange(client: Client, flight: Flight, bounds: Bounds): Promise<Reply> {
  const { before = [], statement, rowLimit = 0, after = [], onMark } = flight;
  const values = statement.params.map(encodeParameter);
  const reply: Reply = { fields: [], buffer: new RowBuffer(bounds), tag: "" };
  let completed = 0;
  client.maxMessageBytes = bounds.maxBytes;

  return new Promise((resolve, reject) => {
    const complete = ({ text = "" } = {}) => {
      if (completed++ === before.length) reply.tag = text;
    };
    const refuseCopy = () => {
      reject(notAllowed("COPY cannot use STDIN or STDOUT here. Use INSERT or SELECT."));
      client.drop();
    };
    const query = {
      submit(connection: pg.Connection) {
        connection.stream.cork();
        for (const sql of before) send(connection, sql);
        send(connection, statement.sql, { values, rowLimit });
        for (const sql of after) send(connection, sql);
        connection.sync();
        connection.stream.uncork();
      },
      handleRowDescription({ fields }: { fields: pg.FieldDef[] }) {
        reply.fields = onMark ? fields.slice(0, -1) : fields;
      },
      handleDataRow({ fields }: { fields: Cell[] }) {
        if (completed !== before.length) return;
        onMark?.(String(fields.pop()));
        reply.buffer.add(fields);
      },
      handleCommandComplete: complete,
      handlePortalSuspended: () => complete(),
      handleEmptyQuery: () => complete(),
      handleCopyInResponse: refuseCopy,
      handleCopyData: refuseCopy,
      handleError: (error: unknown) =>
        reject(client.overflowed ? toError(tooLarge(bounds.maxBytes)) : explain(error)),
      handleReadyForQuery: () => resolve(reply),
    };
    client.driver.query(query);
  });
}

function send(
  connection: pg.Connection,
  text: string,
  main?: { values: (string | null)[]; rowLimit: number },
) {
  connection.parse({ name: "", text, types: [] }, true);
  connection.bind({ values: main?.values }, true);
  if (main) connection.describe({ type: "P" }, true);
  connection.execute({ rows: String(main?.rowLimit ?? 0) }, true);
}

function explain(error: unknown): Error {
  if (!isServerError(error) || FATAL_STATE.test(error.code) || /^(FATAL|PANIC)$/.test(error.severity ?? "")) {
    return connectionLost();
  }
  // `detail` is left out: it quotes rows, with no column origins to mask them by.
  const quotesNoRow = error.position !== undefined || NAMES_ONLY_STATE.test(error.code);
  const message = quotesNoRow
    ? [error.message, error.hint].filter(Boolean).join(". ")
    : hideValues(error.message);
  return serverRefusal({ message, sqlState: error.code, timedOut: error.code === QUERY_CANCELED });
}

/** A list becomes an array, and an object JSON. */
function encodeParameter(value: Json): string | null {
  if (value === null) return null;
  return Array.isArray(value) ? `{${value.map(encodeElement).join(",")}}` : parameterText(value);
}

function encodeElement(value: Json): string {
  if (value === null || Array.isArray(value)) return encodeParameter(value) ?? "NULL";
  return `"${parameterText(value).replace(/["\\]/g, "\\$&")}"`;
}
