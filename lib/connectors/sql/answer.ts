import { stringifyJson } from "@/lib/json/stringify";
import { type JsonObject, setMember } from "@/lib/json/value";
import type { Delivery } from "../connector";
import { toError, tooLarge } from "../faults";
import { dataAnswer } from "../tools";
import type { Bounds, Outcome } from "./dialect";

/** Room for what surrounds the rows. */
const ENVELOPE_BYTES = 512;

export function answerWith(outcome: Outcome, { maxRows, maxBytes }: Bounds): Delivery {
  const { columns, report } = outcome;
  if (report && columns.length === 0) return dataAnswer(report);

  const names = uniqueNames(columns.map(({ name }) => name));
  const rows = fitting(objectsOf(outcome), maxBytes);
  const cutBy = rows.length < outcome.rows.length ? "resultBytes" : outcome.cutBy;
  // A write has been committed by now, and must be reported even if none of its rows fit.
  if (cutBy && rows.length === 0 && !report) throw toError(tooLarge(maxBytes));

  const limit = `${cutBy} limit of ${cutBy === "maxRows" ? maxRows : `${maxBytes} bytes`}`;
  const advice = report ? "The statement itself ran in full." : "Narrow the query, or page through it.";
  const answer = dataAnswer({
    ...report,
    rows,
    rowCount: rows.length,
    truncated: Boolean(cutBy),
    ...(cutBy && { notice: `More rows were left out at the ${limit}. ${advice}` }),
  });
  const origins = columns.flatMap(({ origin }, index) => (origin ? [[names[index], origin]] : []));
  return { origins: Object.fromEntries(origins), ...answer };
}

export function* objectsOf({ columns, rows }: Outcome): Generator<JsonObject> {
  const names = uniqueNames(columns.map(({ name }) => name));
  for (const row of rows) {
    const object: JsonObject = {};
    columns.forEach((column, index) => {
      const cell = row[index] ?? null;
      setMember(object, names[index] as string, cell === null ? null : column.decode(cell as never));
    });
    yield object;
  }
}

/** The first items that fit in an answer, which holds each twice: as JSON, and as JSON inside a string. */
export function fitting(items: Iterable<JsonObject>, maxBytes: number): JsonObject[] {
  const kept: JsonObject[] = [];
  let bytes = ENVELOPE_BYTES;
  for (const item of items) {
    const text = stringifyJson(item);
    bytes += Buffer.byteLength(text) + Buffer.byteLength(JSON.stringify(text));
    if (bytes > maxBytes) break;
    kept.push(item);
  }
  return kept;
}

/** A repeated name gets the first of `_2`, `_3` and so on that no other column has. */
export function uniqueNames(names: string[]): string[] {
  const taken = new Set(names);
  const lastSuffix = new Map<string, number>();
  return names.map((name) => {
    let suffix = (lastSuffix.get(name) ?? 0) + 1;
    while (suffix > 1 && taken.has(`${name}_${suffix}`)) suffix++;
    lastSuffix.set(name, suffix);
    const unique = suffix === 1 ? name : `${name}_${suffix}`;
    taken.add(unique);
    return unique;
  });
}
