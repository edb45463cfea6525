import type { SecurityScheme } from "@/lib/connectors/openapi/security";
import type { SettingsSummary } from "@/lib/connectors/settings";
import { fromPairs, type Pair, toPairs } from "./pairs";
import type { Draft } from "./source-form";

/** How an API is signed in to, as it is being typed. `auth` holds the texts of the chosen type's settings. */
export interface TypedAccess {
  type: string;
  auth: Record<string, string>;
  headers: Pair[];
  allowSlashes: boolean;
}

export type TypedAuth = Pick<TypedAccess, "type" | "auth">;

export interface AuthField {
  key: string;
  label: string;
  /** It is never shown again, so a blank keeps it. */
  hidden?: true;
  secret?: true;
  optional?: true;
  /** It is shown under More settings. */
  rare?: true;
  hint?: string;
  /** The first is chosen at the start. */
  options?: Record<string, string>;
}

export type AuthTypes = Record<string, { label: string; fields: AuthField[] }>;

const ACCOUNTS_FIELD: AuthField = {
  key: "accounts",
  label: "Accounts",
  hint: "Connect them after saving.",
  options: { perUser: "Each person's own", shared: "One for all agents" },
};

const OPTIONAL_SECRET_FIELD: AuthField = {
  key: "clientSecret",
  label: "Client secret",
  hidden: true,
  secret: true,
  optional: true,
};

const TOKEN_FIELDS: AuthField[] = [
  { key: "scopes", label: "Scopes", optional: true },
  { key: "audience", label: "Audience", optional: true },
  {
    key: "clientAuth",
    label: "Client signs in",
    options: { "": "Automatic", basic: "With Basic", body: "In the body" },
  },
];

const API_AUTH_TYPES = {
  "": { label: "None", fields: [] },
  apiKey: {
    label: "API key",
    fields: [
      { key: "key", label: "Key", hidden: true, secret: true },
      { key: "name", label: "Sent under the name", optional: true },
      {
        key: "in",
        label: "Sent in",
        options: { "": "Automatic", header: "A header", query: "The query", cookie: "A cookie" },
      },
    ],
  },
  bearer: { label: "Bearer token", fields: [{ key: "token", label: "Token", hidden: true, secret: true }] },
  basic: {
    label: "Basic",
    fields: [
      { key: "username", label: "User name", hidden: true },
      { key: "password", label: "Password", hidden: true, secret: true, optional: true },
    ],
  },
  oauth: {
    label: "OAuth client credentials",
    fields: [
      { key: "tokenUrl", label: "Token URL", hidden: true },
      { key: "clientId", label: "Client id" },
      { key: "clientSecret", label: "Client secret", hidden: true, secret: true },
      ...TOKEN_FIELDS,
    ],
  },
  oauthCode: {
    label: "OAuth sign-in",
    fields: [
      ACCOUNTS_FIELD,
      { key: "authorizationUrl", label: "Authorization URL", hidden: true },
      { key: "tokenUrl", label: "Token URL", hidden: true },
      { key: "clientId", label: "Client id" },
      OPTIONAL_SECRET_FIELD,
      ...TOKEN_FIELDS,
    ],
  },
} satisfies AuthTypes;

/** An MCP server tells where to sign in, and a fixed token goes in its headers. */
export const MCP_AUTH_TYPES: AuthTypes = {
  "": { label: "None, or by headers", fields: [] },
  oauthCode: {
    label: API_AUTH_TYPES.oauthCode.label,
    fields: [
      ACCOUNTS_FIELD,
      {
        key: "clientId",
        label: "Client id",
        optional: true,
        hint: "Leave blank, and Gatehouse registers itself.",
      },
      OPTIONAL_SECRET_FIELD,
      { key: "issuer", label: "Issuer", optional: true, hint: "Needed with a client secret." },
      { key: "authorizationUrl", label: "Authorization URL", hidden: true, optional: true, rare: true },
      { key: "tokenUrl", label: "Token URL", hidden: true, optional: true, rare: true },
      ...TOKEN_FIELDS.map((field) => ({ ...field, rare: true as const })),
    ],
  },
  oauth: API_AUTH_TYPES.oauth,
};

export const AUTH_TYPES: AuthTypes = API_AUTH_TYPES;

export function toTypedAccess(initial: Draft | undefined, stored: SettingsSummary | undefined): TypedAccess {
  const settings = Object.entries(initial?.auth ?? {}).map(([key, value]) => [key, [value].flat().join(" ")]);
  const { type = "", ...auth } = Object.fromEntries(settings);
  return {
    type,
    auth,
    headers: toPairs(undefined, stored?.headerNames),
    allowSlashes: Boolean(initial?.allowSlashes),
  };
}

export function storedAuthType(initial: Draft | undefined): unknown {
  return (initial?.auth as Draft | undefined)?.type;
}

export function fromTypedAccess(
  typed: TypedAccess,
  initial: Draft | undefined,
  stored: SettingsSummary | undefined,
): Draft {
  return {
    auth: fromTypedAuth(AUTH_TYPES, typed, initial),
    headers: fromPairs(typed.headers, stored?.headerNames),
    allowSlashes: typed.allowSlashes || undefined,
  };
}

export function fromTypedAuth(types: AuthTypes, { type, auth }: TypedAuth, initial: Draft | undefined) {
  const settings = (types[type]?.fields ?? []).map(({ key, hidden, options = {} }) => {
    const text = auth[key] ?? Object.keys(options)[0] ?? "";
    if (text === "") return [key, hidden && type === storedAuthType(initial) ? null : undefined];
    return [key, key === "scopes" ? wordsIn(text) : text];
  });
  return type ? { type, ...Object.fromEntries(settings) } : undefined;
}

/** Whether every value that the chosen type needs has been typed, or is stored. */
export function isAuthComplete({ type, auth }: TypedAccess, initial: Draft | undefined): boolean {
  const needed = (AUTH_TYPES[type]?.fields ?? []).filter(({ optional, options }) => !optional && !options);
  return type === storedAuthType(initial) || needed.every(({ key }) => auth[key]);
}

/** The first way to sign in that a document declares and Gatehouse has. The admin sees each value before it is used. */
export function suggestAuth(schemes: SecurityScheme[]): TypedAuth {
  const scheme = schemes.find(({ type }) => type !== "unsupported");
  const { type = "", name = "", in: place = "", tokenUrl = "", authorizationUrl = "" } = scheme ?? {};
  return { type, auth: { name, in: place, tokenUrl, authorizationUrl } };
}

export function wordsIn(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}
