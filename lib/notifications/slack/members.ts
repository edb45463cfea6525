import { z } from "zod";
import type { SlackSettings } from "../settings";
import { callSlack } from "./api";
import { slackText } from "./blocks";
import type { Click } from "./click";

const workspace = z.object({ team_id: z.string(), enterprise_id: z.string().nullish() });

const member = z.object({
  user: z.object({
    team_id: z.string().optional(),
    enterprise_user: z.object({ enterprise_id: z.string() }).nullish(),
    deleted: z.boolean().optional(),
    is_bot: z.boolean().optional(),
    is_email_confirmed: z.boolean().optional(),
    profile: z.object({ email: z.string().nullish() }),
  }),
});

/** The address that an admin gave this member, or else the one that Slack has confirmed. */
export async function addressOfMember(
  settings: SlackSettings,
  memberId: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (settings.users && Object.hasOwn(settings.users, memberId)) return settings.users[memberId];

  const [own, { user }] = await Promise.all([
    callSlack(settings, { method: "auth.test", fields: {}, answer: workspace }, signal),
    callSlack(settings, { method: "users.info", fields: { user: memberId }, answer: member }, signal),
  ]);
  // A shared channel has members of other organisations, whose admins can give them any address.
  const isColleague =
    user.team_id === own.team_id ||
    (Boolean(own.enterprise_id) && user.enterprise_user?.enterprise_id === own.enterprise_id);
  const isPerson = !user.deleted && !user.is_bot;
  return isColleague && isPerson && user.is_email_confirmed ? user.profile.email?.toLowerCase() : undefined;
}

/** Only the person who clicked sees it. */
export async function tellClicker(
  settings: SlackSettings,
  click: Click,
  text: string,
  signal: AbortSignal,
): Promise<void> {
  const fields = { channel: click.place.channel, user: click.memberId, ...slackText(text) };
  await callSlack(settings, { method: "chat.postEphemeral", fields, answer: z.unknown() }, signal);
}
