-- AlterTable
ALTER TABLE "agents" ADD COLUMN     "observe_until" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "held_calls" ADD COLUMN     "public_message" TEXT;

-- CreateTable
CREATE TABLE "policy_versions" (
    "version" INTEGER NOT NULL,
    "sealed_rules" BYTEA NOT NULL,
    "actor_id" TEXT NOT NULL,
    "restored_from" INTEGER,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "policy_versions_pkey" PRIMARY KEY ("version")
);

-- CreateTable
CREATE TABLE "budget_spends" (
    "key" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "amount" DECIMAL(38,0) NOT NULL,

    CONSTRAINT "budget_spends_pkey" PRIMARY KEY ("key","expires_at")
);

-- One statement, so that a budget's lock is never held across a round trip of its own.
CREATE FUNCTION charge_budgets(charges json, moment timestamptz) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  -- Always in the same order, so that two calls cannot each hold a lock that the other wants.
  PERFORM pg_advisory_xact_lock(2, lock)
  FROM (SELECT hashtext(key) AS lock FROM json_to_recordset(charges) AS charge(key text) ORDER BY 1) AS locks;

  IF EXISTS (
    SELECT FROM json_to_recordset(charges) AS charge(key text, amount numeric, ceiling numeric)
    WHERE charge.ceiling < charge.amount + (
      SELECT coalesce(sum(amount), 0) FROM budget_spends WHERE key = charge.key AND expires_at > moment)
  ) THEN
    RETURN false;
  END IF;

  INSERT INTO budget_spends (key, expires_at, amount)
  SELECT * FROM json_to_recordset(charges) AS charge(key text, expires_at timestamptz, amount numeric)
  ON CONFLICT (key, expires_at) DO UPDATE SET amount = budget_spends.amount + excluded.amount;
  RETURN true;
END
$$;
