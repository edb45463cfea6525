import { createHmac } from "node:crypto";
import { SECOND } from "@/lib/core/clock";
import type { Attempt, Outcome } from "./attempt";
import type { Message } from "./message";
import { post } from "./post";
import type { WebhookSettings } from "./settings";

/** Signed as Standard Webhooks specifies. The id stays the same across attempts; the time of signing does not. */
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
  const signedAt = String(Math.floor(context.clock.now() / SECOND));
  const key = Buffer.from(secret.slice("whsec_".length), "base64");
  const signature = createHmac("sha256", key).update(`${delivery.id}.${signedAt}.${body}`).digest("base64");

  const headers = {
    "content-type": "application/json",
    "webhook-id": delivery.id,
    "webhook-timestamp": signedAt,
    "webhook-signature": `v1,${signature}`,
  };
  await post({ receiver: "The webhook", url, headers, body, signal });
  return { status: "sent" };
}
