import { z } from "zod";

const MIB = 1024 * 1024;

const limit = (standard: number, most: number) => z.number().int().min(1).max(most).default(standard);

export const limitsSchema = z.strictObject({
  requestBytes: limit(4 * MIB, 256 * MIB),
  modelRequestBytes: limit(32 * MIB, 256 * MIB),
  resultBytes: limit(16 * MIB, 256 * MIB),
  jsonDepth: limit(64, 500),
  toolsPerSource: limit(5000, 100_000),
  callsInFlightPerRun: limit(256, 100_000),
  pendingApprovalsPerRun: limit(100, 100_000),
  pendingRequestsPerAgent: limit(10, 1000),
  /** How long a requested grant lasts, unless a person picks otherwise. */
  requestedGrantSeconds: limit(7 * 86_400, 366 * 86_400),
  /** Past it, a run's external calls are held until its reads have expired. */
  fingerprintsPerRun: limit(2_000_000, 50_000_000),
  /** Progress from the source starts the count again. */
  callSeconds: limit(60, 86_400),
  /** How long a provider may stay silent. */
  modelSeconds: limit(600, 86_400),
  approvalSeconds: limit(3600, 30 * 86_400),
  runSeconds: limit(3600, 86_400),
  /** How long the records of calls are kept. */
  retentionDays: limit(90, 36_500),
});

export type Limits = z.output<typeof limitsSchema>;

export const defaultLimits: Limits = limitsSchema.parse({});
