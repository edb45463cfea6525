-- AlterTable
ALTER TABLE "held_calls" ADD COLUMN     "attended_by" TEXT;
