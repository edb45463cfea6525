-- CreateTable
CREATE TABLE "conversation_notes" (
    "key" TEXT NOT NULL,
    "sealed" BYTEA NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "conversation_notes_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE INDEX "conversation_notes_expires_at_idx" ON "conversation_notes"("expires_at");
