import { type ConnectionHost, SourceError } from "../connector";
import type { AuthSettings } from "../http/access-settings";
import type { Transport } from "../http/transport";
import { ClientTokens } from "./client-credentials";
import type { CodeSettings } from "./settings";

/** Where a connection gets its OAuth access tokens. Its promises reject with a `SourceError`. */
export interface Tokens {
  current(): Promise<string>;
  /** Like `current`, but it proves that tokens can still be had, where that is free of side effects. */
  check(): Promise<string>;
  /** The source answered 401. A late refusal of an old token leaves its successor alone. */
  discard(refused: string | undefined): void;
}

export type TokenHost = Pick<ConnectionHost, "clock" | "onCredential" | "account">;

/** Undefined for a source without OAuth. */
export function tokensFor(
  auth: AuthSettings | CodeSettings | undefined,
  transport: Transport,
  host: TokenHost,
  resource?: string,
): Tokens | undefined {
  if (auth?.type === "oauth") return new ClientTokens(auth, transport, host, resource);
  return auth?.type === "oauthCode" ? accountTokens(host) : undefined;
}

function accountTokens(host: TokenHost): Tokens {
  let hidden: string | undefined;

  async function current(): Promise<string> {
    if (!host.account) {
      throw new SourceError(
        "ACCOUNT_NOT_CONNECTED",
        "No account is connected. Once the source is saved, press Connect on its page.",
      );
    }
    const { accessToken, otherSecrets } = await host.account.credentials();
    if (accessToken !== hidden)
      for (const secret of [...otherSecrets, accessToken]) host.onCredential(secret);
    hidden = accessToken;
    return accessToken;
  }
  return { current, check: current, discard: (refused) => host.account?.discard(refused) };
}
