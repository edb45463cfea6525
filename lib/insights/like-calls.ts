import type { ApprovalView } from "@/lib/approvals/views";
import type { Context } from "@/lib/context";
import { DAY } from "@/lib/core/clock";

const RECENT_DECISIONS = 5;
const LOOKS_BACK = 30 * DAY;

/** How requests with the same agent, tool and reasons have fared in the last 30 days, this one aside. */
export interface LikeCalls {
  approved: number;
  rejected: number;
  expired: number;
  pending: number;
  /** The latest decisions, the newest first. */
  recent: { id: string; status: "approved" | "rejected"; decidedBy: string; decidedAt: string }[];
}

export async function findLikeCalls({ db, clock }: Context, approval: ApprovalView): Promise<LikeCalls> {
  const { id, agentId, tool, reasons } = approval;
  const where = {
    id: { not: id },
    call: { agentId, tool, drill: null },
    reasons: { equals: reasons.map(({ code }) => code) },
    createdAt: { gte: new Date(clock.now() - LOOKS_BACK) },
  };
  const [counts, decided] = await Promise.all([
    db.approval.groupBy({ by: ["status"], where, _count: true }),
    db.approval.findMany({
      where: { ...where, decidedAt: { not: null } },
      select: { id: true, status: true, decidedBy: true, decidedAt: true },
      orderBy: { decidedAt: "desc" },
      take: RECENT_DECISIONS,
    }),
  ]);

  const count = (status: string) => counts.find((group) => group.status === status)?._count ?? 0;
  return {
    approved: count("approved"),
    rejected: count("rejected"),
    expired: count("expired"),
    pending: count("pending"),
    recent: decided.flatMap(({ id, status, decidedBy, decidedAt }) =>
      (status === "approved" || status === "rejected") && decidedBy && decidedAt
        ? [{ id, status, decidedBy, decidedAt: decidedAt.toISOString() }]
        : [],
    ),
  };
}
