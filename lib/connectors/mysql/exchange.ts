import type mysql from "mysql2";
import { toError, tooLarge } from "../faults";
import type { Bounds, Cell, Outcome, Statement } from "../sql/dialect";
import { connectionLost } from "../sql/faults";
import { hideValues } from "../sql/hide-values";
import { serverRefusal } from "../sql/refusal";
import { RowBuffer } from "../sql/row-buffer";
import { decodeInteger } from "../sql/values";
import { type Client, isOversized, isServerError } from "./client";
import { columnOf, encodeParameter, keepBytes } from "./columns";
import type { OriginCheck } from "./origins";

/** Interrupted, and past the time limit of MariaDB and of MySQL. */
const TIMED_OUT = [1317, 1969, 3024];
/** Shutting down, killed and idle too long: the server hangs up after these. */
const FATAL = [1053, 1927, 4031];
/** Broken constraints and unknown or ambiguous names. Like mistakes in the statement (42…), they quote no row. */
const NAMES_ONLY = [1048, 1052, 1136, 1264, 1364, 1406, 1451, 1452, 3819, 4025];

export interface ExchangeOptions {
  bounds: Bounds;
  /** Answer without waiting for rows beyond the bounds. */
  mayStopEarly: boolean;
  hasTrueOrigin: OriginCheck;
}

export interface Reply extends Outcome {
  /** False if the server was still sending rows that nobody wants. */
  isComplete: boolean;
}

/** Streams a statement's first result set. Values are bound by the server, never written into the SQL. */
export function exchange(
  client: Client,
  { sql, params }: Statement,
  { bounds, mayStopEarly, hasTrueOrigin }: ExchangeOptions,
): Promise<Reply> {
  const buffer = new RowBuffer(bounds);
  let fields: mysql.FieldPacket[] = [];
  let header: mysql.ResultSetHeader | undefined;
  let resultSets = 0;
  let rowCount = 0;
  client.limitPackets(bounds.maxBytes);

  return new Promise<Reply>((resolve, reject) => {
    const finish = (isComplete: boolean) => {
      const report = {
        affectedRows: decodeInteger(header?.affectedRows ?? rowCount),
        ...(Number(header?.insertId) ? { insertId: decodeInteger(header?.insertId ?? 0) } : {}),
        ...(resultSets > 1 && { resultSetsLeftOut: resultSets - 1 }),
      };
      const columns = fields.map((field) => columnOf(field, hasTrueOrigin(field)));
      resolve({ columns, rows: buffer.rows, cutBy: buffer.cutBy, report, isComplete });
    };
    const onRow = (row: Cell[]) => {
      rowCount++;
      if (buffer.cutBy && mayStopEarly) finish(false);
      else buffer.add(row);
    };

    const options = { sql, typeCast: keepBytes };
    const command =
      params.length > 0
        ? client.driver.execute(options, params.map(encodeParameter))
        : client.driver.query(options);
    client.driver.once("error", reject);
    command
      .on("fields", (described: mysql.FieldPacket[] | undefined) => {
        if (described && ++resultSets === 1) fields = described;
      })
      .on("result", (result: unknown) => {
        if (!Array.isArray(result)) header = result as mysql.ResultSetHeader;
        else if (resultSets === 1) onRow(result);
      })
      .on("error", reject)
      .on("end", () => {
        client.driver.off("error", reject);
        finish(true);
      });
  }).catch((error) => {
    throw isOversized(error) ? toError(tooLarge(bounds.maxBytes)) : explain(error);
  });
}

export function explain(error: unknown): Error {
  if (!isServerError(error) || FATAL.includes(error.errno)) return connectionLost();
  const { message, errno, sqlState } = error;
  return serverRefusal({
    message: `${sqlState.startsWith("42") || NAMES_ONLY.includes(errno) ? message : hideValues(message)} (error ${errno})`,
    sqlState,
    timedOut: TIMED_OUT.includes(errno),
  });
}
