import { requirementsOf } from "@/lib/approvals/requirements";
import { mayDecide } from "@/lib/approvals/rights";
import { findApproval } from "@/lib/approvals/undecided";
import { visibleAgents } from "@/lib/auth/visibility";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { inertLine } from "@/lib/notifications/message";
import { headlineOf } from "./approval-message";

const MOST_LOOKED_AT = 1000;
const MOST_DESCRIBED = 3;
const LONGEST_LINE = 200;

/** The requests that a person may decide, newest first. */
export interface Waiting {
  ids: string[];
  /** The first few, in words. */
  newest: { id: string; title: string; sentence: string }[];
}

export async function waitingFor(context: Context, actor: Actor): Promise<Waiting> {
  const { db } = context;
  const pending = await db.approval.findMany({
    where: { status: "pending", call: await visibleAgents(context, actor) },
    select: { id: true, requirements: true, call: { select: { agentId: true } } },
    orderBy: { id: "desc" },
    take: MOST_LOOKED_AT,
  });

  const ids: string[] = [];
  const allowedByTerms = new Map<string, boolean>();
  for (const approval of pending) {
    const terms = { agentId: approval.call.agentId, requirements: requirementsOf(approval) };
    const key = JSON.stringify(terms);
    if (!allowedByTerms.has(key)) allowedByTerms.set(key, (await mayDecide(db, actor, terms)).allowed);
    if (allowedByTerms.get(key)) ids.push(approval.id);
  }

  const approvals = await Promise.all(ids.slice(0, MOST_DESCRIBED).map((id) => findApproval(db, id)));
  const newest = approvals
    .filter((approval) => approval !== null)
    .map((approval) => {
      const { title, sentence } = headlineOf(context, approval);
      return {
        id: approval.id,
        title: inertLine(title, LONGEST_LINE),
        sentence: inertLine(sentence, LONGEST_LINE),
      };
    });
  return { ids, newest };
}
