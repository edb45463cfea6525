import { DRILL_RUN } from "@/lib/approvals/drill";
import { openRequest, sealRequest } from "@/lib/approvals/held-call";
import { openPreview } from "@/lib/approvals/kept-preview";
import { approvalColumns, groundsOf } from "@/lib/approvals/question";
import { maskedView } from "@/lib/approvals/shown";
import { toolOf } from "@/lib/approvals/standing/candidate";
import type { Context } from "@/lib/context";
import { MINUTE } from "@/lib/core/clock";
import { firstIdAt, newId } from "@/lib/core/ids";
import type { Transaction } from "@/lib/db/client";
import { isSameJson } from "@/lib/json/canonical";
import { notify } from "@/lib/notifications/notify";
import { spoil } from "./flaws";
import { drawGap } from "./schedule";

const MODELS_CONSIDERED = 10;
const LARGEST_MODEL_BYTES = 16 * 1024;
/** A drill that nobody has time to answer measures nothing. */
const LEAST_TIME_LEFT = 5 * MINUTE;
/** These speak of the call's own past, which a drill does not have. */
const REASONS_WITH_A_PAST = [
  "tool_request",
  "follows_unknown",
  "arguments_changed",
  "approvers_changed",
  "effect_changed",
];

type Draft = Awaited<ReturnType<typeof draftDrills>>[number];

/** Opens a drill if one is due, and a real request is waiting to model it on. Processes take turns. */
export async function openDueDrill(context: Context, random = Math.random): Promise<void> {
  if (!(await dueSchedule(context.db))) return;
  const drafts = await draftDrills(context);
  const draft = drafts[Math.floor(random() * drafts.length)];
  if (!draft) return;

  await context.db.$transaction(async (db) => {
    // The lock that changes take, so that no drill slips past a pause, or past turning drills off.
    await db.$executeRaw`SELECT FROM installation FOR UPDATE`;
    const schedule = await dueSchedule(db);
    if (!schedule || !(await db.heldCall.count({ where: { id: draft.model.callId, status: "pending" } })))
      return;

    const since = new Date(context.clock.now());
    await db.drillSchedule.updateMany({ data: { since, gap: drawGap(schedule.oneIn, random) } });
    await store(context, db, draft, since);
  });
}

async function dueSchedule(db: Transaction) {
  const schedule = await db.drillSchedule.findFirst();
  if (!schedule) return undefined;
  const { since, gap } = schedule;
  if (await db.heldCall.count({ where: { status: "pending", drill: { not: null } } })) return undefined;
  const id = { gte: firstIdAt("call", since.getTime()) };
  return (await db.heldCall.count({ where: { id, drill: null }, take: gap })) < gap ? undefined : schedule;
}

async function draftDrills(context: Context) {
  const { db, keys, clock } = context;
  const recent = await db.$queryRaw<{ id: string }[]>`
    SELECT approval_id AS id FROM held_calls
    WHERE status = 'pending' AND drill IS NULL AND expires_at > ${new Date(clock.now() + LEAST_TIME_LEFT)}
      AND octet_length(sealed_request) <= ${LARGEST_MODEL_BYTES}
    ORDER BY held_calls.id DESC LIMIT ${MODELS_CONSIDERED}`;
  const models = await db.approval.findMany({
    where: {
      id: { in: recent.map(({ id }) => id) },
      revision: 1,
      NOT: { reasons: { hasSome: REASONS_WITH_A_PAST } },
    },
    include: { call: true },
    orderBy: { id: "asc" },
  });

  const drafts = models.map(async (model) => {
    const { call } = model;
    const request = call.sealedRequest && openRequest(keys, call.id, call.sealedRequest);
    const effect = openPreview(keys, model)?.effect;
    if (!request || !effect || request.run.triedBy) return [];

    const shown = maskedView(context, request.restorations);
    const kinds = toolOf(context, call)?.argumentKinds ?? {};
    return (
      (await spoil({ arguments: request.arguments, effect }, kinds))
        // A flaw that masking hides could not be caught.
        .filter((flawed) => !isSameJson(shown(flawed.arguments), shown(request.arguments)))
        .map((flawed) => ({ model, request, flawed }))
    );
  });
  return (await Promise.all(drafts)).flat();
}

/** The database refuses to let this row be approved, run, joined or answered. It writes no record of a call. */
async function store(context: Context, db: Transaction, { model, request, flawed }: Draft, createdAt: Date) {
  const now = createdAt.getTime();
  const { agentId, runId, tool, effect, pin, expiresAt } = model.call;
  const approval = { id: newId("apr", now), callId: newId("call", now), createdAt };
  const { id: approvalId, callId } = approval;
  const waits = expiresAt.getTime() - model.createdAt.getTime();
  const shownRequest = { ...request, arguments: flawed.arguments, proposedArguments: undefined };

  await db.heldCall.createMany({
    data: {
      id: callId,
      drill: flawed.flaw,
      drillModelId: model.callId,
      drillRunId: runId,
      runId: DRILL_RUN,
      argumentsDigest: "",
      agentId,
      tool,
      effect,
      pin,
      approvalId,
      sealedRequest: sealRequest(context.keys, callId, shownRequest),
      createdAt,
      expiresAt: new Date(Math.min(now + waits, request.run.expiresAt ?? Infinity)),
    },
  });
  const grounds = groundsOf(model);
  const requirements = grounds.requirements.map(({ escalated: _, ...requirement }) => requirement);
  const question = { ...grounds, requirements, request: shownRequest, preview: { effect: flawed.effect } };
  await db.approval.createMany({
    data: { ...approval, ...approvalColumns(context, approval, question, now) },
  });
  await notify(db, { type: "approval.requested", approvalId }, now);
}
