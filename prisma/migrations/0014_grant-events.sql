-- CreateEnum
CREATE TYPE "GrantRoute" AS ENUM ('console', 'api', 'file', 'team', 'wildcard', 'catalog', 'request', 'expiry', 'removal', 'reclassified', 'existing');

-- AlterTable
ALTER TABLE "agents" ADD COLUMN     "may_request" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- AlterTable
ALTER TABLE "grants" ADD COLUMN     "expires_at" TIMESTAMPTZ(3);

-- CreateTable
CREATE TABLE "grant_events" (
    "id" BIGSERIAL NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "agent_id" TEXT NOT NULL,
    "agent_name" TEXT NOT NULL,
    "team_id" TEXT,
    "tool" TEXT NOT NULL,
    "effect" "Effect" NOT NULL,
    "delta" SMALLINT NOT NULL,
    "route" "GrantRoute" NOT NULL,
    "cause" TEXT NOT NULL,
    "pattern" TEXT,
    "approval_id" TEXT,
    "actor_id" TEXT NOT NULL,
    "via" TEXT NOT NULL,

    CONSTRAINT "grant_events_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "granted_tools" (
    "agent_id" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "effect" "Effect" NOT NULL,
    "route" "GrantRoute" NOT NULL,
    "since" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "granted_tools_pkey" PRIMARY KEY ("agent_id","tool","effect")
);

-- CreateIndex
CREATE INDEX "grant_events_agent_id_id_idx" ON "grant_events"("agent_id", "id");

-- CreateIndex
CREATE INDEX "grant_events_at_idx" ON "grant_events"("at");

-- CreateIndex
CREATE INDEX "grants_expires_at_idx" ON "grants"("expires_at");
