import { credentialsInHeaders, credentialsInUrl } from "../credentials";
import type { CodeSettings } from "../oauth/settings";
import { basicOf } from "../oauth/token-endpoint";
import type { AccessSettings, AuthSettings } from "./access-settings";
import { foldName } from "./guards";
import type { Placement } from "./route";
import { basicCredentials } from "./transport";

/** With a password such as `X`, or none, it is the user name that is the key. */
const SHORTEST_REAL_PASSWORD = 6;

export function apiCredentials(settings: AccessSettings & { spec?: string }): string[] {
  const { auth, headers = {}, url = "", spec = "" } = settings;
  return [...secretsOf(auth), ...credentialsInHeaders(headers), ...[url, spec].flatMap(credentialsInUrl)];
}

export function secretsOf(auth: AuthSettings | CodeSettings | undefined): string[] {
  switch (auth?.type) {
    case undefined:
      return [];
    case "apiKey":
      // A key may be given with its scheme, as in `Token abc`.
      return [auth.key, ...credentialsInHeaders({ authorization: auth.key })];
    case "bearer":
      return [bearerToken(auth)];
    case "basic": {
      const { username, password = "" } = auth;
      return [
        password.length < SHORTEST_REAL_PASSWORD ? username : password,
        basicCredentials(username, password),
      ];
    }
    case "oauth":
    case "oauthCode": {
      const { clientId = "", clientSecret, tokenUrl = "" } = auth;
      const secrets = clientSecret ? [clientSecret, basicOf({ clientId, clientSecret })] : [];
      return [...secrets, ...credentialsInUrl(tokenUrl)];
    }
  }
}

/** People paste the whole header's value. */
export function bearerToken({ token }: { token: string }): string {
  return token.replace(/^Bearer +/i, "");
}

/** Where the API key goes, if the settings say so themselves. */
export function keyPlacement(auth: AuthSettings | undefined): Placement | undefined {
  return auth?.type === "apiKey" && auth.name ? { in: auth.in ?? "header", name: auth.name } : undefined;
}

/** The places that the settings fill in every request. */
export function fixedPlacements({ headers = {}, url }: AccessSettings): Placement[] {
  const cookies = Object.entries(headers)
    .filter(([name]) => name.toLowerCase() === "cookie")
    .flatMap(([, value]) => value.split(";"));
  return [
    ...Object.keys(headers).map((name) => ({ in: "header" as const, name })),
    ...cookies.map((cookie) => ({ in: "cookie" as const, name: cookie.replace(/=.*/, "") })),
    ...Array.from(url ? new URL(url).searchParams.keys() : [], (name) => ({ in: "query" as const, name })),
  ];
}

export function isSamePlace(a: Placement, b: Placement): boolean {
  return a.in === b.in && foldName(a.name) === foldName(b.name);
}
