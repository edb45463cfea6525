import { createHmac, timingSafeEqual } from "node:crypto";
import { z } from "zod";
import { MINUTE, SECOND } from "@/lib/core/clock";
import type { Message } from "../message";

const CLOCK_TOLERANCE = 5 * MINUTE;

export interface SignedRequest {
  body: Uint8Array;
  timestamp: string;
  signature: string;
}

export interface Click {
  decision: "approve" | "reject";
  /** Gatehouse's channel, not Slack's. */
  channelId: string;
  approvalId: string;
  revision: number;
  memberId: string;
  place: { channel: string; ts: string };
}

export function buttonValue(
  channelId: string,
  { approvalId, revision }: NonNullable<Message["question"]>,
): string {
  return `${channelId} ${approvalId} ${revision}`;
}

export function isSignedWith(
  signingSecret: string,
  { body, timestamp, signature }: SignedRequest,
  now: number,
): boolean {
  if (!/^\d+$/.test(timestamp) || Math.abs(now - Number(timestamp) * SECOND) > CLOCK_TOLERANCE) return false;
  const digest = createHmac("sha256", signingSecret).update(`v0:${timestamp}:`).update(body).digest("hex");
  const [expected, given] = [Buffer.from(`v0=${digest}`), Buffer.from(signature)];
  return expected.length === given.length && timingSafeEqual(expected, given);
}

const slackId = z.string().regex(/^\w{1,40}$/);

const decisionPayload = z.object({
  type: z.literal("block_actions"),
  user: z.object({ id: slackId }),
  container: z.object({ channel_id: slackId, message_ts: z.string() }),
  actions: z.tuple([
    z.object({ action_id: z.enum(["approve", "reject"]), value: z.string().regex(/^\w+ \w+ \d{1,9}$/) }),
  ]),
});

/** Undefined for all else that Slack reports, such as a press of the button that only opens a link. */
export function readClick(body: Uint8Array): Click | undefined {
  const payload = new URLSearchParams(Buffer.from(body).toString()).get("payload") ?? "";
  try {
    const { user, container, actions } = decisionPayload.parse(JSON.parse(payload));
    const [channelId = "", approvalId = "", revision] = actions[0].value.split(" ");
    return {
      decision: actions[0].action_id,
      channelId,
      approvalId,
      revision: Number(revision),
      memberId: user.id,
      place: { channel: container.channel_id, ts: container.message_ts },
    };
  } catch {
    return undefined;
  }
}
