-- Announces each step of a held call on commit, whichever statement took it, and at no round trip of its own.
-- The topics are those of lib/db/signals.ts.

CREATE FUNCTION signal_held_call() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NEW.status = 'approved' THEN
    PERFORM pg_notify('gatehouse', 'approved:' || NEW.id);
  END IF;
  IF (NEW.status, NEW.delivered_at) IS DISTINCT FROM (OLD.status, OLD.delivered_at) THEN
    PERFORM pg_notify('gatehouse', 'call:' || NEW.id);
  END IF;
  RETURN NULL;
END
$$;

CREATE TRIGGER held_calls_signal
  AFTER INSERT OR UPDATE OF status, delivered_at, heard_pending ON held_calls
  FOR EACH ROW EXECUTE FUNCTION signal_held_call();
