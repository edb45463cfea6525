-- CreateEnum
CREATE TYPE "AgentStatus" AS ENUM ('active', 'paused', 'revoked');

-- CreateEnum
CREATE TYPE "Role" AS ENUM ('admin', 'approver', 'auditor', 'member');

-- CreateEnum
CREATE TYPE "HeldStatus" AS ENUM ('pending', 'approved', 'running', 'done', 'failed', 'denied', 'rejected', 'expired', 'cancelled', 'unknown');

-- CreateEnum
CREATE TYPE "ApprovalStatus" AS ENUM ('pending', 'approved', 'rejected', 'expired', 'cancelled');

-- CreateEnum
CREATE TYPE "Zone" AS ENUM ('internal', 'trusted', 'external');

-- CreateEnum
CREATE TYPE "Content" AS ENUM ('records', 'code', 'public');

-- CreateEnum
CREATE TYPE "Effect" AS ENUM ('read', 'write', 'destructive');

-- CreateEnum
CREATE TYPE "SourceHealth" AS ENUM ('starting', 'up', 'down');

-- CreateEnum
CREATE TYPE "ToolKind" AS ENUM ('tool', 'prompt', 'resources');

-- CreateEnum
CREATE TYPE "ToolState" AS ENUM ('active', 'quarantined', 'refused', 'withheld', 'missing');

-- CreateTable
CREATE TABLE "teams" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "managed" BOOLEAN NOT NULL DEFAULT false,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "teams_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "agents" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "status" "AgentStatus" NOT NULL DEFAULT 'active',
    "token_hash" TEXT,
    "token_managed" BOOLEAN NOT NULL DEFAULT false,
    "wait_seconds" INTEGER NOT NULL DEFAULT 45,
    "owner_id" TEXT,
    "team_id" TEXT,
    "managed" BOOLEAN NOT NULL DEFAULT false,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "agents_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "grants" (
    "id" TEXT NOT NULL,
    "agent_id" TEXT,
    "team_id" TEXT,
    "pattern" TEXT NOT NULL,
    "managed" BOOLEAN NOT NULL DEFAULT false,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "grants_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "users" (
    "id" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "role" "Role" NOT NULL,
    "groups" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "password_hash" TEXT,
    "disabled_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "users_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "sessions" (
    "id" TEXT NOT NULL,
    "user_id" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "sessions_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "password_links" (
    "token_hash" TEXT NOT NULL,
    "user_id" TEXT,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "password_links_pkey" PRIMARY KEY ("token_hash")
);

-- CreateTable
CREATE TABLE "sign_in_throttles" (
    "key" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL,
    "resets_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "sign_in_throttles_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "held_calls" (
    "id" TEXT NOT NULL,
    "agent_id" TEXT NOT NULL,
    "run_id" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "effect" "Effect" NOT NULL,
    "pin" TEXT NOT NULL,
    "arguments_digest" TEXT NOT NULL,
    "open_key" TEXT,
    "status" "HeldStatus" NOT NULL DEFAULT 'pending',
    "code" TEXT,
    "approval_id" TEXT,
    "heard_pending" BOOLEAN NOT NULL DEFAULT false,
    "sealed_request" BYTEA,
    "sealed_answer" BYTEA,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "ended_at" TIMESTAMPTZ(3),
    "delivered_at" TIMESTAMPTZ(3),
    "erase_at" TIMESTAMPTZ(3),

    CONSTRAINT "held_calls_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "approvals" (
    "id" TEXT NOT NULL,
    "call_id" TEXT NOT NULL,
    "status" "ApprovalStatus" NOT NULL DEFAULT 'pending',
    "revision" INTEGER NOT NULL DEFAULT 1,
    "reasons" TEXT[],
    "decided_by" TEXT,
    "decided_at" TIMESTAMPTZ(3),
    "sealed_note" BYTEA,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "approvals_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "dispatches" (
    "call_id" TEXT NOT NULL,
    "agent_id" TEXT NOT NULL,
    "run_id" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "arguments_digest" TEXT NOT NULL,
    "process_id" TEXT NOT NULL,
    "unknown" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "dispatches_pkey" PRIMARY KEY ("call_id")
);

-- CreateTable
CREATE TABLE "idempotency_keys" (
    "key" TEXT NOT NULL,
    "request_digest" TEXT NOT NULL,
    "call_id" TEXT NOT NULL,
    "process_id" TEXT,
    "sealed_answer" BYTEA,
    "erase_at" TIMESTAMPTZ(3),
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "idempotency_keys_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "sources" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "zone" "Zone" NOT NULL,
    "content" "Content" NOT NULL DEFAULT 'records',
    "sealed_settings" BYTEA NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 1,
    "prefixed" BOOLEAN NOT NULL DEFAULT true,
    "preset" TEXT,
    "tool_settings" JSONB NOT NULL DEFAULT '{}',
    "declared_tool_settings" JSONB NOT NULL DEFAULT '{}',
    "managed" BOOLEAN NOT NULL DEFAULT false,
    "pinned_at" TIMESTAMPTZ(3),
    "health" "SourceHealth" NOT NULL DEFAULT 'starting',
    "checked_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "sources_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "source_faults" (
    "id" BIGSERIAL NOT NULL,
    "source_id" TEXT NOT NULL,
    "code" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "source_faults_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "tools" (
    "id" TEXT NOT NULL,
    "source_id" TEXT NOT NULL,
    "kind" "ToolKind" NOT NULL DEFAULT 'tool',
    "name" TEXT NOT NULL,
    "exposed_name" TEXT NOT NULL,
    "state" "ToolState" NOT NULL,
    "definition" TEXT,
    "pin" TEXT,
    "offered_definition" TEXT,
    "offered_pin" TEXT,
    "withheld_reason" TEXT,
    "changed_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "tools_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "installation" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "version" INTEGER NOT NULL DEFAULT 0,
    "sealed_root_key" BYTEA NOT NULL,
    "limits" JSONB NOT NULL DEFAULT '{}',

    CONSTRAINT "installation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "records" (
    "id" BIGSERIAL NOT NULL,
    "chain" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "kind" TEXT NOT NULL,
    "actor_id" TEXT,
    "trace_id" TEXT,
    "agent_id" TEXT,
    "run_id" TEXT,
    "tool" TEXT,
    "status" TEXT,
    "data" JSON NOT NULL,
    "hash" TEXT NOT NULL,

    CONSTRAINT "records_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "teams_name_key" ON "teams"("name");

-- CreateIndex
CREATE UNIQUE INDEX "agents_name_key" ON "agents"("name");

-- CreateIndex
CREATE UNIQUE INDEX "agents_token_hash_key" ON "agents"("token_hash");

-- CreateIndex
CREATE UNIQUE INDEX "grants_agent_id_pattern_key" ON "grants"("agent_id", "pattern");

-- CreateIndex
CREATE UNIQUE INDEX "grants_team_id_pattern_key" ON "grants"("team_id", "pattern");

-- CreateIndex
CREATE UNIQUE INDEX "users_email_key" ON "users"("email");

-- CreateIndex
CREATE INDEX "sessions_user_id_idx" ON "sessions"("user_id");

-- CreateIndex
CREATE UNIQUE INDEX "held_calls_open_key_key" ON "held_calls"("open_key");

-- CreateIndex
CREATE INDEX "held_calls_status_expires_at_idx" ON "held_calls"("status", "expires_at");

-- CreateIndex
CREATE INDEX "held_calls_run_id_status_idx" ON "held_calls"("run_id", "status");

-- CreateIndex
CREATE INDEX "held_calls_erase_at_idx" ON "held_calls"("erase_at");

-- CreateIndex
CREATE INDEX "approvals_call_id_idx" ON "approvals"("call_id");

-- CreateIndex
CREATE INDEX "approvals_status_id_idx" ON "approvals"("status", "id");

-- CreateIndex
CREATE INDEX "dispatches_arguments_digest_idx" ON "dispatches"("arguments_digest");

-- CreateIndex
CREATE INDEX "idempotency_keys_erase_at_idx" ON "idempotency_keys"("erase_at");

-- CreateIndex
CREATE INDEX "idempotency_keys_expires_at_idx" ON "idempotency_keys"("expires_at");

-- CreateIndex
CREATE INDEX "idempotency_keys_process_id_idx" ON "idempotency_keys"("process_id");

-- CreateIndex
CREATE UNIQUE INDEX "sources_name_key" ON "sources"("name");

-- CreateIndex
CREATE INDEX "source_faults_source_id_id_idx" ON "source_faults"("source_id", "id");

-- CreateIndex
CREATE UNIQUE INDEX "tools_source_id_kind_name_key" ON "tools"("source_id", "kind", "name");

-- CreateIndex
CREATE UNIQUE INDEX "tools_kind_exposed_name_key" ON "tools"("kind", "exposed_name");

-- CreateIndex
CREATE INDEX "records_trace_id_idx" ON "records"("trace_id");

-- CreateIndex
CREATE INDEX "records_agent_id_id_idx" ON "records"("agent_id", "id");

-- CreateIndex
CREATE UNIQUE INDEX "records_chain_seq_key" ON "records"("chain", "seq");

-- AddForeignKey
ALTER TABLE "agents" ADD CONSTRAINT "agents_owner_id_fkey" FOREIGN KEY ("owner_id") REFERENCES "users"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "agents" ADD CONSTRAINT "agents_team_id_fkey" FOREIGN KEY ("team_id") REFERENCES "teams"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "grants" ADD CONSTRAINT "grants_agent_id_fkey" FOREIGN KEY ("agent_id") REFERENCES "agents"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "grants" ADD CONSTRAINT "grants_team_id_fkey" FOREIGN KEY ("team_id") REFERENCES "teams"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "sessions" ADD CONSTRAINT "sessions_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "password_links" ADD CONSTRAINT "password_links_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "approvals" ADD CONSTRAINT "approvals_call_id_fkey" FOREIGN KEY ("call_id") REFERENCES "held_calls"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "source_faults" ADD CONSTRAINT "source_faults_source_id_fkey" FOREIGN KEY ("source_id") REFERENCES "sources"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "tools" ADD CONSTRAINT "tools_source_id_fkey" FOREIGN KEY ("source_id") REFERENCES "sources"("id") ON DELETE CASCADE ON UPDATE CASCADE;
