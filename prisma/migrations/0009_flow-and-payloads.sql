-- CreateTable
CREATE TABLE "flow_reads" (
    "id" BIGSERIAL NOT NULL,
    "run_id" TEXT NOT NULL,
    "call_id" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "source_id" TEXT NOT NULL,
    "confidential" BOOLEAN NOT NULL,
    "opens_window" BOOLEAN NOT NULL,
    "overflowed" BOOLEAN NOT NULL,
    "sealed" BYTEA,
    "written_by" BIGINT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "flow_reads_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "payload_batches" (
    "chain" TEXT NOT NULL,
    "last_seq" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "sealed" BYTEA NOT NULL,

    CONSTRAINT "payload_batches_pkey" PRIMARY KEY ("chain","last_seq")
);

-- CreateIndex
CREATE INDEX "flow_reads_run_id_written_by_idx" ON "flow_reads"("run_id", "written_by");

-- CreateIndex
CREATE INDEX "flow_reads_expires_at_idx" ON "flow_reads"("expires_at");

-- CreateIndex
CREATE INDEX "payload_batches_at_idx" ON "payload_batches" USING BRIN ("at");

-- Encrypted bytes do not compress, and trying costs more than storing them.
ALTER TABLE flow_reads ALTER COLUMN sealed SET STORAGE EXTERNAL;
ALTER TABLE payload_batches ALTER COLUMN sealed SET STORAGE EXTERNAL;
ALTER INDEX payload_batches_at_idx SET (autosummarize = on);
-- A commit of small calls then stays in its row, and costs no second table and index.
ALTER TABLE payload_batches SET (toast_tuple_target = 8160);
