import { z } from "zod";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { filterText } from "@/lib/core/page";
import type { Transaction } from "@/lib/db/client";
import { type Erasure, Prisma } from "@/lib/db/generated/client";
import { eraseQuotes } from "@/lib/flow/findings";
import { runCondition } from "@/lib/insights/trace-filters";
import { applyChange } from "@/lib/records/change";
import { erasePayloads } from "@/lib/records/payloads";

const RECORDS_A_STEP = 250;
const STEPS_BEFORE_ANSWERING = 8;

export const erasureRequestSchema = z.strictObject({
  scope: z.enum(["trace", "run", "agent"]),
  id: filterText.describe("The id of the call, run or agent."),
});

export const erasureSchema = z.object({
  finished: z.boolean().describe("If not, the rest is erased in the background, also after a restart."),
});

export type ErasureOutcome = z.output<typeof erasureSchema>;

interface Place {
  id: bigint;
  chain: string;
  seq: number;
  traceId: string;
  agentId: string;
}

/** Erases what is kept of the arguments and results of the calls made so far. Their records stay. */
export async function requestErasure(
  context: Context,
  actor: Actor,
  input: unknown,
): Promise<ErasureOutcome> {
  authorize(actor, "erase payloads");
  const { scope, id: scopeId } = parseInput(erasureRequestSchema, input);

  const { id } = await applyChange(context, actor, async ({ db, record }) => {
    const [newest] = await findRecords(db, { scope, scopeId }, 1);
    if (!newest) throw notFound(scope === "trace" ? "trace" : `${scope} with recorded calls`);
    record({ kind: "payload.erased", agentId: newest.agentId, data: { scope, id: scopeId } });
    return db.erasure.create({ data: { scope, scopeId, before: newest.id + 1n } });
  });
  for (let step = 0; step < STEPS_BEFORE_ANSWERING; step++) {
    if (await takeStep(context, id)) return { finished: true };
  }
  return { finished: false };
}

export async function finishErasures(context: Context): Promise<void> {
  for (const { id } of await context.db.erasure.findMany({ orderBy: { id: "asc" } })) {
    while (!context.stopping.aborted && !(await takeStep(context, id)));
  }
}

/** Tells whether the erasure is finished. */
function takeStep({ db: database, keys }: Context, id: number): Promise<boolean> {
  return database.$transaction(async (db) => {
    // Two erasures may rewrite the same batch, and neither may bring back what the other took out.
    await db.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('erasures'))`;
    const erasure = await db.erasure.findUnique({ where: { id } });
    if (!erasure) return true;

    const records = await findRecords(db, erasure, RECORDS_A_STEP);
    const callId = { in: records.map(({ traceId }) => traceId) };
    await erasePayloads(db, keys, records);
    await eraseQuotes(db, keys, callId.in);
    await db.capture.deleteMany({ where: { callId } });
    await db.approval.updateMany({
      where: { OR: [{ callId }, { call: { drillModelId: callId } }], status: { not: "pending" } },
      data: { sealedSummary: null },
    });

    const last = records[RECORDS_A_STEP - 1];
    if (last) await db.erasure.update({ where: { id }, data: { before: last.id } });
    else await db.erasure.delete({ where: { id } });
    return !last;
  });
}

function findRecords(
  db: Transaction,
  { scope, scopeId, before }: Pick<Erasure, "scope" | "scopeId"> & { before?: bigint },
  limit: number,
): Promise<Place[]> {
  const inScope =
    scope === "run"
      ? runCondition(scopeId)
      : Prisma.sql`${Prisma.raw(scope === "trace" ? "trace_id" : "agent_id")} = ${scopeId}`;
  return db.$queryRaw(Prisma.sql`
    SELECT id, chain, seq, trace_id AS "traceId", agent_id AS "agentId" FROM records
    WHERE ${inScope} AND trace_id IS NOT NULL ${before ? Prisma.sql`AND id < ${before}` : Prisma.empty}
    ORDER BY id DESC LIMIT ${limit}`);
}
