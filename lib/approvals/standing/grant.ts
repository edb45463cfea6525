import type { Context } from "@/lib/context";
import { SECOND } from "@/lib/core/clock";
import { secondsIn } from "@/lib/core/duration";
import { GatehouseError } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import type { StandingApproval } from "@/lib/db/generated/client";
import { isSqlDialect } from "@/lib/facts/sql/dialects";
import type { RecordedTransaction } from "@/lib/records/recorder";
import type { Ballot } from "../decision";
import type { Undecided } from "../undecided";
import { candidateOf, toolOf, whyNoStanding } from "./candidate";
import { type Constraint, completeConstraints, firstOutside } from "./constraints";
import type { Candidate } from "./cover";
import type { StandingRequest } from "./request";
import { sealConstraints } from "./stored";

/** A URL that stops within its host, which anyone could go on to spell another. */
const OPEN_HOST = /^[a-z][a-z\d+.-]*:\/\/[^/]*$/i;

const refuse = (message: string) => new GatehouseError("INVALID_REQUEST", message);

/** Allows calls like that of a locked request, which the same ballot approves. */
export async function grantStanding(
  context: Context,
  { db, record }: RecordedTransaction,
  approval: Undecided,
  { actor, decision, channel }: Ballot,
  { constraints: listed, expires, uses }: StandingRequest,
): Promise<StandingApproval> {
  if (decision !== "approve") throw refuse("standing: goes only with the decision approve");
  if (channel === "chat") throw refuse("standing: cannot be granted from chat");
  const why = await whyNoStanding(context, db, actor.id, approval);
  if (why) throw new GatehouseError("FORBIDDEN", why);

  const call = await candidateOf(context, db, approval);
  refuseEmptyPromises(context, call, listed);
  const constraints = completeConstraints(listed, call.arguments);
  const outside = firstOutside(constraints, call.arguments);
  if (outside !== undefined)
    throw refuse(`standing.constraints.${outside}: must allow the call being approved`);

  const now = context.clock.now();
  const id = newId("sta", now);
  const { agentId, tool, pin, reasons, origins, restorations } = call;
  const expiresAt = new Date(now + (secondsIn(expires) ?? 0) * SECOND);
  const data = { standingId: id, approvalId: approval.id, uses, expiresAt: expiresAt.toISOString() };
  record({ kind: "standing.granted", actorId: actor.id, agentId, tool, data: { ...data, via: actor.via } });
  return db.standingApproval.create({
    data: {
      id,
      approvalId: approval.id,
      agentId,
      tool,
      pin,
      reasons,
      flowSource: origins[0]?.source,
      sealedConstraints: sealConstraints(context.keys, id, { constraints, restorations }),
      uses,
      usesLeft: uses,
      grantedBy: actor.id,
      createdAt: new Date(now),
      expiresAt,
    },
  });
}

/** These would look like limits on the card, and limit nothing. */
function refuseEmptyPromises(context: Context, call: Candidate, listed: Record<string, Constraint>): void {
  const kinds = toolOf(context, call)?.argumentKinds ?? {};
  for (const [name, constraint] of Object.entries(listed)) {
    const field = `standing.constraints.${name}`;
    const kind = kinds[name];
    if ("prefix" in constraint && (isSqlDialect(kind ?? "") || kind === "shell")) {
      throw refuse(`${field}: a prefix does not limit what a statement or a command goes on to do`);
    }
    if (constraint.is === "text" && OPEN_HOST.test(constraint.prefix)) {
      throw refuse(`${field}: must have a / after the host`);
    }
    const isDestination = kind === "recipient" || kind === "url";
    if (call.origins.length > 0 && isDestination && constraint.is === "any") {
      throw refuse(`${field}: is where the data goes, so it cannot be left open`);
    }
  }
}
