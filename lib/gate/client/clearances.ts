import { endHeldCalls } from "@/lib/approvals/end";
import type { Context } from "@/lib/context";
import { HOUR } from "@/lib/core/clock";
import type { Clearance } from "@/lib/db/generated/client";
import type { Restorations } from "@/lib/flow/pseudonyms";
import type { NewClearance } from "@/lib/records/entry";
import type { AdmittedCall } from "../call";

const REPORT_WITHIN = HOUR;
const EXPIRED_AT_ONCE = 500;

const FIND = `
  SELECT call_id AS "callId", effect, zone, content, was_held AS "wasHeld", sealed_restorations AS "sealedRestorations"
  FROM clearances WHERE reference = $1 AND tool = $2 ORDER BY call_id DESC LIMIT 1`;

type Found = Pick<Clearance, "callId" | "effect" | "zone" | "content" | "wasHeld" | "sealedRestorations">;

/** What inspecting the call's result will need, in whichever process that is reported. */
export function clearanceOf({ keys, clock }: Context, call: AdmittedCall, wasHeld: boolean): NewClearance {
  const { identity, tool, restorations } = call;
  const { effect, zone, content } = tool;
  const sealed = restorations && keys.seal(boundTo(identity.traceId), JSON.stringify(restorations));
  return {
    reference: referenceOf(keys, identity.runId, call.reference ?? identity.traceId),
    effect,
    zone,
    content,
    wasHeld,
    sealedRestorations: sealed && Buffer.from(sealed).toString("base64"),
    expiresAt: clock.now() + REPORT_WITHIN,
  };
}

/** The latest unreported clearance of a run's under this reference. */
export async function findClearance(
  { gatePool, keys }: Context,
  { runId, tool, reference }: { runId: string; tool: string; reference: string },
): Promise<(Omit<Found, "sealedRestorations"> & { restorations?: Restorations }) | undefined> {
  const values = [referenceOf(keys, runId, reference), tool];
  const [found] = (await gatePool.query<Found>({ name: "clearance", text: FIND, values })).rows;
  if (!found?.sealedRestorations) return found;
  return { ...found, restorations: JSON.parse(keys.open(boundTo(found.callId), found.sealedRestorations)) };
}

/** The gate sent nothing itself, so unlike a lost dispatch this holds up no later call. */
export async function expireClearances({ db: database, recorder, clock }: Context): Promise<void> {
  const now = new Date(clock.now());
  const ending = { status: "unknown", code: "NOT_REPORTED" } as const;

  while (
    await database.clearance.findFirst({ where: { expiresAt: { lte: now } }, select: { callId: true } })
  ) {
    await recorder.transaction(async ({ db, record }) => {
      const expired = await db.$queryRaw<{ traceId: string; agentId: string; runId: string; tool: string }[]>`
        DELETE FROM clearances
        WHERE call_id IN (SELECT call_id FROM clearances WHERE expires_at <= ${now} LIMIT ${EXPIRED_AT_ONCE})
        RETURNING call_id AS "traceId", agent_id AS "agentId", run_id AS "runId", tool`;
      await endHeldCalls(
        db,
        { id: { in: expired.map(({ traceId }) => traceId) }, status: "running" },
        ending,
        now,
      );
      for (const identity of expired) {
        record({ kind: "call.settled", ...identity, status: ending.status, data: { code: ending.code } });
      }
    });
  }
}

/** A host's id is its own text, and may be of any length. */
function referenceOf(keys: Context["keys"], runId: string, reference: string): string {
  return keys.digest("payload", `clearance ${runId} ${reference}`);
}

const boundTo = (callId: string) => `restorations of ${callId}`;
