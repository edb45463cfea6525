import { z } from "zod";
import { DeliveryFailure } from "../attempt";
import { post } from "../post";
import type { SlackSettings } from "../settings";

export const SLACK_API = "https://slack.com/api";

const BAD_TOKEN = "Slack does not accept the bot token";

/** The refusals that last until someone changes something. Any other is tried again. */
const LASTING_REFUSALS = new Map([
  ["invalid_auth", BAD_TOKEN],
  ["not_authed", BAD_TOKEN],
  ["token_revoked", BAD_TOKEN],
  ["token_expired", BAD_TOKEN],
  ["account_inactive", BAD_TOKEN],
  ["missing_scope", "The Slack app needs the scopes chat:write, users:read and users:read.email"],
  ["channel_not_found", "Slack knows no such channel, or the app has not been invited to it"],
  ["not_in_channel", "The app has not been invited to the Slack channel"],
  ["is_archived", "The Slack channel is archived"],
  ["restricted_action", "The Slack workspace does not let the app post there"],
  ["invalid_blocks", "Slack refused the message's layout"],
  ["cant_update_message", "Slack does not let this app change the message"],
  ["edit_window_closed", "Slack no longer lets the message be changed"],
]);

const envelope = z.looseObject({
  ok: z.boolean(),
  error: z
    .string()
    .regex(/^[a-z_]{1,50}$/)
    .catch("no reason given"),
});

interface SlackCall<Answer> {
  method: string;
  fields: Record<string, unknown>;
  answer: z.ZodType<Answer>;
  /** A refusal that is as good as success. `answer` must then accept it. */
  tolerated?: string;
}

/** Calls Slack's Web API with a form, which every method takes. */
export async function callSlack<Answer>(
  { apiUrl = SLACK_API, token }: SlackSettings,
  { method, fields, answer, tolerated }: SlackCall<Answer>,
  signal: AbortSignal,
): Promise<Answer> {
  const form = Object.entries(fields).map(([name, value]): [string, string] => [
    name,
    typeof value === "string" ? value : JSON.stringify(value),
  ]);
  const text = await post({
    receiver: "Slack",
    url: `${apiUrl.replace(/\/$/, "")}/${method}`,
    headers: { authorization: `Bearer ${token}`, "content-type": "application/x-www-form-urlencoded" },
    body: new URLSearchParams(form).toString(),
    signal,
  });

  const { ok, error } = read(text, envelope);
  if (ok || error === tolerated) return read(text, answer);
  const lasting = LASTING_REFUSALS.get(error);
  throw new DeliveryFailure(`${lasting ?? "Slack refused the request"} (${error}).`, {
    final: lasting !== undefined,
  });
}

function read<Answer>(text: string, schema: z.ZodType<Answer>): Answer {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw new DeliveryFailure("The answer is not one of Slack's API. Check the API URL.");
  }
}
