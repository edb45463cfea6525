-- What Prisma's schema language cannot say.

CREATE FUNCTION refuse_record_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'records are append-only: % is refused', TG_OP;
END
$$;

CREATE TRIGGER records_append_only
  BEFORE UPDATE OR DELETE OR TRUNCATE ON records
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_record_change();

-- Each leaves out the rows that its search never wants, which keeps appending cheap.
CREATE INDEX records_not_done_idx ON records (status, id) WHERE status <> 'done';
CREATE INDEX records_tool_idx ON records (tool, id) WHERE tool IS NOT NULL;
CREATE INDEX records_untraced_idx ON records (id) WHERE trace_id IS NULL;

ALTER TABLE grants ADD CONSTRAINT grants_one_holder CHECK (num_nonnulls(agent_id, team_id) = 1);
ALTER TABLE installation ADD CONSTRAINT installation_single_row CHECK (id = 1);
