-- Finds the latest model calls, however many tool calls lie between them.
CREATE INDEX records_model_call_idx ON records (id) WHERE kind IN ('model.started', 'model.ended');
