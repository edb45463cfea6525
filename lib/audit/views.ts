import { z } from "zod";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { filterText } from "@/lib/core/page";
import { type Checkpoint, fingerprintOf, publicKeyOf, readSavedCheckpoint } from "./checkpoint";
import { loadLatest, makeCheckpoint } from "./checkpoints";
import { markSchema } from "./mark";
import { retentionDays } from "./retention";
import { estimateRecords } from "./stored-log";
import { type Verification, verifyRecords } from "./verify";

const RECORDS_PER_STRETCH = 10_000;

const stretchSchema = z.strictObject({
  checkpoint: z.string().optional(),
  after: z
    .strictObject({ chain: filterText, mark: markSchema, matched: z.int32(), faulty: z.boolean() })
    .optional(),
});

export const checkpointKeySchema = z.object({ key: z.string(), fingerprint: z.string() });

export interface VerifiedStretch extends Verification {
  /** About how many records the whole log holds. */
  estimatedTotal: number;
  /** The saved checkpoint that it was held against. */
  against?: Pick<Checkpoint, "number" | "at">;
}

export interface AuditState extends z.output<typeof checkpointKeySchema> {
  latest?: Pick<Checkpoint, "number" | "at"> & { chains: number; isBroken: boolean };
  retentionDays: number;
  unfinishedErasures: number;
}

/** Verifies the next stretch of the log. The caller asks again with `next`, so it can show progress and stop. */
export async function verifyStretch(
  context: Context,
  actor: Actor,
  input: unknown,
): Promise<VerifiedStretch> {
  authorize(actor, "see the audit log");
  const { after, checkpoint } = parseInput(stretchSchema, input);
  const saved = checkpoint === undefined ? undefined : readSavedCheckpoint(checkpoint);
  return {
    ...(await verifyRecords(context, { saved, after, limit: RECORDS_PER_STRETCH })),
    estimatedTotal: await estimateRecords(context.db),
    against: saved && { number: saved.number, at: saved.at },
  };
}

export async function getCheckpointKey({ keys }: Context, actor: Actor) {
  authorize(actor, "see the audit log");
  const key = publicKeyOf(keys.checkpointSigning);
  return { key, fingerprint: fingerprintOf(key) };
}

export async function getLatestCheckpoint(context: Context, actor: Actor): Promise<Checkpoint> {
  authorize(actor, "see the audit log");
  const { checkpoint } = await loadLatest(context);
  if (!checkpoint) throw notFound("checkpoint yet");
  return checkpoint;
}

export async function requestCheckpoint(context: Context, actor: Actor): Promise<Checkpoint> {
  authorize(actor, "see the audit log");
  return makeCheckpoint(context);
}

export async function getAuditState(context: Context, actor: Actor): Promise<AuditState> {
  const key = await getCheckpointKey(context, actor);
  const { checkpoint } = await loadLatest(context);
  return {
    ...key,
    latest: checkpoint && {
      number: checkpoint.number,
      at: checkpoint.at,
      chains: checkpoint.chains.length,
      isBroken: checkpoint.chains.some(({ broken }) => broken),
    },
    retentionDays: retentionDays(context, checkpoint),
    unfinishedErasures: await context.db.erasure.count(),
  };
}
