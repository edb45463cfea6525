import type { Entry } from "./entry";

const BATCH = `
  json_to_recordset($1::json) AS batch(
    chain text, seq int, at numeric, kind text, actor_id text, trace_id text, agent_id text,
    run_id text, tool text, status text, data json, hash text, opens text, closes boolean)`;

const insertFrom = (rows: string) => `
  INSERT INTO records (chain, seq, at, kind, actor_id, trace_id, agent_id, run_id, tool, status, data, hash)
  SELECT chain, seq, to_timestamp(at / 1000), kind, actor_id, trace_id, agent_id, run_id, tool, status, data, hash
  FROM ${rows}`;

const RECORDS_ONLY = insertFrom(BATCH);

const RECORDS_AND_DISPATCHES = `
  WITH batch AS (SELECT * FROM ${BATCH}),
  opened AS (
    INSERT INTO dispatches (call_id, agent_id, run_id, tool, arguments_digest, process_id)
    SELECT trace_id, agent_id, run_id, tool, opens, $2 FROM batch WHERE opens IS NOT NULL),
  closed AS (
    DELETE FROM dispatches WHERE call_id = ANY (ARRAY(SELECT trace_id FROM batch WHERE closes)))
  ${insertFrom("batch")}`;

export interface Statement {
  name: string;
  text: string;
  values: string[];
}

/** One statement for any number of records. `rows` are the entries as their chain linked them. */
export function insertStatement(entries: Entry[], rows: string[], processId: string): Statement {
  const batch = `[${rows.join(",")}]`;
  return entries.some(touchesDispatch)
    ? { name: "insert-records-and-dispatches", text: RECORDS_AND_DISPATCHES, values: [batch, processId] }
    : { name: "insert-records", text: RECORDS_ONLY, values: [batch] };
}

function touchesDispatch(entry: Entry): boolean {
  return "traceId" in entry && Boolean(entry.opensDispatch || entry.closesDispatch);
}
