-- AlterTable
ALTER TABLE "held_calls" ADD COLUMN     "edited_digest" TEXT;

-- CreateIndex
CREATE INDEX "held_calls_edited_digest_idx" ON "held_calls"("edited_digest");
