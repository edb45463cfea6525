import { holdingConcerns } from "@/lib/flow/concerns";
import { ALL_AGENTS, FIGURES, STRETCHES, VERDICTS } from "./figures";
import { BUCKETS, bucketOf } from "./histogram";

/** Timing a call costs several times as much as counting it, so a pass times at most this many for each agent and quarter hour. */
const MOST_TIMED = 32;

const each = (names: readonly string[], write: (name: string) => string) => names.map(write).join(", ");

/** Most records are of an allowed call with nothing to mask. Searching the text for that is quicker than parsing it. */
const IS_PLAIN = `
  kind IN ('call.settled', 'call.dispatched')
  AND strpos(data::text, '"verdict":"allow"') > 0 AND strpos(data::text, '"masked":') = 0`;

const IS_JUDGEMENT = "kind IN ('call.held', 'call.denied')";

const IS_BY_FLOW = `
  (data ->> 'code' = 'FLOW_DENIED' OR (data -> 'reasons')::jsonb ?| '{${Object.keys(holdingConcerns)}}')`;

const noneEarlier = (condition: string) => `NOT EXISTS (
  SELECT FROM records AS earlier WHERE trace_id = records.trace_id AND id < records.id AND ${condition} OFFSET 0)`;

/** A held call is judged again when it is approved. Only its first verdict counts, and it is stopped only once. */
const BATCH = `
  SELECT id, trace_id, agent_id, tool, at, kind, date_bin('15 minutes', at, 'epoch') AS quarter,
    CASE WHEN is_plain THEN 'allow' WHEN NOT ${IS_JUDGEMENT} OR ${noneEarlier("true")} THEN data ->> 'verdict' END AS verdict,
    CASE WHEN ${IS_JUDGEMENT} AND ${IS_BY_FLOW} THEN ${noneEarlier(IS_BY_FLOW)} END AS stopped,
    CASE WHEN kind = 'call.denied' THEN data ->> 'code' END AS code,
    CASE WHEN is_plain OR strpos(data::text, '"masked":') = 0 THEN 0
      ELSE (SELECT coalesce(sum(value::int), 0) FROM json_each_text(data #> '{inspection,masked}')) END AS masked
  FROM (
    SELECT *, ${IS_PLAIN} AS is_plain FROM records
    WHERE chain = $1 AND seq > $2 AND seq <= $3 AND status IS NOT NULL OFFSET 0
  ) AS records`;

const QUARTERS = `
  SELECT agent_id, quarter, min(id) AS first_id, max(id) AS last_id,
    ${each(VERDICTS, (verdict) => `count(*) FILTER (WHERE verdict = '${verdict}') AS ${verdict}`)},
    count(*) FILTER (WHERE stopped) AS stopped, sum(masked) AS masked,
    array_agg(trace_id) FILTER (WHERE kind = 'call.settled') AS ended
  FROM batch GROUP BY agent_id, quarter`;

/** Every nth call is timed, and stands for those up to the next. A call's steps are spread over its records. */
const TIMED = `
  SELECT agent_id, quarter, least(stride, cardinality(ended) - place + 1) AS weight, ${bucketOf("micros")} AS bucket
  FROM quarters,
    LATERAL (SELECT (cardinality(ended) - 1) / ${MOST_TIMED} + 1 AS stride) AS sampling,
    LATERAL (
      SELECT * FROM unnest(ended) WITH ORDINALITY AS calls(trace_id, place) WHERE (place - 1) % stride = 0 OFFSET 0
    ) AS call,
    LATERAL (
      SELECT sum((step.value ->> 'micros')::bigint) AS micros FROM records, json_each(data -> 'steps') AS step
      WHERE records.trace_id = call.trace_id AND step.key <> 'execute'
    ) AS steps
  WHERE micros IS NOT NULL`;

/** Repeats each row for every tally that it belongs to: its agent's and everyone's, in each length. */
const intoTallies = (rows: string) => `
  ${rows}, unnest('{${STRETCHES}}'::int[]) AS minutes, unnest(ARRAY[agent_id, '${ALL_AGENTS}']) AS whose,
  date_bin(minutes * interval '1 minute', quarter, 'epoch') AS start`;

const HISTOGRAMS = `
  SELECT whose, minutes, start, array_agg(bucket) AS buckets, array_agg(weight) AS weights
  FROM (
    SELECT whose, minutes, start, bucket, sum(weight)::int AS weight FROM ${intoTallies("timed")} GROUP BY 1, 2, 3, 4
  ) AS filled
  GROUP BY 1, 2, 3`;

const ADD_TALLIES = `
  INSERT INTO call_tallies AS tally (agent_id, minutes, at, first_id, last_id, ${FIGURES}, latency)
  SELECT counts.*, ARRAY(
    SELECT coalesce(weights[array_position(buckets, bucket)], 0) FROM generate_series(1, ${BUCKETS}) AS bucket)
  FROM (
    SELECT whose, minutes, start, min(first_id), max(last_id), ${each(FIGURES, (name) => `sum(${name}) AS ${name}`)}
    FROM ${intoTallies("quarters")} GROUP BY 1, 2, 3
  ) AS counts LEFT JOIN histograms USING (whose, minutes, start)
  ON CONFLICT (agent_id, minutes, at) DO UPDATE SET
    ${each(FIGURES, (name) => `${name} = tally.${name} + excluded.${name}`)},
    first_id = least(tally.first_id, excluded.first_id), last_id = greatest(tally.last_id, excluded.last_id),
    latency = ARRAY(SELECT had + added FROM unnest(tally.latency, excluded.latency) AS counts(had, added))`;

/** Allowed calls are most of the log, and are found without help. */
const ADD_COUNTED = `
  INSERT INTO counted_records (figure, record_id)
  SELECT verdict, id FROM batch WHERE verdict <> 'allow'
  UNION ALL SELECT 'stopped', id FROM batch WHERE stopped
  UNION ALL SELECT 'masked', id FROM batch WHERE masked > 0`;

const ADD_USES = `
  INSERT INTO tool_uses AS known (agent_id, tool, last_at)
  SELECT agent_id, tool, max(at) FROM batch
  WHERE verdict IS NOT NULL AND tool IS NOT NULL AND code IS DISTINCT FROM 'TOOL_NOT_GRANTED' GROUP BY agent_id, tool
  ON CONFLICT (agent_id, tool) DO UPDATE SET last_at = greatest(known.last_at, excluded.last_at)`;

/** Adds up the records of chain $1 after seq $2, up to seq $3. */
export const TALLY_STATEMENT = `
  WITH batch AS MATERIALIZED (${BATCH}), quarters AS (${QUARTERS}), timed AS MATERIALIZED (${TIMED}),
    histograms AS MATERIALIZED (${HISTOGRAMS}), counted AS (${ADD_COUNTED}), uses AS (${ADD_USES})
  ${ADD_TALLIES}`;
