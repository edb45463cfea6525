import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { readRequest } from "./held-call";
import { openPreview } from "./kept-preview";
import type { CallPreview } from "./schemas";
import { revealedView, showCall } from "./shown";
import { lockUndecided } from "./undecided";

/**
 * An open request with its personal data unmasked, for someone who may decide it. Secrets stay hidden.
 * Nothing is returned before the audit log holds who looked.
 */
export async function revealApproval(
  context: Context,
  actor: Actor,
  id: string,
): Promise<CallPreview & { revision: number }> {
  const { keys, recorder } = context;
  const { revision, request, kept } = await recorder.transaction(async ({ db, record }) => {
    const { revision, call } = await lockUndecided(context, db, actor, { id });
    const stored = await db.approval.findUniqueOrThrow({ where: { id } });
    const data = { approvalId: id, revision, via: actor.via };
    record({ kind: "approval.revealed", actorId: actor.id, agentId: call.agentId, tool: call.tool, data });
    return { revision, request: await readRequest(keys, db, call.id), kept: openPreview(keys, stored) };
  });

  return { ...showCall(request, kept?.effect, revealedView(context)), revision };
}
