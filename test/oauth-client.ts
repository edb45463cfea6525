import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StreamableHTTPClientTransport as TransportV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { type ClientKind, connectOver } from "./mcp-clients";

interface SignInOptions {
  kind?: ClientKind;
  redirectUrl?: string;
  /** Without it, the client registers itself. */
  clientMetadataUrl?: string;
  /** Stands for the browser: takes the authorization URL, and resolves with the one that it is sent back to. */
  visit(url: URL): Promise<string>;
}

/** Takes an official client through its own OAuth flow, from nothing but the MCP URL. `saved` is what it stores. */
export async function signInClient(mcpUrl: string, options: SignInOptions) {
  const {
    kind = "modern",
    redirectUrl = "http://127.0.0.1:49152/callback",
    clientMetadataUrl,
    visit,
  } = options;
  const saved = {};
  const store = (key: string) => (value) => void Object.assign(saved, { [key]: value });
  const authProvider = {
    redirectUrl,
    clientMetadataUrl,
    clientMetadata: { client_name: "Test editor", redirect_uris: [redirectUrl] },
    state: () => "the state",
    clientInformation: () => saved.client,
    saveClientInformation: store("client"),
    tokens: () => saved.tokens,
    saveTokens: store("tokens"),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: store("verifier"),
    discoveryState: () => saved.discovery,
    saveDiscoveryState: store("discovery"),
    redirectToAuthorization: store("authorizationUrl"),
    invalidateCredentials: () => store("tokens")(undefined),
  };
  const Transport = kind === "v1" ? TransportV1 : StreamableHTTPClientTransport;
  const open = () => new Transport(new URL(mcpUrl), { authProvider });

  const refusal = await connectOver(open(), { kind }).catch((error) => error);
  if (!saved.authorizationUrl) throw new Error("The client was not sent to sign in.", { cause: refusal });
  const answer = new URL(await visit(saved.authorizationUrl)).searchParams;
  if (answer.get("state") !== "the state") throw new Error("The state did not come back.");
  await open().finishAuth(kind === "v1" ? answer.get("code") : answer);
  return { ...(await connectOver(open(), { kind })), saved };
}
