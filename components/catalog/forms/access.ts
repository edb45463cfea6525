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

export interface AuthField {
  key: string;
  label: string;
  /** It is never shown again, so a blank keeps it. */
  hidden?: true;
  secret?: true;
  optional?: true;
  options?: Record<string, string>;
}

export const AUTH_TYPES: Record<string, { label: string; fields: AuthField[] }> = {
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
      { key: "scopes", label: "Scopes", optional: true },
      { key: "audience", label: "Audience", optional: true },
      {
        key: "clientAuth",
        label: "Client signs in",
        options: { "": "Automatic", basic: "With Basic", body: "In the body" },
      },
    ],
  },
};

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
  const { type, auth, headers, allowSlashes } = typed;
  const settings = (AUTH_TYPES[type]?.fields ?? []).map(({ key, hidden }) => {
    const text = auth[key] ?? "";
    if (text === "") return [key, hidden && type === storedAuthType(initial) ? null : undefined];
    return [key, key === "scopes" ? wordsIn(text) : text];
  });
  return {
    auth: type ? { type, ...Object.fromEntries(settings) } : undefined,
    headers: fromPairs(headers, stored?.headerNames),
    allowSlashes: allowSlashes || undefined,
  };
}

/** Whether every value that the chosen type needs has been typed, or is stored. */
export function isAuthComplete({ type, auth }: TypedAccess, initial: Draft | undefined): boolean {
  const needed = (AUTH_TYPES[type]?.fields ?? []).filter(({ optional, options }) => !optional && !options);
  return type === storedAuthType(initial) || needed.every(({ key }) => auth[key]);
}

/** The first way to sign in that a document declares and Gatehouse has. The admin sees each value before it is used. */
export function suggestAuth(schemes: SecurityScheme[]): Pick<TypedAccess, "type" | "auth"> {
  const scheme = schemes.find(({ type }) => type !== "unsupported");
  const { type = "", name = "", in: place = "", tokenUrl = "" } = scheme ?? {};
  return { type, auth: { name, in: place, tokenUrl } };
}

export function wordsIn(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}
