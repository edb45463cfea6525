import { z } from "zod";
import { findAgent } from "@/lib/agents/manage-agents";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { HOUR } from "@/lib/core/clock";
import { notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { filterText, type Page, pageQuery, toPage } from "@/lib/core/page";
import type { Capture } from "@/lib/db/generated/client";
import { openCaptured } from "@/lib/records/captures";
import type { Change } from "@/lib/records/change";

const byId = z.strictObject({ id: filterText });

export const captureRequestSchema = z.strictObject({
  percent: z.number().gt(0).max(100).default(100).describe("The share of calls to capture."),
  hours: z
    .number()
    .min(0)
    .max(7 * 24)
    .describe("For how long, from now. Zero ends it."),
});

export const captureWindowSchema = z.object({
  capturing: z.object({ percent: z.number(), until: z.iso.datetime() }).nullable(),
});

export const captureQuery = pageQuery.extend({
  agent: filterText.optional().describe("An agent's id."),
  call: filterText.optional().describe("A call's id."),
});

export const captureSchema = z.object({
  id: z.string().describe("The call's id."),
  agentId: z.string(),
  tool: z.string(),
  at: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
});

const rawSchema = z.object({ text: z.string().describe("JSON text, or its start."), cut: z.boolean() });

export const openedCaptureSchema = captureSchema.extend({
  arguments: rawSchema,
  result: rawSchema.optional().describe("Or the source's error. Absent if it gave neither."),
});

export type CaptureView = z.output<typeof captureSchema>;
export type OpenedCapture = z.output<typeof openedCaptureSchema>;
export type Capturing = z.output<typeof captureWindowSchema>["capturing"];

export async function setCapture(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "capture raw calls");
  const { id: agentId, percent, hours } = parseInput(captureRequestSchema.extend(byId.shape), input);
  await findAgent(change, agentId);

  const { count } = await change.db.captureWindow.deleteMany({ where: { agentId } });
  if (hours > 0) {
    const until = new Date(change.now.getTime() + hours * HOUR);
    await change.db.captureWindow.create({ data: { agentId, percent, until } });
    change.record({ kind: "capture.started", agentId, data: { percent, until } });
  } else if (count > 0) {
    change.record({ kind: "capture.ended", agentId, data: {} });
  }
}

/** For anyone who sees the agent. */
export function capturingOf({ snapshots, clock }: Context, agentId: string): Capturing {
  const window = snapshots.latest.captureWindows.get(agentId);
  if (!window || window.until.getTime() <= clock.now()) return null;
  return { percent: window.percent, until: window.until.toISOString() };
}

export async function listCaptures(
  context: Context,
  actor: Actor,
  query: unknown,
): Promise<Page<CaptureView>> {
  authorize(actor, "capture raw calls");
  const { agent, call, cursor, limit } = parseInput(captureQuery, query);
  const rows = await context.db.capture.findMany({
    where: {
      agentId: agent,
      callId: { equals: call, lt: cursor },
      expiresAt: { gt: new Date(context.clock.now()) },
    },
    omit: { sealed: true },
    orderBy: { callId: "desc" },
    take: limit + 1,
  });
  return toPage(rows, limit, { cursor: ({ callId }) => callId, item: toView });
}

/** Nothing is decrypted until the record of who opened it is durable. */
export async function openCapture(context: Context, actor: Actor, input: unknown): Promise<OpenedCapture> {
  authorize(actor, "capture raw calls");
  const { id } = parseInput(byId, input);
  const capture = await context.db.capture.findFirst({
    where: { callId: id, expiresAt: { gt: new Date(context.clock.now()) } },
  });
  if (!capture) throw notFound("capture");

  const { agentId, runId, tool } = capture;
  const data = { callId: id, via: actor.via };
  await context.recorder.append({ kind: "capture.opened", actorId: actor.id, agentId, runId, tool, data });
  return { ...toView(capture), ...openCaptured(context.keys, capture) };
}

function toView({ callId, agentId, tool, at, expiresAt }: Omit<Capture, "sealed">): CaptureView {
  return { id: callId, agentId, tool, at: at.toISOString(), expiresAt: expiresAt.toISOString() };
}
