import type { Context } from "@/lib/context";
import { SECOND } from "@/lib/core/clock";
import { findUnexported } from "./siem";

export type SharedState = Awaited<ReturnType<typeof readSharedState>>;

/** What every replica reports alike, since it is the database's to say. */
export async function readSharedState({ db, clock, telemetry }: Context) {
  const now = clock.now();
  const [sources, approvals, quarantined, backlogs] = await Promise.all([
    db.source.findMany({ select: { name: true, health: true } }),
    db.approval.aggregate({
      where: { status: "pending", call: { drill: null } },
      _count: true,
      _min: { createdAt: true },
    }),
    db.tool.count({ where: { state: "quarantined" } }),
    telemetry.exportsRecords ? findUnexported(db) : [],
  ]);
  return {
    sources,
    pending: approvals._count,
    oldestPendingSeconds: (now - (approvals._min.createdAt?.getTime() ?? now)) / SECOND,
    quarantined,
    unexported: backlogs.reduce((sum, { after, through }) => sum + through - after, 0),
  };
}
