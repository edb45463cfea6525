import { decidersOf, mayDecide } from "@/lib/approvals/rights";
import { whyNoStanding } from "@/lib/approvals/standing/candidate";
import { findApproval, isOpen, type OpenApproval } from "@/lib/approvals/undecided";
import { findUnknownCalls } from "@/lib/approvals/unknown-calls";
import { type ApprovalDetail, getApproval, listApprovals } from "@/lib/approvals/views";
import { nameActors } from "@/lib/auth/users";
import { effectVaries } from "@/lib/catalog/effect-varies";
import type { CatalogTool } from "@/lib/catalog/load";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { SECOND } from "@/lib/core/clock";
import { notFound } from "@/lib/core/errors";
import { type FindingView, listFindings } from "@/lib/flow/findings-views";
import { WINDOW } from "@/lib/flow/run-memory";
import { stringifyJson } from "@/lib/json/stringify";
import { asRecorded } from "./drill-cover";
import { findHeldByPolicy, type HeldByPolicy } from "./held-by-policy";
import { findLikeCalls, type LikeCalls } from "./like-calls";
import type { TraceView } from "./trace-schemas";
import { listEarlierTraces } from "./traces";

const EARLIER_CALLS = 10;
const QUOTED_FINDINGS = 3;

export interface CardTool
  extends Pick<CatalogTool, "id" | "sourceId" | "sourceName" | "zone" | "effect" | "effectFrom"> {
  /** From the definition that the call was held under. */
  description: string | null;
  /** As JSON text. */
  inputSchema: string;
  /** Whether each call has an effect of its own, such as a write that would replace a file. */
  effectVaries: boolean;
  sourceIsDown: boolean;
}

/** What the person who is looking can do with an open request. */
export interface CardViewer {
  /** Also to edit and to reveal. */
  mayDecide: boolean;
  whyNot?: string;
  /** They have approved this revision, and can now only reject or edit it. */
  hasVoted: boolean;
  mayAllowLike: boolean;
  whyNotLike?: string;
}

export interface ApprovalCard extends ApprovalDetail {
  /** Null if the tool has gone or its definition has changed, in which case the call cannot run. */
  pinnedTool: CardTool | null;
  policy: HeldByPolicy;
  decidedByName: string | null;
  /** Set for a trial from the console, until it has ended. */
  triedByName: string | null;
  /** Identical calls that may already have happened. */
  unknownCallIds: string[];
  /** Null once the request is settled or out of time. */
  viewer: CardViewer | null;
  /** Until it expires, by the gate's clock. Zero once it is settled. */
  secondsLeft: number;
  /** The people whose approval would still help. */
  waitingFor: { id: string; name: string }[];
  /** Who last edited the call. */
  editedBy: string | null;
  earlierCalls: { items: TraceView[]; hasMore: boolean };
  likeCalls: LikeCalls;
  /** The latest planted instructions that its run read, if they are why it is held. */
  findings: FindingView[];
  /** The name of each voter, editor and earlier decider that the card mentions, by id. */
  names: Record<string, string>;
  /** The request that has waited longest, this one aside. */
  nextId: string | null;
}

/** All that a person needs to decide one request, or to learn what became of it. */
export async function getApprovalCard(context: Context, actor: Actor, id: string): Promise<ApprovalCard> {
  const approval = await getApproval(context, actor, id);
  const { agentId, tool, callId, decidedBy } = approval;
  const triedBy = approval.preview?.triedBy ?? null;
  const stored = await findApproval(context.db, id);
  if (!stored) throw notFound("approval");
  const { pin, argumentsDigest, editedDigest } = stored.call;
  const now = context.clock.now();
  const open = isOpen(stored, now);
  const recorded = await asRecorded(context, approval, stored);

  const [pinnedTool, policy, unknownCalls, waiting, earlierCalls, likeCalls, editedBy] = await Promise.all([
    findPinnedTool(context, tool, pin),
    findHeldByPolicy(context, actor, recorded),
    findUnknownCalls(context.db, { agentId, tool, argumentsDigest: editedDigest ?? argumentsDigest }),
    listApprovals(context, actor, { status: "pending", order: "oldest", limit: 2 }),
    listEarlierTraces(context, recorded, EARLIER_CALLS),
    findLikeCalls(context, approval),
    findEditor(context, approval),
  ]);
  const mentioned = [
    ...approval.votes.map(({ voterId }) => voterId),
    ...likeCalls.recent.map((like) => like.decidedBy),
    ...[decidedBy, triedBy, editedBy].filter((person) => person !== null),
  ];
  const nameOf = await nameActors(context, mentioned);
  return {
    ...approval,
    pinnedTool,
    policy,
    decidedByName: decidedBy && nameOf(decidedBy),
    triedByName: triedBy && nameOf(triedBy),
    unknownCallIds: unknownCalls.filter((unknownId) => unknownId !== callId),
    viewer: open ? await findViewer(context, actor, approval, stored) : null,
    secondsLeft: open ? Math.floor((Date.parse(approval.expiresAt) - now) / SECOND) : 0,
    waitingFor: open ? await findAwaited(context, approval) : [],
    editedBy,
    earlierCalls,
    likeCalls,
    findings: await findPlanted(context, actor, approval),
    names: Object.fromEntries(mentioned.map((person) => [person, nameOf(person)])),
    nextId: waiting.items.find((other) => other.id !== id)?.id ?? null,
  };
}

function hasVoted({ votes, revision }: ApprovalDetail, personId: string): boolean {
  return votes.some((vote) => vote.revision === revision && vote.voterId === personId);
}

async function findViewer(
  context: Context,
  actor: Actor,
  approval: ApprovalDetail,
  stored: OpenApproval,
): Promise<CardViewer> {
  const right = await mayDecide(context.db, actor, approval);
  const whyNot = right.allowed ? undefined : right.why;
  const whyNotLike = whyNot ?? (await whyNoStanding(context, context.db, actor.id, stored));
  return {
    mayDecide: right.allowed,
    whyNot,
    hasVoted: hasVoted(approval, actor.id),
    mayAllowLike: !whyNotLike,
    whyNotLike,
  };
}

async function findAwaited({ db }: Context, approval: ApprovalDetail): Promise<ApprovalCard["waitingFor"]> {
  const requirements = approval.requirements.filter(({ missing }) => missing > 0);
  const deciders = await decidersOf(db, { agentId: approval.agentId, requirements });
  return deciders.filter(({ id }) => !hasVoted(approval, id)).map(({ id, name }) => ({ id, name }));
}

async function findPlanted(context: Context, actor: Actor, approval: ApprovalDetail): Promise<FindingView[]> {
  if (!approval.reasons.some(({ code }) => code === "after_planted")) return [];
  const { items } = await listFindings(context, actor, { run: approval.runId, limit: QUOTED_FINDINGS });
  return items.filter(({ foundAt }) => Date.parse(foundAt) > Date.parse(approval.createdAt) - WINDOW);
}

/** A call that was held again keeps its edit, so any of its requests may show one. */
async function findEditor({ db }: Context, { callId }: ApprovalDetail): Promise<string | null> {
  const edit = await db.record.findFirst({
    where: { traceId: callId, kind: "call.edited" },
    select: { actorId: true },
    orderBy: { id: "desc" },
  });
  return edit?.actorId ?? null;
}

async function findPinnedTool(context: Context, name: string, pin: string): Promise<CardTool | null> {
  const tool = context.snapshots.latest.tools.find(
    ({ exposedName, state, pinned }) => exposedName === name && state === "active" && pinned?.pin === pin,
  );
  if (!tool) return null;

  const { id, sourceId, sourceName, zone, effect, effectFrom } = tool;
  const description = tool.pinned?.definition.description;
  return {
    id,
    sourceId,
    sourceName,
    zone,
    effect,
    effectFrom,
    description: typeof description === "string" ? description : null,
    inputSchema: stringifyJson(tool.pinned?.definition.inputSchema ?? {}),
    effectVaries: effectVaries(tool),
    sourceIsDown: (await context.db.source.count({ where: { id: sourceId, health: "down" } })) > 0,
  };
}
