import { visibleAgents } from "@/lib/auth/visibility";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { agentName } from "@/lib/core/no-agent";
import { type Page, toPage } from "@/lib/core/page";
import type { Prisma, Vote } from "@/lib/db/generated/client";
import { stringifyJson } from "@/lib/json/stringify";
import { disclosureOf } from "./drill";
import { openNote, openRequest } from "./held-call";
import { openPreview, openSummary } from "./kept-preview";
import { likeKeyOf } from "./like";
import { groundsOf } from "./question";
import { missingVotes, requirementsOf } from "./requirements";
import { seesArguments } from "./rights";
import { type ApprovalDetail, type ApprovalView, approvalQuery, toReasons } from "./schemas";
import { maskedView, showCall } from "./shown";

export type { ApprovalDetail, ApprovalView };

/** A list opens no request larger than this, so that a page of them stays small. */
const LISTED_PREVIEW_BYTES = 16 * 1024;

const votes = { orderBy: { at: "asc" } } as const;
const listed = {
  omit: { sealedPreview: true },
  include: { votes, call: { omit: { sealedRequest: true, sealedAnswer: true } } },
} as const;
type Row = Prisma.ApprovalGetPayload<typeof listed>;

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
      call: {
        tool,
        OR: run ? [{ runId: run, drill: null }, { drillRunId: run }] : undefined,
        ...(await visibleAgents(context, actor, agent)),
      },
    },
    ...listed,
    orderBy: { id: order === "newest" ? "desc" : "asc" },
    take: limit + 1,
  });
  const requests = include && (await readSmallRequests(context, rows));
  return toPage(rows, limit, {
    cursor: (row) => row.id,
    item: (row) => ({
      ...toView(context, actor, row),
      preview: requests && toPreview(context, actor, row, requests.get(row.callId)),
    }),
  });
}

export async function getApproval(context: Context, actor: Actor, id: string): Promise<ApprovalDetail> {
  if (!isId("apr", id)) throw notFound("approval");
  const where = { id, call: await visibleAgents(context, actor) };
  // One view of the database, so that an edit cannot come between the revision and its arguments.
  const row = await context.db.$transaction(
    (db) => db.approval.findUnique({ where, include: { votes, call: { omit: { sealedAnswer: true } } } }),
    { isolationLevel: "RepeatableRead" },
  );
  if (!row) throw notFound("approval");

  const { keys } = context;
  return {
    ...toView(context, actor, row),
    reason: openNote(keys, row),
    votes: row.votes.map((vote) => ({ ...toVote(vote), reason: openNote(keys, { ...vote, id }) })),
    preview: toPreview(context, actor, row, row.call.sealedRequest, row.sealedPreview),
  };
}

/** The masked preview as JSON text, which keeps numbers exact on the way to a browser. */
export async function readPreview(context: Context, actor: Actor, id: string) {
  const { preview, requirements, revision } = await getApproval(context, actor, id);
  if (!seesArguments(actor, requirements)) authorize(actor, "decide approvals");
  if (!preview) throw new GatehouseError("CONFLICT", "This request no longer has its arguments.");
  return { revision, text: stringifyJson(preview) };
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
  context: Context,
  actor: Actor,
  row: Row,
  sealedRequest: Uint8Array | null | undefined,
  sealedPreview: Uint8Array<ArrayBuffer> | null = null,
): ApprovalDetail["preview"] {
  const { id, call } = row;
  if (!sealedRequest || !seesArguments(actor, requirementsOf(row))) return null;
  // A later approval may be for other arguments, which this one must not seem to have approved.
  if (call.approvalId !== id) return null;
  const { keys } = context;
  const effect = openPreview(keys, { id, sealedPreview })?.effect;
  const request = openRequest(keys, call.id, sealedRequest);
  const shown = showCall(request, effect, maskedView(context, request.restorations));
  return {
    ...shown,
    subject: shown.subject ?? context.snapshots.latest.agents.get(call.agentId)?.person,
  };
}

function toVote({ voterId, decision, channel, revision, at }: Vote): ApprovalView["votes"][number] {
  return { voterId, decision, channel, revision, at: at.toISOString() };
}

function toView(context: Context, actor: Actor, { call, ...approval }: Row): ApprovalView {
  const { requirements, origins } = groundsOf(approval);
  const missing = approval.status === "approved" ? [] : missingVotes(approval, approval.votes);
  return {
    id: approval.id,
    status: approval.status,
    revision: approval.revision,
    agentId: call.agentId,
    agent: agentName(context.snapshots.latest.agents, call.agentId),
    runId: call.drillRunId ?? call.runId,
    tool: call.tool,
    effect: call.effect,
    summary: seesArguments(actor, requirements) ? openSummary(context.keys, approval) : null,
    reasons: toReasons(approval.reasons),
    likeKey: likeKeyOf(call, approval.reasons),
    origins,
    requirements: requirements.map((each, position) => ({ ...each, missing: missing[position] ?? 0 })),
    votes: approval.votes.map(toVote),
    createdAt: approval.createdAt.toISOString(),
    escalatesAt: approval.escalateAt?.toISOString() ?? null,
    expiresAt: call.expiresAt.toISOString(),
    decidedBy: approval.decidedBy,
    decidedAt: approval.decidedAt?.toISOString() ?? null,
    standingId: approval.standingId,
    callId: call.id,
    callStatus: call.status,
    callCode: call.code,
    drill: disclosureOf(approval.status, call.drill),
    awaitsRetry: call.status === "approved" && !call.heardPending && !context.inFlight.waiters.has(call.id),
    supersededBy: call.approvalId === approval.id ? null : call.approvalId,
  };
}
