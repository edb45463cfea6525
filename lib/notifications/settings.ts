import { z } from "zod";
import type { Sealed } from "@/lib/crypto/cipher";
import type { Keys } from "@/lib/crypto/keys";

const required = z.string({ error: (issue) => (issue.input === undefined ? "is required" : undefined) });

const credential = required
  .trim()
  .regex(/^[!-~]{1,500}$/, "must be one word of at most 500 ASCII characters");

const webAddress = required
  .trim()
  .max(2000, "must have at most 2,000 characters")
  .refine((url) => /^https?:\/\//i.test(url) && URL.canParse(url), {
    error: "must be a URL that starts with https:// or http://",
    abort: true,
  })
  .refine((url) => !new URL(url).username && !new URL(url).password, "must not hold a user name or password");

/** One bare address, with nothing that a mail header reads as a name, a comment or a list. */
const mailbox = required
  .trim()
  .toLowerCase()
  .max(254, "must have at most 254 characters")
  .regex(/^[^\p{C}\p{Z}@<>()[\]\\,;:"]+@[\p{L}\p{N}.-]+$/u, "must be an email address, without a name");

const slackSettings = z.strictObject({
  kind: z.literal("slack"),
  channel: required.trim().regex(/^#?[\p{L}\p{N}._-]{1,80}$/u, "must be a channel's id or name"),
  token: credential,
  signingSecret: credential,
  apiUrl: webAddress.optional(),
  /** The Gatehouse address of each Slack member whose address in Slack is another, or is not confirmed. */
  users: z
    .record(z.string(), mailbox)
    .refine(
      (users) => Object.keys(users).every((id) => /^[UW][A-Z\d]{2,30}$/.test(id)),
      "each needs a Slack member id, such as U012AB3CD",
    )
    .optional(),
});

const emailSettings = z
  .strictObject({
    kind: z.literal("email"),
    host: required
      .trim()
      .regex(
        /^([\w.-]{1,253}|[\da-f]*:[\da-f]*:[\da-f:]*)$/i,
        "must be a host name or address, without a port",
      ),
    port: z.number("must be a number").int().min(1).max(65_535).optional(),
    tls: z.enum(["starttls", "implicit", "none"]).optional(),
    user: z.string().trim().min(1).max(500).optional(),
    password: z.string().min(1).max(2000).optional(),
    from: mailbox,
    /** Without it, a message goes to the people whom it concerns. */
    to: z.array(mailbox).min(1).max(100).optional(),
  })
  .refine(({ user, password }) => (user === undefined) === (password === undefined), {
    path: ["password"],
    error: "goes with a user name: give both or neither",
  });

export const webhookSecretSchema = required
  .trim()
  .regex(/^whsec_[A-Za-z\d+/]{32,86}={0,2}$/, "must be whsec_ followed by 24 to 64 bytes in base64");

const webhookSettings = z.strictObject({
  kind: z.literal("webhook"),
  url: webAddress,
  secret: webhookSecretSchema,
});

export const channelSettingsSchema = z.discriminatedUnion(
  "kind",
  [slackSettings, emailSettings, webhookSettings],
  "must be slack, email or webhook",
);

export type ChannelSettings = z.output<typeof channelSettingsSchema>;
export type SlackSettings = z.output<typeof slackSettings>;
export type EmailSettings = z.output<typeof emailSettings>;
export type WebhookSettings = z.output<typeof webhookSettings>;

/** What may be shown again. Every other setting is a secret, so a new one starts out hidden. */
export const SHOWN_SETTINGS = ["kind", "channel", "users", "host", "port", "tls", "user", "from", "to"];

const boundTo = (channelId: string) => `settings of ${channelId}`;

export function sealChannel(keys: Keys, channelId: string, settings: ChannelSettings): Sealed {
  return keys.seal(boundTo(channelId), JSON.stringify(settings));
}

export function openChannel(
  keys: Keys,
  channel: { id: string; sealedSettings: Uint8Array },
): ChannelSettings {
  return JSON.parse(keys.open(boundTo(channel.id), channel.sealedSettings));
}
