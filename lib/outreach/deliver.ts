import type { Attempt, Outcome } from "@/lib/notifications/attempt";
import { sendEmail } from "@/lib/notifications/email";
import type { QueuedEvent } from "@/lib/notifications/events";
import { openChannel } from "@/lib/notifications/settings";
import { sendToSlack } from "@/lib/notifications/slack/send";
import { sendWebhook } from "@/lib/notifications/webhook";
import { forChat } from "./chat-message";
import { newsOf } from "./news";

/** Composes a delivery's message from how things stand now, and hands it to its channel's transport. */
export async function deliver(attempt: Attempt): Promise<Outcome> {
  const { context, delivery } = attempt;
  const { channel, type } = delivery;
  const news = await newsOf(context, delivery.event as QueuedEvent);
  if (!news) return { status: "skipped", problem: "What it was about no longer exists." };

  const { message, groups } = news;
  const isForGroups =
    !groups || channel.groups.length === 0 || groups.some((group) => channel.groups.includes(group));
  const isWanted = type === "test" || (isForGroups && channel.events.includes(type));

  const settings = openChannel(context.keys, channel);
  if (settings.kind === "slack")
    return sendToSlack(attempt, settings, await forChat(context, message), isWanted);
  if (!isWanted) return { status: "unwanted" };
  if (settings.kind === "webhook") return sendWebhook(attempt, settings, message);

  if (delivery.approvalId && type !== "approval.ended" && !message.question) {
    return { status: "skipped", problem: "The request had ended before this could be sent." };
  }
  return sendEmail(
    attempt,
    settings,
    message,
    settings.to ?? (await news.people()).map(({ email }) => email),
  );
}
