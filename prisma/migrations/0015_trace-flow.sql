-- Few calls match a row of flow control. They are listed, and looked up by run to find what a read has stopped.
CREATE INDEX records_flow_idx ON records (run_id) WHERE data::text LIKE '%"flow":{"concerns":%';
