import { authorize } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import type { Change } from "@/lib/records/change";

/** Says that a finding's passages are harmless. Every finding with no other passage is dismissed with it. */
export async function dismissFinding({ db, actor, now, record }: Change, id: string): Promise<void> {
  authorize(actor, "dismiss findings");
  const finding = isId("fnd", id) && (await db.finding.findUnique({ where: { id } }));
  if (!finding) throw notFound("finding");
  if (finding.dismissedAt) throw new GatehouseError("CONFLICT", "This finding was already dismissed.");

  const { passages, agentId, runId, tool, callId } = finding;
  await db.dismissedPassage.createMany({
    data: passages.map((digest) => ({ digest })),
    skipDuplicates: true,
  });
  const count = await db.$executeRaw`
    UPDATE findings SET dismissed_by = ${actor.id}, dismissed_at = ${now}
    WHERE dismissed_at IS NULL AND passages && ${passages}::text[]
      AND NOT EXISTS (
        SELECT FROM unnest(passages) passage
        WHERE NOT EXISTS (SELECT FROM dismissed_passages WHERE digest = passage)
      )`;
  record({ kind: "agent.finding_dismissed", agentId, runId, tool, data: { findingId: id, callId, count } });
}
