import { openSummary } from "@/lib/approvals/kept-preview";
import type { Context } from "@/lib/context";
import { Prisma } from "@/lib/db/generated/client";
import type { HeldStatus } from "@/lib/db/generated/enums";

const SENT: HeldStatus[] = ["running", "done", "failed", "unknown"];

/** What people made of a held call. */
export interface Answer {
  /** The call's first approval. */
  approvalId: string;
  /** `edited` was let through only after a change. `none` is waiting, expired, cancelled or left to a standing approval. */
  decision: "approved" | "rejected" | "edited" | "none";
  grave: boolean;
  /** The longest that anyone who approved it had it in view, if the console reported that. */
  lookedMs?: number;
  /** When it ended, if it was sent to its source. */
  ranAt?: number;
  /** Its result was searched for planted instructions, and had none. */
  isResultClean: boolean;
}

/** By the id of their call. Replay and suggestions read approvals nowhere else, and a held call without one is left out. */
export async function readAnswers(context: Context, callIds: string[]): Promise<Map<string, Answer>> {
  if (callIds.length === 0) return new Map();
  const calls = await context.db.heldCall.findMany({
    where: { id: { in: callIds } },
    select: {
      id: true,
      status: true,
      endedAt: true,
      approvals: {
        orderBy: { id: "asc" },
        select: {
          id: true,
          status: true,
          revision: true,
          standingId: true,
          sealedSummary: true,
          votes: { where: { decision: "approve" }, select: { lookedMs: true } },
        },
      },
    },
  });

  const clean = await context.db.$queryRaw<{ id: string }[]>(Prisma.sql`
    SELECT trace_id AS id FROM records
    WHERE trace_id = ANY (${callIds}) AND kind = 'call.settled' AND data::text NOT LIKE '%"planted":[%'`);
  const cleanIds = new Set(clean.map(({ id }) => id));

  const answers = new Map<string, Answer>();
  for (const { id, status, endedAt, approvals } of calls) {
    const [first] = approvals;
    if (!first) continue;
    const looks = first.votes.flatMap(({ lookedMs }) => lookedMs ?? []);
    let decision: Answer["decision"] = first.status === "approved" && !first.standingId ? "approved" : "none";
    if (approvals.some(({ revision }) => revision > 1)) decision = "edited";
    if (approvals.some((approval) => approval.status === "rejected")) decision = "rejected";
    answers.set(id, {
      approvalId: first.id,
      decision,
      isResultClean: cleanIds.has(id),
      grave: approvals.some((approval) => openSummary(context.keys, approval)?.grave !== undefined),
      lookedMs: looks.length > 0 ? Math.max(...looks) : undefined,
      ranAt: SENT.includes(status) ? (endedAt?.getTime() ?? context.clock.now()) : undefined,
    });
  }
  return answers;
}
