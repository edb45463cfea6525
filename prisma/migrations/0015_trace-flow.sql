-- Few calls match a row of flow control. They are looked up by run, to find what a read has stopped.
CREATE INDEX records_flow_idx ON records (run_id) WHERE strpos(data::text, '"flow":{"concerns":') > 0;

-- Every insert tests these conditions, and `strpos` is several times quicker than `LIKE`.
DROP INDEX records_shadow_verdict_idx, records_observed_idx;
CREATE INDEX records_shadow_verdict_idx ON records (trace_id) WHERE strpos(data::text, '"shadowVerdict":"') > 0;
CREATE INDEX records_observed_idx ON records (trace_id) WHERE strpos(data::text, '"observed":[') > 0;
