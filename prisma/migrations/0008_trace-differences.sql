-- Few calls differ under shadow rules or observe mode. Their text is searched, so that no insert has to parse JSON.
CREATE INDEX records_shadow_verdict_idx ON records (trace_id) WHERE data::text LIKE '%"shadowVerdict":"%';
CREATE INDEX records_observed_idx ON records (trace_id) WHERE data::text LIKE '%"observed":[%';
