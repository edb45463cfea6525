-- Without these, a search by time or by run reads the whole log.

-- It keeps one range of times for each stretch of the table, so an insert seldom touches it.
CREATE INDEX "records_at_idx" ON "records" USING BRIN ("at") WITH (autosummarize = on);

-- An agent's own run has the agent's id, and is found by that.
CREATE INDEX records_minted_run_idx ON records (run_id, id) WHERE run_id <> agent_id;
