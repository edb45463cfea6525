import type { Context } from "@/lib/context";
import { openEndpoint } from "@/lib/http/endpoint";
import { type Endpoint, type HttpRequest, jsonReply } from "@/lib/http/exchange";
import { registerClient } from "./clients";
import { isOAuthError, oauthError } from "./errors";
import { type Form, grantTokens, revokeToken } from "./grants";
import { resourceMetadata, serverMetadata } from "./metadata";

const LARGEST_BODY_BYTES = 16 * 1024;

export const getServerMetadata = openEndpoint(async ({ site }) => jsonReply(serverMetadata(site)));

export const getResourceMetadata = openEndpoint(async ({ site }, request) =>
  jsonReply(resourceMetadata(site, request.header("host"))),
);

export const postToken = oauthEndpoint(200, (context, body) => grantTokens(context, readForm(body)));

export const postRevocation = oauthEndpoint(200, async (context, body) => {
  await revokeToken(context, readForm(body));
  return {};
});

export const postRegistration = oauthEndpoint(201, (context, body) =>
  registerClient(context, readJson(body)),
);

function oauthEndpoint(status: number, answer: (context: Context, body: string) => unknown): Endpoint {
  return openEndpoint(async (context, request) => {
    try {
      return jsonReply(await answer(context, await readBody(request)), status);
    } catch (error) {
      if (!isOAuthError(error)) throw error;
      return jsonReply({ error: error.code, error_description: error.message }, 400);
    }
  });
}

async function readBody(request: HttpRequest): Promise<string> {
  const bytes = await request.body(LARGEST_BODY_BYTES);
  if (!bytes) throw oauthError("invalid_request", `The request is over ${LARGEST_BODY_BYTES} bytes.`);
  return new TextDecoder().decode(bytes);
}

function readJson(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    throw oauthError("invalid_client_metadata", "The body is not JSON.");
  }
}

function readForm(body: string): Form {
  const parameters = new URLSearchParams(body);
  function optional(name: string) {
    const [value, ...others] = parameters.getAll(name);
    if (others.length > 0) throw oauthError("invalid_request", `${name} is sent twice.`);
    return value || undefined;
  }
  function required(name: string) {
    const value = optional(name);
    if (!value) throw oauthError("invalid_request", `${name} is required, in a URL-encoded form.`);
    return value;
  }
  return { optional, required };
}
