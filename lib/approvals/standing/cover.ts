import type { Context } from "@/lib/context";
import { adminTokenActor } from "@/lib/core/actor";
import type { Transaction } from "@/lib/db/client";
import type { HeldCall, StandingApproval } from "@/lib/db/generated/client";
import type { JsonObject } from "@/lib/json/value";
import type { Grounds } from "../question";
import { mayDecide } from "../rights";
import { firstOutside } from "./constraints";
import { openConstraints, usableAt } from "./stored";

/** A call that would otherwise wait for a person. */
export interface Candidate extends Grounds, Pick<HeldCall, "agentId" | "tool" | "pin"> {
  arguments: JsonObject;
}

/** Why no standing approval can release a call that is held on these grounds. Its gravity is a matter apart. */
export function whyNeverStanding({ reasons, requirements, origins }: Grounds): string | undefined {
  if (reasons.includes("follows_unknown"))
    return "A call that may already have happened always needs a person.";
  if (requirements.some(({ quorum }) => quorum > 1))
    return "A call that needs several people always needs them.";
  if (reasons.includes("flow_overflow") || new Set(origins.map(({ source }) => source)).size > 1) {
    return "This call may carry data from several sources, and a standing approval covers one.";
  }
  return undefined;
}

/** Whether this person could approve such a call alone, without waiting for it to escalate. */
export async function decidesAlone(
  db: Transaction,
  id: string,
  { agentId, requirements }: Pick<Candidate, "agentId" | "requirements">,
): Promise<boolean> {
  const unescalated = requirements.map((requirement) => ({ ...requirement, escalated: false }));
  // A user's role is read from their account. Only the built-in actors have none, and they are admins.
  const right = await mayDecide(db, { ...adminTokenActor, id }, { agentId, requirements: unescalated });
  return right.allowed && right.countsFor.length === requirements.length;
}

/** A standing approval speaks for the person who granted it, and only while they could decide the call themselves. */
export async function covers(
  context: Context,
  db: Transaction,
  standing: StandingApproval,
  call: Candidate,
): Promise<boolean> {
  const isLike =
    standing.pin === call.pin &&
    call.reasons.every((reason) => standing.reasons.includes(reason)) &&
    call.origins.every(({ source }) => source === standing.flowSource);
  const kept = isLike && !whyNeverStanding(call) && openConstraints(context.keys, standing);
  if (!kept || firstOutside(kept.constraints, call.arguments) !== undefined) return false;
  return decidesAlone(db, standing.grantedBy, call);
}

/** Of those that cover the call, the one that expires first. Whoever uses it must rule out a grave call. */
export async function findStanding(context: Context, call: Candidate): Promise<StandingApproval | undefined> {
  const { db, clock } = context;
  const usable = await db.standingApproval.findMany({
    where: { agentId: call.agentId, tool: call.tool, ...usableAt(clock.now()) },
    orderBy: { expiresAt: "asc" },
  });
  for (const standing of usable) if (await covers(context, db, standing, call)) return standing;
  return undefined;
}
