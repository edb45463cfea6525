import { GatehouseError } from "@/lib/core/errors";
import type { Run } from "@/lib/core/run";
import type { Sealed } from "@/lib/crypto/cipher";
import type { Keys } from "@/lib/crypto/keys";
import type { Transaction } from "@/lib/db/client";
import type { HeldCall } from "@/lib/db/generated/client";
import type { HeldStatus } from "@/lib/db/generated/enums";
import type { Restorations } from "@/lib/flow/pseudonyms";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import type { CallIdentity } from "@/lib/records/entry";

/** The statuses of a call that has not started. Approval, expiry and pause compete for these rows. */
export const UNSTARTED = ["pending", "approved"] satisfies HeldStatus[];

export type EndStatus = Exclude<HeldStatus, "pending" | "approved" | "running">;

export function hasEnded(status: HeldStatus): status is EndStatus {
  return status !== "pending" && status !== "approved" && status !== "running";
}

/** All that is needed to judge a call again and run it, long after its connection has gone. */
export interface HeldRequest {
  kind: "tool" | "prompt" | "resources";
  entry: string;
  proposedAt: number;
  /** As they will run. */
  arguments: JsonObject;
  /** As the agent sent them or a person edited them, if that differs. */
  proposedArguments?: JsonObject;
  /** The values in `arguments` that the agent knows only by their pseudonyms. */
  restorations?: Restorations;
  /** As the agent sent them, if a person has edited them since. */
  editedFrom?: JsonObject;
  run: Run;
}

export function sealRequest(keys: Keys, callId: string, request: HeldRequest): Sealed {
  return keys.seal(`request of ${callId}`, stringifyJson(request));
}

export function openRequest(keys: Keys, callId: string, sealed: Uint8Array): HeldRequest {
  return parseStored(keys.open(`request of ${callId}`, sealed));
}

/** Refuses if the call has ended, which erased it. */
export async function readRequest(keys: Keys, db: Transaction, id: string): Promise<HeldRequest> {
  const { sealedRequest } = await db.heldCall.findUniqueOrThrow({
    where: { id },
    select: { sealedRequest: true },
  });
  if (!sealedRequest) throw new GatehouseError("CONFLICT", "This request has ended.");
  return openRequest(keys, id, sealedRequest);
}

export function sealNote(keys: Keys, approvalId: string, note: string): Sealed {
  return keys.seal(`note of ${approvalId}`, note);
}

export function openNote(keys: Keys, approval: { id: string; sealedNote: Uint8Array | null }): string | null {
  return approval.sealedNote && keys.open(`note of ${approval.id}`, approval.sealedNote);
}

export const IDENTITY_COLUMNS = { id: true, agentId: true, runId: true, tool: true } as const;

export function identityOf(call: Pick<HeldCall, keyof typeof IDENTITY_COLUMNS>): CallIdentity {
  return { traceId: call.id, agentId: call.agentId, runId: call.runId, tool: call.tool };
}
