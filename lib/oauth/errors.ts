type Code =
  | "invalid_client_metadata"
  | "invalid_grant"
  | "invalid_redirect_uri"
  | "invalid_request"
  | "invalid_target"
  | "unsupported_grant_type";

type OAuthError = Error & { code: Code };

/** A refusal that goes out in OAuth's own envelope. Its description quotes nothing of the request. */
export function oauthError(code: Code, description: string): OAuthError {
  return Object.assign(new Error(description), { name: "OAuthRefusal", code });
}

export function isOAuthError(error: unknown): error is OAuthError {
  return error instanceof Error && error.name === "OAuthRefusal";
}
