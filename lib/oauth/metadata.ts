import { MCP_SCOPE, resourceAt } from "@/lib/auth/mcp-resource";
import type { Site } from "@/lib/context";

export const SERVER_METADATA_PATH = "/.well-known/oauth-authorization-server";

/** RFC 8414. */
export function serverMetadata({ url }: Site) {
  return {
    issuer: url,
    authorization_endpoint: `${url}/oauth/authorize`,
    token_endpoint: `${url}/api/oauth/token`,
    registration_endpoint: `${url}/api/oauth/register`,
    revocation_endpoint: `${url}/api/oauth/revoke`,
    scopes_supported: [MCP_SCOPE],
    response_types_supported: ["code"],
    response_modes_supported: ["query"],
    grant_types_supported: ["authorization_code", "refresh_token"],
    code_challenge_methods_supported: ["S256"],
    token_endpoint_auth_methods_supported: ["none"],
    revocation_endpoint_auth_methods_supported: ["none"],
    authorization_response_iss_parameter_supported: true,
    client_id_metadata_document_supported: true,
  };
}

/** RFC 9728. */
export function resourceMetadata(site: Site, host: string | undefined) {
  return {
    resource: resourceAt(site, host),
    resource_name: "Gatehouse",
    authorization_servers: [site.url],
    scopes_supported: [MCP_SCOPE],
    bearer_methods_supported: ["header"],
  };
}
