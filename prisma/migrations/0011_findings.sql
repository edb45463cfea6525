-- CreateTable
CREATE TABLE "findings" (
    "id" TEXT NOT NULL,
    "run_id" TEXT NOT NULL,
    "agent_id" TEXT NOT NULL,
    "call_id" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "kinds" TEXT[],
    "sealed_quotes" BYTEA NOT NULL,
    "passages" TEXT[],
    "found_at" TIMESTAMPTZ(3) NOT NULL,
    "dismissed_by" TEXT,
    "dismissed_at" TIMESTAMPTZ(3),

    CONSTRAINT "findings_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "dismissed_passages" (
    "digest" TEXT NOT NULL,

    CONSTRAINT "dismissed_passages_pkey" PRIMARY KEY ("digest")
);

-- CreateTable
CREATE TABLE "dismissed_definitions" (
    "tool_id" TEXT NOT NULL,
    "pin" TEXT NOT NULL,
    "dismissed_by" TEXT NOT NULL,
    "dismissed_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "dismissed_definitions_pkey" PRIMARY KEY ("tool_id","pin")
);

-- CreateIndex
CREATE INDEX "findings_run_id_found_at_idx" ON "findings"("run_id", "found_at");

-- CreateIndex
CREATE INDEX "findings_call_id_idx" ON "findings"("call_id");

-- CreateIndex
CREATE INDEX "findings_dismissed_at_id_idx" ON "findings"("dismissed_at", "id");

-- CreateIndex
CREATE INDEX "findings_passages_idx" ON "findings" USING GIN ("passages");
