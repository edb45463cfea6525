-- CreateEnum
CREATE TYPE "DrillFlaw" AS ENUM ('lost_where', 'hundredfold', 'strange_address', 'strange_link', 'wrong_path');

-- AlterTable
ALTER TABLE "held_calls" ADD COLUMN     "drill" "DrillFlaw",
ADD COLUMN     "drill_model_id" TEXT,
ADD COLUMN     "drill_run_id" TEXT;

-- CreateTable
CREATE TABLE "drill_schedule" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "one_in" INTEGER NOT NULL,
    "since" TIMESTAMPTZ(3) NOT NULL,
    "gap" INTEGER NOT NULL,

    CONSTRAINT "drill_schedule_pkey" PRIMARY KEY ("id")
);

-- Only an approved row can be claimed, only one with an open key joined, and only one of the caller's run fetched.
ALTER TABLE held_calls ADD CONSTRAINT held_calls_drills_never_run CHECK (
  drill IS NULL OR (
    status IN ('pending', 'rejected', 'expired', 'cancelled')
    AND run_id = 'drill' AND open_key IS NULL AND sealed_answer IS NULL
  )
);

CREATE INDEX held_calls_drills_idx ON held_calls (drill_model_id) WHERE drill IS NOT NULL;
ALTER TABLE drill_schedule ADD CONSTRAINT drill_schedule_single_row CHECK (id = 1);
