import { byId } from "@/lib/agents/fields";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { SECOND } from "@/lib/core/clock";
import { parseInput } from "@/lib/core/input";
import { tryParseJson } from "@/lib/json/parse";
import { objectOr } from "@/lib/json/value";
import { findProvider } from "./provider-views";
import { type Provider, providerEndpoint, providerHeaders } from "./providers";

const PATIENCE = 10 * SECOND;
const LONGEST_LIST = 8 * 1024 * 1024;
const MODEL_NAME = /^[\w.:@/+-]{1,200}$/;

export type ProviderReport = { fault: string } | { fault: null; models: string[] };

/** Asks the provider for its models, which spends no tokens. Of its answer, which may quote the key, only their names are kept. */
export async function testProvider(context: Context, actor: Actor, input: unknown): Promise<ProviderReport> {
  authorize(actor, "manage models");
  const provider = findProvider((await context.snapshots.confirmed()).models, parseInput(byId, input).id);
  const version = provider.api === "anthropic" ? { "anthropic-version": "2023-06-01" } : undefined;
  const signal = AbortSignal.timeout(PATIENCE);
  try {
    const response = await fetch(providerEndpoint(provider, "models"), {
      headers: { ...version, ...providerHeaders(provider) },
      // A redirect would take the key to another host.
      redirect: "manual",
      signal,
    });
    if (response.ok) return reportOn(provider, await readList(response));
    await response.body?.cancel();
    return { fault: describeStatus(response.status) };
  } catch (error) {
    if (signal.aborted) return { fault: `It did not answer within ${PATIENCE / SECOND} seconds.` };
    const { code } = ((error as Error).cause ?? {}) as { code?: string };
    return { fault: `It could not be reached${code ? ` (${code})` : ""}. Check the URL.` };
  }
}

async function readList({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    length += chunk.length;
    if (length > LONGEST_LIST) return "";
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function reportOn({ key }: Provider, text: string): ProviderReport {
  const { data } = objectOr(tryParseJson(text));
  if (!Array.isArray(data))
    return { fault: "It answered, but not with a list of models. Check the URL and the API." };
  const names = data.map((model) => objectOr(model).id).filter((id) => typeof id === "string");
  return { fault: null, models: names.filter((name) => MODEL_NAME.test(name) && name !== key).sort() };
}

function describeStatus(status: number): string {
  if (status === 401 || status === 403) return `It refused the key (HTTP ${status}).`;
  if (status === 404)
    return "It has no list of models at this URL (HTTP 404). Check the URL, unless this server offers no list.";
  if (status >= 300 && status < 400) return `It redirects (HTTP ${status}). Enter the final URL.`;
  return `It answered with HTTP ${status}.`;
}
