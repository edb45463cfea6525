import { createHmac } from "node:crypto";
import { SECOND } from "@/lib/core/clock";
import type { Attempt, Outcome } from "./attempt";
import type { Message } from "./message";
import { post } from "./post";
import type { WebhookSettings } from "./settings";

export async function sendWebhook(
  { context, delivery, signal }: Attempt,
  { url, secret }: WebhookSettings,
  { title, sentence, link, data }: Message,
): Promise<Outcome> {
  const body = JSON.stringify({
    type: delivery.type,
    timestamp: delivery.createdAt.toISOString(),
    data: { title, sentence, url: link.url, ...data },
  });
  const headers = signedHeaders({ id: delivery.id, body, secret }, context.clock.now());
  await post({ receiver: "The webhook", url, headers, body, signal });
  return { status: "sent" };
}

/** Signed as Standard Webhooks specifies. The id stays the same across attempts; the time of signing does not. */
export function signedHeaders(
  { id, body, secret }: { id: string; body: string; secret: string },
  now: number,
) {
  const signedAt = String(Math.floor(now / SECOND));
  const key = Buffer.from(secret.slice("whsec_".length), "base64");
  const signature = createHmac("sha256", key).update(`${id}.${signedAt}.${body}`).digest("base64");
  return {
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": signedAt,
    "webhook-signature": `v1,${signature}`,
  };
}
