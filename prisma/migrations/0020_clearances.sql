-- CreateTable
CREATE TABLE "clearances" (
    "call_id" TEXT NOT NULL,
    "reference" TEXT NOT NULL,
    "agent_id" TEXT NOT NULL,
    "run_id" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "effect" "Effect" NOT NULL,
    "zone" "Zone" NOT NULL,
    "content" "Content" NOT NULL,
    "was_held" BOOLEAN NOT NULL,
    "sealed_restorations" BYTEA,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "clearances_pkey" PRIMARY KEY ("call_id")
);

-- CreateIndex
CREATE INDEX "clearances_reference_idx" ON "clearances"("reference");

-- CreateIndex
CREATE INDEX "clearances_expires_at_idx" ON "clearances"("expires_at");
