import { isLoopback } from "@/lib/core/loopback";
import type { AccessSettings } from "./access-settings";
import type { Api } from "./api";
import { apiCredentials } from "./credentials";
import { requestTo } from "./transport";

/**
 * Any answer shows that a server is there. It is asked for the head of `/` without credentials, because an
 * operation might act, and a server that a document has just named has not been accepted by anyone.
 */
export async function diagnoseApi(api: Api, settings: AccessSettings, servers: string[]): Promise<string[]> {
  const warnings = plainTextWarnings(settings, servers);
  for (const origin of originsOf(servers)) {
    const { status } = await api.transport.fetch({ ...requestTo(origin), method: "HEAD" }, { maxBytes: 0 });
    if (status >= 502 && status <= 504)
      warnings.push(`${origin} answered HTTP ${status}: the API may be down.`);
  }
  await api.checkClient();
  return warnings;
}

export function plainTextWarnings(settings: AccessSettings, servers: string[]): string[] {
  const { auth } = settings;
  const tokenUrls = auth && "tokenUrl" in auth ? [auth.tokenUrl] : [];
  if (tokenUrls.length === 0 && !apiCredentials(settings).some(Boolean)) return [];
  return originsOf([...servers, ...tokenUrls])
    .filter((origin) => origin.startsWith("http:") && !isLoopback(new URL(origin).hostname))
    .map((origin) => `Credentials go to ${origin} unencrypted. Use https.`);
}

function originsOf(urls: string[]): string[] {
  return [...new Set(urls.map((url) => new URL(url).origin))];
}
