-- CreateTable
CREATE TABLE "checkpoints" (
    "number" INTEGER NOT NULL,
    "text" TEXT NOT NULL,

    CONSTRAINT "checkpoints_pkey" PRIMARY KEY ("number")
);

-- CreateTable
CREATE TABLE "erasures" (
    "id" SERIAL NOT NULL,
    "scope" TEXT NOT NULL,
    "scope_id" TEXT NOT NULL,
    "before" BIGINT NOT NULL,

    CONSTRAINT "erasures_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "capture_windows" (
    "agent_id" TEXT NOT NULL,
    "percent" DOUBLE PRECISION NOT NULL,
    "until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "capture_windows_pkey" PRIMARY KEY ("agent_id")
);

-- CreateTable
CREATE TABLE "captures" (
    "call_id" TEXT NOT NULL,
    "agent_id" TEXT NOT NULL,
    "run_id" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "sealed" BYTEA NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "captures_pkey" PRIMARY KEY ("call_id")
);

-- CreateIndex
CREATE INDEX "captures_agent_id_call_id_idx" ON "captures"("agent_id", "call_id");

-- CreateIndex
CREATE INDEX "captures_expires_at_idx" ON "captures"("expires_at");

-- Retention says so for its own transaction. This guards against mistakes only: a deletion that no signed
-- checkpoint accounts for fails verification, however it was made.
CREATE OR REPLACE FUNCTION refuse_record_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'DELETE' AND current_setting('gatehouse.retention', true) = 'on' THEN
    RETURN NULL;
  END IF;
  RAISE EXCEPTION 'records are append-only: % is refused', TG_OP;
END
$$;
