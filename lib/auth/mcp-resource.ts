import type { Site } from "@/lib/context";

export const MCP_PATH = "/api/mcp";
export const RESOURCE_METADATA_PATH = "/.well-known/oauth-protected-resource";

/** What a client may do is decided by its agent's grants, so there is one scope, whichever were asked for. */
export const MCP_SCOPE = "mcp";

const OWN_MACHINE = ["127.0.0.1", "localhost"];

/** The one audience of a connection's tokens. */
export function mcpUrl(site: Site): string {
  return site.url + MCP_PATH;
}

/** That URL as a client which came under this `Host` spells it. */
export function resourceAt(site: Site, host: string | undefined): string {
  return spellingsOf(site).find((url) => new URL(url).host === host) ?? mcpUrl(site);
}

/** RFC 8707. A client of revision 2025-03-26 names no resource, and gets a token for the only one. */
export function isOwnResource(site: Site, resource: string | undefined): boolean {
  if (resource === undefined) return true;
  return URL.canParse(resource) && spellingsOf(site).includes(new URL(resource).href.replace(/\/$/, ""));
}

/** Clients insist on the URL that was typed, and on one's own machine that is either name. */
function spellingsOf(site: Site): string[] {
  const { hostname } = new URL(site.url);
  const names = OWN_MACHINE.includes(hostname) ? OWN_MACHINE : [hostname];
  return names.map((name) => site.url.replace(hostname, name) + MCP_PATH);
}
