import { readRequest } from "@/lib/approvals/held-call";
import { mayDecide } from "@/lib/approvals/rights";
import type { ApprovalDetail } from "@/lib/approvals/views";
import { shownOf } from "@/lib/catalog/load";
import type { Context } from "@/lib/context";
import { type Actor, may } from "@/lib/core/actor";
import type { Effect, Zone } from "@/lib/db/generated/enums";
import type { RequestArguments } from "./ask-person";
import { whyNotGrant } from "./grant-request";

const DESCRIPTION_LENGTH = 300;

export interface Candidate {
  name: string;
  effect: Effect;
  zone: Zone;
  description: string;
  hasPlantedText: boolean;
  /** Why the person who is looking may not grant it. */
  whyNot?: string;
}

export interface ToolRequestView {
  /** Masked. Null once the request has ended, and for someone who may not decide. */
  need: string | null;
  /** Those that can still be called, the best first. */
  candidates: Candidate[];
  defaultSeconds: number;
  mayGrantAnything: boolean;
  /** How many tools the agent has, and how many of them it asked for. */
  whitelist: { size: number; requested: number };
  grantedTool: string | null;
}

/** What a person needs to pick a tool, beside the approval that they were allowed to read. */
export async function viewToolRequest(
  context: Context,
  actor: Actor,
  approval: ApprovalDetail,
): Promise<ToolRequestView> {
  const { db, keys, limits, snapshots } = context;
  const { agentId, callId } = approval;
  const isShown = approval.preview && (await mayDecide(db, actor, approval)).allowed;
  // It may have been decided, and so erased, a moment ago.
  const request = isShown ? await readRequest(keys, db, callId).catch(() => undefined) : undefined;
  const { need = null, candidates = [] } = (request?.arguments ?? {}) as Partial<RequestArguments>;

  const ownerId = (await db.agent.findUnique({ where: { id: agentId } }))?.ownerId ?? null;
  const seconds = limits.requestedGrantSeconds;
  const granted = await db.grantEvent.findFirst({ where: { agentId, approvalId: approval.id } });
  return {
    need,
    candidates: candidates.flatMap((name) => {
      const tool = snapshots.latest.toolsByName.tool.get(name);
      if (tool?.state !== "active") return [];
      const text = shownOf(tool)?.defused.definition.description;
      return {
        name,
        effect: tool.effect,
        zone: tool.zone,
        description: typeof text === "string" ? text.slice(0, DESCRIPTION_LENGTH) : "",
        hasPlantedText: tool.planted === "open",
        whyNot: whyNotGrant(context, actor, { tool, candidates, ownerId, seconds }),
      };
    }),
    defaultSeconds: seconds,
    mayGrantAnything: may(actor, "manage agents"),
    whitelist: {
      size: await db.grantedTool.count({ where: { agentId } }),
      requested: await db.grantedTool.count({ where: { agentId, route: "request" } }),
    },
    grantedTool: granted?.tool ?? null,
  };
}
