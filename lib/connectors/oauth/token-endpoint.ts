import { type Clock, SECOND } from "@/lib/core/clock";
import { parseJson } from "@/lib/json/parse";
import { isJsonObject, type JsonObject } from "@/lib/json/value";
import { faultOf, SourceError } from "../connector";
import { FORM_TYPE, JSON_TYPE } from "../http/media-types";
import { basicCredentials, type HttpResponse, requestTo, type Transport } from "../http/transport";

export const MAX_ANSWER_BYTES = 256 * 1024;
const RENEW_AHEAD = 30 * SECOND;

/** RFC 6749's and RFC 8707's own codes. Anything else that the server says might quote a secret. */
const ERROR_CODE =
  /^(invalid_(request|client|grant|scope|target)|unauthorized_client|unsupported_grant_type|access_denied)$/;

export interface TokenClient {
  tokenUrl: string;
  clientId: string;
  clientSecret?: string;
  clientAuth?: "basic" | "body";
}

export interface IssuedTokens {
  accessToken: string;
  refreshToken?: string;
  /** Both are unset for a token that comes without a lifetime. */
  renewAt?: number;
  expiresAt?: number;
  /** The way in which the client was let in. */
  clientAuth: "basic" | "body";
}

/** `error` is the server's own word, to be compared and never shown. */
export type TokenAnswer =
  { tokens: IssuedTokens; refusal?: never } | { tokens?: never; refusal: { status: number; error: string } };

export function basicOf({ clientId, clientSecret = "" }: Omit<TokenClient, "tokenUrl">): string {
  const formEncode = (text: string) => new URLSearchParams({ "": text }).toString().slice(1);
  return basicCredentials(formEncode(clientId), formEncode(clientSecret));
}

/** Fields without a value are left out. Rejects with a `SourceError` unless the server grants or refuses. */
export async function requestTokens(
  { transport, clock }: { transport: Transport; clock: Clock },
  client: TokenClient,
  fields: Record<string, string | undefined>,
): Promise<TokenAnswer> {
  const askedAt = clock.now();
  let clientAuth = client.clientSecret ? (client.clientAuth ?? "basic") : "body";
  let response = await post(transport, { ...client, clientAuth }, fields);
  if (clientAuth === "basic" && !client.clientAuth && (response.status === 400 || response.status === 401)) {
    clientAuth = "body";
    response = await post(transport, { ...client, clientAuth }, fields);
  }

  const {
    access_token: accessToken,
    refresh_token: refresh,
    expires_in: seconds,
    error,
  } = fieldsOf(response);
  // Some servers refuse with 200.
  if (response.status >= 300 || (error && !accessToken))
    return { refusal: { status: response.status, error: typeof error === "string" ? error : "" } };
  if (typeof accessToken !== "string" || !/^[\x21-\x7e]+$/.test(accessToken)) {
    throw new SourceError(
      "SOURCE_MISBEHAVED",
      "The OAuth token endpoint answered without a usable access_token.",
    );
  }

  const refreshToken = typeof refresh === "string" && refresh ? refresh : undefined;
  const lifetime = Number(seconds) * SECOND;
  if (!(lifetime > 0)) return { tokens: { accessToken, refreshToken, clientAuth } };
  const expiresAt = askedAt + lifetime;
  const renewAt = expiresAt - Math.min(RENEW_AHEAD, lifetime / 2);
  return { tokens: { accessToken, refreshToken, clientAuth, expiresAt, renewAt } };
}

/** `what` is the thing that was refused, such as "the client's credentials". */
export function refusalError(
  { status, error }: { status: number; error: string },
  what: string,
): SourceError {
  const verdict = status < 500 ? `refused ${what}` : "failed";
  return new SourceError(
    "SOURCE_UNAVAILABLE",
    `The OAuth token endpoint ${verdict} (HTTP ${status}${knownCode(error) ? `, ${error}` : ""}).`,
  );
}

export function knownCode(error: string): string | undefined {
  return ERROR_CODE.test(error) ? error : undefined;
}

async function post(
  transport: Transport,
  client: TokenClient,
  fields: Record<string, string | undefined>,
): Promise<HttpResponse> {
  const request = requestTo(client.tokenUrl, { accept: JSON_TYPE, "content-type": FORM_TYPE });
  const isBasic = client.clientAuth === "basic";
  if (isBasic) request.headers.authorization = `Basic ${basicOf(client)}`;
  const identity = isBasic ? {} : { client_id: client.clientId, client_secret: client.clientSecret };

  try {
    return await transport.fetch(
      { ...request, method: "POST", body: formOf({ ...fields, ...identity }).toString() },
      { maxBytes: MAX_ANSWER_BYTES },
    );
  } catch (error) {
    throw new SourceError(
      "SOURCE_UNAVAILABLE",
      `No OAuth token could be obtained. ${faultOf(error).message}`,
    );
  }
}

export function formOf(fields: Record<string, string | undefined>): URLSearchParams {
  return new URLSearchParams(
    Object.entries(fields).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
}

function fieldsOf({ body }: HttpResponse): JsonObject {
  try {
    const value = parseJson(new TextDecoder().decode(body));
    return isJsonObject(value) ? value : {};
  } catch {
    return {};
  }
}
