import { endHeldCalls, eraseOldAnswers, expireHeldCalls } from "@/lib/approvals/end";
import { escalateApprovals } from "@/lib/approvals/escalate";
import { identityOf } from "@/lib/approvals/held-call";
import { eraseOldConstraints } from "@/lib/approvals/standing/stored";
import type { Context } from "@/lib/context";
import { eraseOldFindings } from "@/lib/flow/findings";
import { eraseOldReads } from "@/lib/flow/stored-reads";
import { sweepExpiredGrants } from "@/lib/grant-ledger/ledger";
import { eraseOldSpends } from "@/lib/policy/budgets";
import { eraseOldCaptures } from "@/lib/records/captures";
import { expireClearances } from "./client/clearances";
import { isRunByCaller } from "./client/entries";
import { IS_ABANDONED } from "./history";
import { eraseOldKeys } from "./idempotency";
import { startApproved } from "./start-approved";

const ANY_ABANDONED = `
  SELECT EXISTS (SELECT FROM dispatches WHERE NOT unknown AND ${IS_ABANDONED})
    OR EXISTS (SELECT FROM idempotency_keys WHERE process_id IS NOT NULL AND ${IS_ABANDONED}) AS found`;

/** Does what a crash or a lost signal left undone, and what has fallen due. Any number of processes may sweep at once. */
export async function sweep(context: Context): Promise<void> {
  await settleAbandonedCalls(context);
  await expireHeldCalls(context);
  await sweepExpiredGrants(context);
  await escalateApprovals(context);

  const approved = await context.db.heldCall.findMany({
    where: { status: "approved" },
    select: { id: true, tool: true, heardPending: true },
  });
  for (const { id, tool, heardPending } of approved) {
    const isWanted = heardPending || context.inFlight.waiters.has(id);
    if (isWanted && !isRunByCaller(context, tool)) startApproved(context, id);
  }
}

export async function eraseWhatIsDue(context: Context): Promise<void> {
  await expireClearances(context);
  await eraseOldAnswers(context);
  await eraseOldFindings(context);
  await eraseOldConstraints(context);
  await eraseOldCaptures(context);
  await eraseOldKeys(context);
  await eraseOldSpends(context);
  await eraseOldReads(context);
  context.flow.tidy();
}

/** A call that was sent and never settled may have happened. It ends as unknown, and is never sent again. */
async function settleAbandonedCalls(context: Context): Promise<void> {
  const { processId, inFlight } = context;
  const givenUp = [...inFlight.unrecorded];
  const [{ found }] = await context.db.$queryRawUnsafe<[{ found: boolean }]>(
    ANY_ABANDONED,
    processId,
    givenUp,
  );
  if (!found && givenUp.length === 0) return;

  await context.recorder.transaction(async ({ db, record }) => {
    const abandoned = await db.$queryRawUnsafe<Parameters<typeof identityOf>[0][]>(
      `UPDATE dispatches SET unknown = true WHERE NOT unknown AND ${IS_ABANDONED}
       RETURNING call_id AS id, agent_id AS "agentId", run_id AS "runId", tool`,
      processId,
      givenUp,
    );
    for (const call of abandoned) {
      const ending = { status: "unknown", code: "OUTCOME_UNKNOWN" } as const;
      await endHeldCalls(db, { id: call.id, status: "running" }, ending, new Date(context.clock.now()));
      record({
        kind: "call.settled",
        ...identityOf(call),
        status: ending.status,
        data: { code: ending.code },
      });
    }

    await db.$executeRawUnsafe(
      `UPDATE idempotency_keys SET process_id = NULL WHERE process_id IS NOT NULL AND ${IS_ABANDONED}`,
      processId,
      givenUp,
    );
  });
  for (const id of givenUp) inFlight.unrecorded.delete(id);
}
