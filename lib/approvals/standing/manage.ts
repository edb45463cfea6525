import { z } from "zod";
import { visibleAgents } from "@/lib/auth/visibility";
import type { Context } from "@/lib/context";
import { type Actor, authorize, may } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { agentName } from "@/lib/core/no-agent";
import { filterText, type Page, pageQuery, toPage } from "@/lib/core/page";
import type { StandingApproval } from "@/lib/db/generated/client";
import type { Json } from "@/lib/json/value";
import type { Change } from "@/lib/records/change";
import { reasonSchema, toReasons } from "../schemas";
import { maskedView, type View, viewUnder } from "../shown";
import { type Constraint, describeConstraint } from "./constraints";
import { openConstraints, usableAt } from "./stored";

export const standingQuery = pageQuery.extend({
  status: z.enum(["active", "ended"]).optional(),
  agent: filterText.optional().describe("An agent's id or name."),
  approval: filterText.optional().describe("The request that it was granted on."),
});

export const standingSchema = z.object({
  id: z.string(),
  status: z.enum(["active", "used_up", "expired", "revoked"]),
  approvalId: z.string(),
  agentId: z.string(),
  agent: z.string().nullable().describe("Its name; null once it has been removed."),
  tool: z.string(),
  reasons: z.array(reasonSchema),
  flowSource: z.string().nullable().describe("The one source whose data the calls may carry."),
  constraints: z
    .array(z.object({ argument: z.string(), is: z.string(), text: z.string() }))
    .nullable()
    .describe("Masked. Only for those who may decide, and only while it is active."),
  uses: z.number().int(),
  usesLeft: z.number().int(),
  grantedBy: z.string(),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
  revokedBy: z.string().nullable(),
});

export type StandingView = z.output<typeof standingSchema>;

/** The newest first. */
export async function listStanding(
  context: Context,
  actor: Actor,
  query: unknown,
): Promise<Page<StandingView>> {
  const { status, agent, approval, cursor, limit } = parseInput(standingQuery, query);
  const usable = usableAt(context.clock.now());
  const rows = await context.db.standingApproval.findMany({
    where: {
      ...(status && { active: usable, ended: { NOT: usable } }[status]),
      ...(await visibleAgents(context, actor, agent)),
      approvalId: approval,
      id: { lt: cursor },
    },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(rows, limit, { cursor: (row) => row.id, item: (row) => toView(context, actor, row) });
}

/** Whoever granted it may, and so may any admin or approver. Revoking it again changes nothing. */
export async function revokeStanding(change: Change, input: unknown): Promise<StandingView> {
  const { context, db, actor, now } = change;
  const { id } = parseInput(z.strictObject({ id: z.string() }), input);
  const standing = isId("sta", id) && (await db.standingApproval.findUnique({ where: { id } }));
  if (!standing || standing.grantedBy !== actor.id) authorize(actor, "decide approvals");
  if (!standing) throw notFound("standing approval");
  if (standing.revokedAt) return toView(context, actor, standing);

  const revoked = await db.standingApproval.update({
    where: { id },
    data: { revokedAt: now, revokedBy: actor.id, sealedConstraints: null },
  });
  const { agentId, tool } = standing;
  change.record({ kind: "standing.revoked", agentId, tool, data: { standingId: id } });
  return toView(context, actor, revoked);
}

function toView(context: Context, actor: Actor, row: StandingApproval): StandingView {
  const { id, approvalId, agentId, tool, flowSource, uses, usesLeft, grantedBy, revokedBy } = row;
  const status = statusOf(row, context.clock.now());
  const isShown = status === "active" && (may(actor, "decide approvals") || actor.id === grantedBy);
  const kept = isShown ? openConstraints(context.keys, row) : null;
  const masked = maskedView(context, kept?.restorations);
  return {
    id,
    status,
    approvalId,
    agentId,
    agent: agentName(context.snapshots.latest.agents, agentId),
    tool,
    reasons: toReasons(row.reasons),
    flowSource,
    constraints:
      kept?.constraints.map(([argument, constraint]) => ({
        argument,
        is: constraint.is,
        text: describeConstraint(maskConstraint(masked, argument, constraint)),
      })) ?? null,
    uses,
    usesLeft,
    grantedBy,
    createdAt: row.createdAt.toISOString(),
    expiresAt: row.expiresAt.toISOString(),
    revokedBy,
  };
}

function statusOf({ revokedAt, usesLeft, expiresAt }: StandingApproval, now: number): StandingView["status"] {
  if (revokedAt) return "revoked";
  if (usesLeft === 0) return "used_up";
  return expiresAt.getTime() > now ? "active" : "expired";
}

function maskConstraint(masked: View, argument: string, constraint: Constraint): Constraint {
  const mask = <Value extends Json>(value: Value) => viewUnder(masked, argument, value);
  if ("prefix" in constraint) return { ...constraint, prefix: mask(constraint.prefix) };
  if (constraint.is === "one_of") return { ...constraint, values: constraint.values.map(mask) };
  return constraint.is === "equal" && constraint.value
    ? { ...constraint, value: mask(constraint.value) }
    : constraint;
}
