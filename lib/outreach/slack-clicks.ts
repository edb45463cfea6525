import { decideApproval } from "@/lib/approvals/decide";
import { findApproval, isOpen } from "@/lib/approvals/undecided";
import { withStatus } from "@/lib/auth/users";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { SECOND } from "@/lib/core/clock";
import { GatehouseError, isGatehouseError, notFound } from "@/lib/core/errors";
import { isDeliveryFailure } from "@/lib/notifications/attempt";
import { openChannel, type SlackSettings } from "@/lib/notifications/settings";
import { slackContent } from "@/lib/notifications/slack/blocks";
import { type Click, isSignedWith, readClick, type SignedRequest } from "@/lib/notifications/slack/click";
import { addressOfMember, tellClicker } from "@/lib/notifications/slack/members";
import { updateInSlack } from "@/lib/notifications/slack/send";
import { approvalMessage } from "./approval-message";

const LONGEST_SLACK_CALL = 10 * SECOND;

const UNKNOWN_MEMBER =
  "Gatehouse has no user with your confirmed Slack address. Decide in the console, or ask an admin to add you to this channel's members.";

interface SignedClick extends Click {
  settings: SlackSettings;
}

/** Refuses what no channel's app has signed, before reading it. Undefined for a signed request that decides nothing. */
export async function verifyClick(
  context: Context,
  request: SignedRequest,
): Promise<SignedClick | undefined> {
  // Several channels may share one Slack app, which has only one Request URL.
  const signers = new Map<string, SlackSettings>();
  for (const channel of await context.db.channel.findMany({ where: { kind: "slack" } })) {
    const settings = openChannel(context.keys, channel) as SlackSettings;
    if (isSignedWith(settings.signingSecret, request, context.clock.now())) signers.set(channel.id, settings);
  }

  const click = signers.size > 0 ? readClick(request.body) : undefined;
  const settings = click && signers.get(click.channelId);
  if (signers.size === 0 || (click && !settings)) {
    throw new GatehouseError(
      "UNAUTHENTICATED",
      "This request has no current signature of its channel's Slack app.",
    );
  }
  return click && settings && { ...click, settings };
}

/** Counts the click as a vote, or tells the person privately why not. Never rejects. */
export async function actOnClick(context: Context, click: SignedClick): Promise<void> {
  try {
    const { approvalId, channelId, decision, revision } = click;
    // An app may decide only what it was shown.
    if (!(await context.db.delivery.count({ where: { channelId, approvalId } }))) throw notFound("request");
    await decideApproval(context, await identify(context, click), approvalId, { decision, revision }, "chat");
  } catch (error) {
    await answerRefusal(context, click, error).catch((cause) =>
      context.log.error("Answering a click in Slack", cause),
    );
  }
}

async function identify({ db }: Context, { settings, memberId }: SignedClick): Promise<Actor> {
  const email = await addressOfMember(settings, memberId, AbortSignal.timeout(LONGEST_SLACK_CALL));
  // Someone who has not accepted their invitation could not decide in the console either.
  const user = email && (await db.user.findFirst({ where: { ...withStatus.active, email } }));
  if (!user) throw new GatehouseError("FORBIDDEN", UNKNOWN_MEMBER);
  return { id: user.id, role: user.role, via: "api" };
}

async function answerRefusal(context: Context, click: SignedClick, error: unknown): Promise<void> {
  const isExplained = isGatehouseError(error) || isDeliveryFailure(error);
  if (!isExplained) context.log.error("Deciding from Slack", error);
  const why = isExplained ? error.message : "Gatehouse failed. Try again, or use the console.";
  const signal = AbortSignal.timeout(LONGEST_SLACK_CALL);
  await tellClicker(click.settings, click, `Your click was not counted. ${why}`, signal);

  // A message that was posted just before a crash is not on record, and so has kept its buttons.
  const isLate = isGatehouseError(error) && error.code === "CONFLICT";
  const approval = isLate && (await findApproval(context.db, click.approvalId));
  if (approval && !isOpen(approval, context.clock.now())) {
    const content = slackContent(click.channelId, await approvalMessage(context, approval));
    await updateInSlack(click.settings, click.place, content, signal);
  }
}
