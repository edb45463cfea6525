import { z } from "zod";
import { plainIssuer } from "@/lib/auth/sso-settings";
import { SECOND } from "@/lib/core/clock";
import { GatehouseError } from "@/lib/core/errors";

export const PROVIDER_TIMEOUT = 10 * SECOND;

const discovery = z.object({ issuer: z.string(), authorization_endpoint: z.url(), token_endpoint: z.url() });

export function discoveryUrl(issuer: string): string {
  return `${issuer}/.well-known/openid-configuration`;
}

/** Catches a mistyped issuer while the admin is still looking at the form. */
export async function checkIssuer(issuer: string): Promise<void> {
  const document = await fetch(discoveryUrl(issuer), {
    redirect: "error",
    signal: AbortSignal.timeout(PROVIDER_TIMEOUT),
  })
    .then(async (response) => discovery.parse(await response.json()))
    .catch(() => undefined);
  if (!document) {
    throw new GatehouseError(
      "INVALID_REQUEST",
      `issuer: no OpenID configuration could be read at ${discoveryUrl(issuer)}`,
    );
  }
  if (plainIssuer(document.issuer) !== issuer) {
    throw new GatehouseError(
      "INVALID_REQUEST",
      "issuer: is not the issuer that the provider's OpenID configuration names",
    );
  }
}
