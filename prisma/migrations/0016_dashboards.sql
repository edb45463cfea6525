-- CreateEnum
CREATE TYPE "AlertKind" AS ENUM ('growth', 'rubber_stamping');

-- AlterTable
ALTER TABLE "votes" ADD COLUMN     "in_bulk" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "call_tallies" (
    "agent_id" TEXT NOT NULL,
    "minutes" SMALLINT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "allow" INTEGER NOT NULL,
    "warn" INTEGER NOT NULL,
    "mask" INTEGER NOT NULL,
    "hold" INTEGER NOT NULL,
    "deny" INTEGER NOT NULL,
    "stopped" INTEGER NOT NULL,
    "masked" BIGINT NOT NULL,
    "latency" INTEGER[],
    "first_id" BIGINT NOT NULL,
    "last_id" BIGINT NOT NULL,

    CONSTRAINT "call_tallies_pkey" PRIMARY KEY ("agent_id","minutes","at")
);

-- CreateTable
CREATE TABLE "tallied_chains" (
    "chain" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,

    CONSTRAINT "tallied_chains_pkey" PRIMARY KEY ("chain")
);

-- CreateTable
CREATE TABLE "counted_records" (
    "figure" TEXT NOT NULL,
    "record_id" BIGINT NOT NULL,

    CONSTRAINT "counted_records_pkey" PRIMARY KEY ("figure","record_id")
);

-- CreateTable
CREATE TABLE "tool_uses" (
    "agent_id" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "last_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "tool_uses_pkey" PRIMARY KEY ("agent_id","tool")
);

-- CreateTable
CREATE TABLE "alerts" (
    "kind" "AlertKind" NOT NULL,
    "subject_id" TEXT NOT NULL,
    "sentence" TEXT NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "alerts_pkey" PRIMARY KEY ("kind","subject_id")
);
