import { z } from "zod";
import { visibleAgents } from "@/lib/auth/visibility";
import type { Context } from "@/lib/context";
import { type Actor, authorize, may } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { agentName } from "@/lib/core/no-agent";
import { filterText, type Page, pageQuery, toPage } from "@/lib/core/page";
import type { Prisma } from "@/lib/db/generated/client";
import { ApprovalStatus, Effect, HeldStatus } from "@/lib/db/generated/enums";
import { jsonObjectSchema } from "@/lib/json/schema";
import { stringifyJson } from "@/lib/json/stringify";
import { openNote, openRequest } from "./held-call";
import { explainHold, type HoldReason } from "./reasons";

/** A list opens no request larger than this, so that a page of them stays small. */
const LISTED_PREVIEW_BYTES = 16 * 1024;

export const approvalQuery = pageQuery.extend({
  status: z
    .enum([...Object.values(ApprovalStatus), "settled"])
    .optional()
    .describe("`settled` is all but `pending`."),
  agent: filterText.optional().describe("An agent's id or name."),
  tool: filterText.optional().describe("`source__name`."),
  call: filterText.optional().describe("A call's id."),
  run: filterText.optional().describe("A run's id."),
  order: z.enum(["newest", "oldest"]).default("newest"),
  include: z.literal("preview").optional().describe("Adds the preview of each request of up to 16 KiB."),
});

const previewSchema = z
  .object({
    arguments: jsonObjectSchema,
    subject: z.string().optional().describe("The end user that the run acts for."),
    triedBy: z.string().optional().describe("The person who is trying the call from the console."),
  })
  .nullable()
  .describe("Only for those who may decide, and only until the call has ended or been held again.");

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
  supersededBy: z.string().nullable().describe("The approval that a new reason to hold the call opened."),
  preview: previewSchema.optional(),
});

export const approvalDetailSchema = approvalSchema.extend({
  reason: z.string().nullable().describe("What the person who decided wrote."),
  preview: previewSchema,
});

export type ApprovalView = z.output<typeof approvalSchema>;
export type ApprovalDetail = z.output<typeof approvalDetailSchema>;

const withCall = { call: { omit: { sealedRequest: true, sealedAnswer: true } } } as const;
type Row = Prisma.ApprovalGetPayload<{ include: typeof withCall }>;

export async function listApprovals(
  context: Context,
  actor: Actor,
  query: unknown,
): Promise<Page<ApprovalView>> {
  const { status, agent, tool, call, run, order, include, cursor, limit } = parseInput(approvalQuery, query);
  const rows = await context.db.approval.findMany({
    where: {
      status: status === "settled" ? { not: "pending" } : status,
      id: order === "newest" ? { lt: cursor } : { gt: cursor },
      callId: call,
      call: { tool, runId: run, ...(await visibleAgents(context, actor, agent)) },
    },
    include: withCall,
    orderBy: { id: order === "newest" ? "desc" : "asc" },
    take: limit + 1,
  });
  const requests = include && (await readSmallRequests(context, rows));
  return toPage(rows, limit, {
    cursor: (row) => row.id,
    item: (row) => ({
      ...toView(context, row),
      preview: requests && toPreview(context, actor, row, requests.get(row.callId)),
    }),
  });
}

export async function getApproval(context: Context, actor: Actor, id: string): Promise<ApprovalDetail> {
  if (!isId("apr", id)) throw notFound("approval");
  const row = await context.db.approval.findUnique({
    where: { id, call: await visibleAgents(context, actor) },
    include: { call: { omit: { sealedAnswer: true } } },
  });
  if (!row) throw notFound("approval");

  return {
    ...toView(context, row),
    reason: openNote(context.keys, row),
    preview: toPreview(context, actor, row, row.call.sealedRequest),
  };
}

/** The call's arguments as JSON text, which keeps numbers exact on the way to a browser. */
export async function readArguments(context: Context, actor: Actor, id: string): Promise<string> {
  authorize(actor, "decide approvals");
  const { preview } = await getApproval(context, actor, id);
  if (!preview) throw new GatehouseError("CONFLICT", "This request no longer has its arguments.");
  return stringifyJson(preview.arguments);
}

export async function countPendingApprovals(context: Context, actor: Actor): Promise<number> {
  return context.db.approval.count({
    where: { status: "pending", call: await visibleAgents(context, actor) },
  });
}

async function readSmallRequests({ db }: Context, rows: Row[]): Promise<Map<string, Uint8Array>> {
  const requests = await db.$queryRaw<{ id: string; sealed: Uint8Array }[]>`
    SELECT id, sealed_request AS sealed FROM held_calls
    WHERE id = ANY (${rows.map((row) => row.callId)}) AND octet_length(sealed_request) <= ${LISTED_PREVIEW_BYTES}`;
  return new Map(requests.map(({ id, sealed }) => [id, sealed]));
}

function toPreview(
  { keys }: Context,
  actor: Actor,
  { id, call }: Row,
  sealedRequest: Uint8Array | null | undefined,
): ApprovalDetail["preview"] {
  if (!sealedRequest || !may(actor, "decide approvals")) return null;
  // A later approval may be for other arguments, which this one must not seem to have approved.
  if (call.approvalId !== id) return null;
  const request = openRequest(keys, call.id, sealedRequest);
  return { arguments: request.arguments, subject: request.run.subject, triedBy: request.run.triedBy };
}

function toView(context: Context, { call, ...approval }: Row): ApprovalView {
  return {
    id: approval.id,
    status: approval.status,
    revision: approval.revision,
    agentId: call.agentId,
    agent: agentName(context.snapshots.latest.agents, call.agentId),
    runId: call.runId,
    tool: call.tool,
    effect: call.effect,
    reasons: (approval.reasons as HoldReason[]).map((code) => ({ code, message: explainHold(code) })),
    createdAt: approval.createdAt.toISOString(),
    expiresAt: call.expiresAt.toISOString(),
    decidedBy: approval.decidedBy,
    decidedAt: approval.decidedAt?.toISOString() ?? null,
    callId: call.id,
    callStatus: call.status,
    callCode: call.code,
    awaitsRetry: call.status === "approved" && !call.heardPending && !context.inFlight.waiters.has(call.id),
    supersededBy: call.approvalId === approval.id ? null : call.approvalId,
  };
}
