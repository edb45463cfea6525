import { z } from "zod";
import { webUrlSchema } from "../web-url";

const text = z.string().trim().min(1, "must not be empty");

const requestFields = {
  scopes: z.array(text).optional(),
  audience: text.optional(),
  /** How the client signs in at `tokenUrl`. Unset: basic, then in the body if that is refused. */
  clientAuth: z.enum(["basic", "body"]).optional(),
};

export const clientCredentialsSchema = z.strictObject({
  type: z.literal("oauth"),
  /** Never taken from a document, which could then send the secret elsewhere. */
  tokenUrl: webUrlSchema,
  clientId: text,
  clientSecret: text,
  ...requestFields,
});

const codeFields = z.strictObject({
  type: z.literal("oauthCode"),
  /** Whose account a call uses. It has no default, since a wrong guess would share somebody's account. */
  accounts: z.enum(["shared", "perUser"], "must be shared or perUser"),
  issuer: webUrlSchema.optional(),
  authorizationUrl: webUrlSchema.optional(),
  tokenUrl: webUrlSchema.optional(),
  /** Unset: Gatehouse registers itself. */
  clientId: text.optional(),
  clientSecret: text.optional(),
  ...requestFields,
});

export const apiCodeSchema = codeFields.extend({
  authorizationUrl: webUrlSchema,
  tokenUrl: webUrlSchema,
  clientId: text,
});

/** What is left out is discovered. */
const mcpCodeSchema = codeFields.superRefine((auth, context) => {
  const needs = (key: keyof typeof auth, reason: string) => {
    if (!auth[key]) context.addIssue({ code: "custom", path: [key], message: `is required ${reason}` });
  };
  if (auth.authorizationUrl) needs("tokenUrl", "with authorizationUrl");
  if (auth.tokenUrl) needs("authorizationUrl", "with tokenUrl");
  if (auth.tokenUrl || auth.clientSecret) needs("clientId", "with tokenUrl or clientSecret");
  if (auth.clientSecret && !auth.tokenUrl)
    needs("issuer", "with clientSecret, so that the source cannot choose who receives the secret");
});

export const mcpAuthSchema = z.discriminatedUnion(
  "type",
  [clientCredentialsSchema, mcpCodeSchema],
  "must be oauth or oauthCode. A fixed token goes in headers",
);

export type ClientCredentialsSettings = z.output<typeof clientCredentialsSchema>;
export type CodeSettings = z.output<typeof codeFields>;

/** The source's `auth`, if people have to connect accounts to it. */
export function codeSettingsOf(settings: {
  kind: string;
  auth?: { type: string };
}): CodeSettings | undefined {
  return settings.auth?.type === "oauthCode" ? (settings.auth as CodeSettings) : undefined;
}

/** How RFC 8707 names an MCP server. The rest of its URL may hold a secret. */
export function resourceOf(url: string): string {
  const { origin, pathname } = new URL(url);
  return pathname === "/" ? origin : origin + pathname;
}

/** Whether no call works until an admin has connected. An API's tools come from its document, not from an account. */
export function needsOwnAccount(kind: string, { accounts }: CodeSettings): boolean {
  return accounts === "shared" || kind === "mcp";
}
