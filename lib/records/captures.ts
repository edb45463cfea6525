import type { Context } from "@/lib/context";
import { DAY } from "@/lib/core/clock";
import type { Keys } from "@/lib/crypto/keys";
import type { Capture } from "@/lib/db/generated/client";
import { stringifyJson } from "@/lib/json/stringify";
import type { CallIdentity, Excerpt } from "./entry";

export const CAPTURE_LIMITS = { characters: 250_000, perAgent: 1000, days: 3 };

interface Captured {
  arguments: Excerpt;
  result?: Excerpt;
}

const boundTo = (callId: string) => `capture of ${callId}`;

/** An agent's oldest captures make room for its newest. */
export async function saveCapture(
  { db, keys, clock, limits }: Context,
  { traceId: callId, agentId, runId, tool }: CallIdentity & { tool: string },
  raw: { arguments: object; result?: object },
): Promise<void> {
  const captured: Captured = { arguments: startOf(raw.arguments), result: raw.result && startOf(raw.result) };
  const now = clock.now();
  await db.capture.createMany({
    data: {
      callId,
      agentId,
      runId,
      tool,
      sealed: keys.seal(boundTo(callId), JSON.stringify(captured)),
      at: new Date(now),
      expiresAt: new Date(now + Math.min(CAPTURE_LIMITS.days, limits.retentionDays) * DAY),
    },
  });
  await db.$executeRaw`
    DELETE FROM captures WHERE call_id = ANY (ARRAY(
      SELECT call_id FROM captures WHERE agent_id = ${agentId} ORDER BY call_id DESC OFFSET ${CAPTURE_LIMITS.perAgent}))`;
}

export function openCaptured(keys: Keys, { callId, sealed }: Capture): Captured {
  return JSON.parse(keys.open(boundTo(callId), sealed));
}

export async function eraseOldCaptures({ db, clock }: Context): Promise<void> {
  await db.capture.deleteMany({ where: { expiresAt: { lte: new Date(clock.now()) } } });
}

function startOf(value: object): Excerpt {
  const text = stringifyJson(value);
  return { text: text.slice(0, CAPTURE_LIMITS.characters), cut: text.length > CAPTURE_LIMITS.characters };
}
