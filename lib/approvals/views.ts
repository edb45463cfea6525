import { z } from "zod";
import { visibleAgents } from "@/lib/auth/visibility";
import type { Context } from "@/lib/context";
import { type Actor, may } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { type Page, pageQuery, toPage } from "@/lib/core/page";
import type { Prisma } from "@/lib/db/generated/client";
import { ApprovalStatus, Effect, HeldStatus } from "@/lib/db/generated/enums";
import type { JsonObject } from "@/lib/json/value";
import type { HoldReason } from "@/lib/policy/decide";
import { holdExplanations } from "@/lib/policy/reasons";
import { openNote, openRequest } from "./held-call";

export const approvalQuery = pageQuery.extend({
  status: z.enum([...Object.values(ApprovalStatus), "settled"]).optional(),
  agent: z.string().optional().describe("An agent's id or name."),
  tool: z.string().optional(),
});

export const approvalSchema = z.object({
  id: z.string(),
  status: z.enum(ApprovalStatus),
  revision: z.number().int(),
  agentId: z.string(),
  agent: z.string().nullable().describe("Its name; null once it has been removed."),
  runId: z.string(),
  tool: z.string(),
  effect: z.enum(Effect),
  reasons: z.array(z.object({ code: z.string(), message: z.string() })),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
  decidedBy: z.string().nullable(),
  decidedAt: z.iso.datetime().nullable(),
  callId: z.string(),
  callStatus: z.enum(HeldStatus),
  callCode: z.string().nullable(),
  awaitsRetry: z.boolean().describe("Approved, but it runs only when its caller, who left, asks again."),
});

export type ApprovalView = z.output<typeof approvalSchema>;

export interface ApprovalDetail extends ApprovalView {
  /** What the person who decided wrote. */
  reason: string | null;
  /** Only for those who may decide, and only until the call has ended. */
  preview: { arguments: JsonObject; subject?: string } | null;
}

const withCall = { call: { omit: { sealedRequest: true, sealedAnswer: true } } } as const;
type Row = Prisma.ApprovalGetPayload<{ include: typeof withCall }>;

/** Newest first. Arguments are left out. */
export async function listApprovals(
  context: Context,
  actor: Actor,
  query: unknown,
): Promise<Page<ApprovalView>> {
  const { status, agent, tool, cursor, limit } = parseInput(approvalQuery, query);
  const rows = await context.db.approval.findMany({
    where: {
      status: status === "settled" ? { not: "pending" } : status,
      id: { lt: cursor },
      call: { tool, ...(await visibleAgents(context, actor, agent)) },
    },
    include: withCall,
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(rows, limit, { cursor: (row) => row.id, item: (row) => toView(context, row) });
}

export async function getApproval(context: Context, actor: Actor, id: string): Promise<ApprovalDetail> {
  if (!isId("apr", id)) throw notFound("approval");
  const row = await context.db.approval.findUnique({
    where: { id, call: await visibleAgents(context, actor) },
    include: { call: { omit: { sealedAnswer: true } } },
  });
  if (!row) throw notFound("approval");

  const { sealedRequest } = row.call;
  const request =
    sealedRequest && may(actor, "decide approvals") && openRequest(context.keys, row.callId, sealedRequest);
  return {
    ...toView(context, row),
    reason: openNote(context.keys, row),
    preview: request ? { arguments: request.arguments, subject: request.run.subject } : null,
  };
}

export async function countPendingApprovals(context: Context, actor: Actor): Promise<number> {
  return context.db.approval.count({
    where: { status: "pending", call: await visibleAgents(context, actor) },
  });
}

function toView(context: Context, { call, ...approval }: Row): ApprovalView {
  return {
    id: approval.id,
    status: approval.status,
    revision: approval.revision,
    agentId: call.agentId,
    agent: context.snapshots.latest.agents.get(call.agentId)?.name ?? null,
    runId: call.runId,
    tool: call.tool,
    effect: call.effect,
    reasons: (approval.reasons as HoldReason[]).map((code) => ({ code, message: holdExplanations[code] })),
    createdAt: approval.createdAt.toISOString(),
    expiresAt: call.expiresAt.toISOString(),
    decidedBy: approval.decidedBy,
    decidedAt: approval.decidedAt?.toISOString() ?? null,
    callId: call.id,
    callStatus: call.status,
    callCode: call.code,
    awaitsRetry: call.status === "approved" && !call.heardPending,
  };
}
