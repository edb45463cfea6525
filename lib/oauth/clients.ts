import { z } from "zod";
import { personName } from "@/lib/auth/user-fields";
import type { Context } from "@/lib/context";
import { SECOND } from "@/lib/core/clock";
import { GatehouseError } from "@/lib/core/errors";
import { oauthError } from "./errors";
import { isSafeRedirectUri } from "./redirect-uris";
import { openText, sealText } from "./sealed-text";

const MOST_REDIRECT_URIS = 10;
/** The id has to fit in a URL, and that URL in a cookie while the person signs in. */
const LONGEST_CLIENT_ID = 1500;
const REGISTRATION = "OAuth client";

/** Every client is public: PKCE, not a secret, ties a code to the program that asked for it. */
export interface OAuthClient {
  /** What it calls itself. */
  name: string;
  redirectUris: string[];
  /** The host that serves its metadata document, if it has one. */
  publisher?: string;
}

const metadata = z.object({
  client_id: z.string().optional(),
  client_name: personName.catch("An unnamed client"),
  redirect_uris: z.array(z.string()).min(1).max(MOST_REDIRECT_URIS),
});

/** RFC 7591. The id is the registration itself, sealed, so those who have not signed in can make Gatehouse store nothing. */
export function registerClient({ keys, clock }: Context, input: unknown) {
  const { client_name, redirect_uris } = metadata.safeParse(input).data ?? {};
  if (!client_name || !redirect_uris) {
    throw oauthError("invalid_client_metadata", `redirect_uris must list 1 to ${MOST_REDIRECT_URIS} URIs.`);
  }
  if (!redirect_uris.every(isSafeRedirectUri)) {
    throw oauthError(
      "invalid_redirect_uri",
      "A redirect URI must use https, http on a loopback address, or an app's own scheme, and have no fragment.",
    );
  }
  const client_id = sealText(keys, REGISTRATION, [client_name, ...redirect_uris]);
  if (client_id.length > LONGEST_CLIENT_ID) {
    throw oauthError(
      "invalid_client_metadata",
      "The name and the redirect URIs may take about 1000 bytes together.",
    );
  }
  return {
    client_id,
    client_id_issued_at: Math.floor(clock.now() / SECOND),
    client_name,
    redirect_uris,
    token_endpoint_auth_method: "none",
    grant_types: ["authorization_code", "refresh_token"],
    response_types: ["code"],
  };
}

/** By a registration's id, or by the URL of a Client ID Metadata Document. */
export async function findClient(
  { keys }: Context,
  clientId: string,
  fetchJson: (url: URL) => Promise<unknown>,
): Promise<OAuthClient> {
  if (!URL.canParse(clientId)) {
    const [name, ...redirectUris] = openText<string[]>(keys, REGISTRATION, clientId) ?? [];
    if (!name)
      throw unknownClient("is not registered here. Remove this server from the client, and add it again");
    return { name, redirectUris };
  }

  const url = new URL(clientId);
  // Parsing removes dot segments, so an id that has any no longer equals its URL.
  if (
    url.protocol !== "https:" ||
    url.pathname === "/" ||
    url.origin + url.pathname + url.search !== clientId
  ) {
    throw unknownClient("must be a plain https URL with a path");
  }
  // One message for every failure, which would otherwise tell what a private name resolves to.
  const document = await fetchJson(url).catch(() => {
    throw unknownClient("is not the address of a small JSON document on a public host");
  });
  const { client_id, client_name, redirect_uris } = metadata.safeParse(document).data ?? {};
  if (client_id !== clientId || !client_name || !redirect_uris) {
    throw unknownClient("leads to a document that lacks this client_id or its redirect_uris");
  }
  return { name: client_name, redirectUris: redirect_uris, publisher: url.hostname };
}

function unknownClient(cause: string): GatehouseError {
  return new GatehouseError("INVALID_REQUEST", `client_id: ${cause}`);
}
