import { type Entitlement, mayDecide } from "@/lib/approvals/rights";
import { type ApprovalView, getApproval, listApprovals } from "@/lib/approvals/views";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { stringifyJson } from "@/lib/json/stringify";

const MOST_SHOWN = 100;

export interface LikeRequest extends Pick<ApprovalView, "id" | "revision" | "summary" | "origins"> {
  /** Masked, as JSON text. */
  argumentsText: string | undefined;
  subject: string | undefined;
  /** Why this person cannot decide it together with others. */
  leftOut: string | undefined;
}

export interface LikeRequests extends Pick<ApprovalView, "agent" | "tool" | "reasons"> {
  /** The longest waiting first. */
  items: LikeRequest[];
  /** The agent has more requests for this tool than were looked at. */
  hasMore: boolean;
}

/** The pending requests with the agent, tool and reasons of this one, which may itself be settled. */
export async function getLikeRequests(context: Context, actor: Actor, id: string): Promise<LikeRequests> {
  const { agentId, agent, tool, reasons, likeKey } = await getApproval(context, actor, id);
  const query = {
    status: "pending",
    agent: agentId,
    tool,
    order: "oldest",
    include: "preview",
    limit: MOST_SHOWN,
  };
  const { items, next } = await listApprovals(context, actor, query);

  const like: LikeRequest[] = [];
  // They share their agent, so the right to decide one depends only on its requirements.
  const rights = new Map<string, Entitlement>();
  for (const request of items.filter((each) => each.likeKey === likeKey)) {
    const { revision, summary, origins, preview } = request;
    const terms = JSON.stringify(request.requirements);
    const right = rights.get(terms) ?? (await mayDecide(context.db, actor, request));
    rights.set(terms, right);
    like.push({
      id: request.id,
      revision,
      summary,
      origins,
      argumentsText: preview ? stringifyJson(preview.arguments) : undefined,
      subject: preview?.subject,
      leftOut: whyLeftOut(right, actor, request),
    });
  }
  return { agent, tool, reasons, items: like, hasMore: Boolean(next) };
}

function whyLeftOut(right: Entitlement, actor: Actor, request: ApprovalView): string | undefined {
  if (!right.allowed) return right.why;
  if (request.summary?.grave !== undefined)
    return "Too grave to approve with others. Open it and type its word.";
  if (!request.preview) return "Too large to show here. Open it to decide.";
  const hasVoted = request.votes.some(
    (vote) => vote.voterId === actor.id && vote.revision === request.revision,
  );
  return hasVoted ? "You have approved it. It waits for someone else." : undefined;
}
