-- CreateEnum
CREATE TYPE "VoteDecision" AS ENUM ('approve', 'reject');

-- CreateEnum
CREATE TYPE "VoteChannel" AS ENUM ('console', 'api', 'chat');

-- AlterTable
ALTER TABLE "approvals" ADD COLUMN     "escalate_at" TIMESTAMPTZ(3),
ADD COLUMN     "origins" JSONB NOT NULL DEFAULT '[]',
ADD COLUMN     "requirements" JSONB NOT NULL DEFAULT '[{"rule": null, "groups": [], "quorum": 1}]',
ADD COLUMN     "sealed_preview" BYTEA,
ADD COLUMN     "sealed_summary" BYTEA,
ADD COLUMN     "standing_id" TEXT;

-- AlterTable
ALTER TABLE "installation" ADD COLUMN     "paused" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "sources" ADD COLUMN     "paused" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "votes" (
    "approval_id" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "voter_id" TEXT NOT NULL,
    "decision" "VoteDecision" NOT NULL,
    "channel" "VoteChannel" NOT NULL,
    "counts_for" INTEGER[],
    "sealed_note" BYTEA,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "opened_at" TIMESTAMPTZ(3),
    "looked_ms" INTEGER,

    CONSTRAINT "votes_pkey" PRIMARY KEY ("approval_id","revision","voter_id","decision")
);

-- CreateTable
CREATE TABLE "standing_approvals" (
    "id" TEXT NOT NULL,
    "approval_id" TEXT NOT NULL,
    "agent_id" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "pin" TEXT NOT NULL,
    "reasons" TEXT[],
    "flow_source" TEXT,
    "sealed_constraints" BYTEA,
    "uses" INTEGER NOT NULL,
    "uses_left" INTEGER NOT NULL,
    "granted_by" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "revoked_by" TEXT,
    "revoked_at" TIMESTAMPTZ(3),

    CONSTRAINT "standing_approvals_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "votes_at_idx" ON "votes"("at");

-- CreateIndex
CREATE INDEX "standing_approvals_agent_id_tool_expires_at_idx" ON "standing_approvals"("agent_id", "tool", "expires_at");

-- CreateIndex
CREATE INDEX "approvals_escalate_at_idx" ON "approvals"("escalate_at");

-- CreateIndex
CREATE INDEX "held_calls_agent_id_tool_idx" ON "held_calls"("agent_id", "tool");

-- AddForeignKey
ALTER TABLE "votes" ADD CONSTRAINT "votes_approval_id_fkey" FOREIGN KEY ("approval_id") REFERENCES "approvals"("id") ON DELETE CASCADE ON UPDATE CASCADE;
