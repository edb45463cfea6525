import { type ApprovalDetail, getApproval, listApprovals } from "@/lib/approvals/views";
import { nameActors } from "@/lib/auth/users";
import { effectVaries } from "@/lib/catalog/effect-varies";
import type { CatalogTool } from "@/lib/catalog/load";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { findHeldByPolicy, type HeldByPolicy } from "./held-by-policy";

export interface CardTool
  extends Pick<CatalogTool, "id" | "sourceId" | "sourceName" | "zone" | "effect" | "effectFrom"> {
  /** From the definition that the call was held under. */
  description: string | null;
  /** Whether each call has an effect of its own, such as a write that would replace a file. */
  effectVaries: boolean;
  sourceIsDown: boolean;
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
  /** The request that has waited longest, this one aside. */
  nextId: string | null;
}

/** All that a person needs to decide one request, or to learn what became of it. */
export async function getApprovalCard(context: Context, actor: Actor, id: string): Promise<ApprovalCard> {
  const approval = await getApproval(context, actor, id);
  const { agentId, tool, callId, decidedBy } = approval;
  const triedBy = approval.preview?.triedBy ?? null;
  const { pin, argumentsDigest } = await context.db.heldCall.findUniqueOrThrow({
    where: { id: callId },
    select: { pin: true, argumentsDigest: true },
  });

  const [pinnedTool, policy, nameOf, unknownCalls, waiting] = await Promise.all([
    findPinnedTool(context, tool, pin),
    findHeldByPolicy(context, actor, approval),
    nameActors(context, [decidedBy, triedBy]),
    context.db.dispatch.findMany({
      where: { agentId, tool, argumentsDigest, unknown: true, callId: { not: callId } },
      orderBy: { callId: "desc" },
    }),
    listApprovals(context, actor, { status: "pending", order: "oldest", limit: 2 }),
  ]);
  return {
    ...approval,
    pinnedTool,
    policy,
    decidedByName: decidedBy && nameOf(decidedBy),
    triedByName: triedBy && nameOf(triedBy),
    unknownCallIds: unknownCalls.map((call) => call.callId),
    nextId: waiting.items.find((other) => other.id !== id)?.id ?? null,
  };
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
    effectVaries: effectVaries(tool),
    sourceIsDown: (await context.db.source.count({ where: { id: sourceId, health: "down" } })) > 0,
  };
}
