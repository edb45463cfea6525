import { z } from "zod";
import type { Attempt, Outcome } from "../attempt";
import type { Message } from "../message";
import type { SlackSettings } from "../settings";
import { callSlack } from "./api";
import { slackContent } from "./blocks";

const place = z.object({ channel: z.string().regex(/^\w{1,40}$/), ts: z.string().regex(/^[\d.]{1,40}$/) });

/** Where a message stands in Slack. */
type Place = z.output<typeof place>;

/** Brings every earlier message about the approval up to date. Posts what `isWanted` if there is none, or to call people anew. */
export async function sendToSlack(
  attempt: Attempt,
  settings: SlackSettings,
  message: Message,
  isWanted: boolean,
): Promise<Outcome> {
  const { delivery, signal } = attempt;
  const content = slackContent(delivery.channelId, message);
  const earlier = await earlierPlaces(attempt);
  for (const place of earlier) await updateInSlack(settings, place, content, signal);

  const callsAnew = delivery.type === "approval.escalated" && message.question !== undefined;
  if (!isWanted || (earlier.length > 0 && !callsAnew))
    return { status: earlier.length > 0 ? "sent" : "unwanted" };

  const fields = { channel: settings.channel, ...content, unfurl_links: false, unfurl_media: false };
  const { channel, ts } = await callSlack(
    settings,
    { method: "chat.postMessage", fields, answer: place },
    signal,
  );
  return { status: "sent", receipts: [`${channel} ${ts}`] };
}

/** A message that someone has deleted needs no update. */
export async function updateInSlack(
  settings: SlackSettings,
  place: Place,
  content: ReturnType<typeof slackContent>,
  signal: AbortSignal,
): Promise<void> {
  const call = { method: "chat.update", fields: { ...place, ...content }, answer: z.unknown() };
  await callSlack(settings, { ...call, tolerated: "message_not_found" }, signal);
}

async function earlierPlaces({ context, delivery: { channelId, approvalId } }: Attempt): Promise<Place[]> {
  if (!approvalId) return [];
  const earlier = await context.db.delivery.findMany({
    where: { channelId, approvalId },
    select: { receipts: true },
  });
  return earlier
    .flatMap(({ receipts }) => receipts)
    .map((receipt) => {
      const [channel = "", ts = ""] = receipt.split(" ");
      return { channel, ts };
    });
}
