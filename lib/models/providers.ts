import { z } from "zod";
import { headersSchema } from "@/lib/connectors/mcp/settings";
import type { Keys } from "@/lib/crypto/keys";
import type { Transaction } from "@/lib/db/client";
import { ProviderApi } from "@/lib/db/generated/enums";
import { plainName } from "./names";

/** What is sealed. */
const connection = {
  /** As the API's official client takes it for its base URL. */
  url: z
    .url({ protocol: /^https?$/, error: "must be an http:// or https:// URL" })
    .max(2000)
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), "must not hold credentials: use key"),
  key: z
    .string()
    .trim()
    .min(1, "must not be empty. Leave it out for a server that needs none")
    .regex(/^[\x21-\x7e]{0,8192}$/, "must be ASCII, with no spaces")
    .optional(),
  headers: headersSchema.optional(),
};

export const providerSchema = z.strictObject({ name: plainName, api: z.enum(ProviderApi), ...connection });

export type ProviderFields = z.output<typeof providerSchema>;

export type Connection = Pick<ProviderFields, keyof typeof connection>;

export interface Provider extends ProviderFields {
  id: string;
  managed: boolean;
}

const boundTo = (id: string) => `settings of the provider ${id}`;

export function sealConnection(keys: Keys, id: string, { url, key, headers }: Connection) {
  return keys.seal(boundTo(id), JSON.stringify({ url, key, headers }));
}

export function openProvider(
  keys: Keys,
  row: Pick<Provider, "id" | "name" | "api" | "managed"> & { sealedSettings: Uint8Array },
): Provider {
  const { id, name, api, managed, sealedSettings } = row;
  return { id, name, api, managed, ...(JSON.parse(keys.open(boundTo(id), sealedSettings)) as Connection) };
}

export async function loadProviders(db: Transaction, keys: Keys): Promise<Provider[]> {
  return (await db.provider.findMany({ orderBy: { name: "asc" } })).map((row) => openProvider(keys, row));
}

/**
 * Where to send a call to `path`, such as `chat/completions`. OpenAI's base URLs end in the version, and
 * Anthropic's client adds it, so there the URL may be given either way.
 */
export function providerEndpoint({ api, url }: Pick<Provider, "api" | "url">, path: string): URL {
  const endpoint = new URL(url);
  const base = endpoint.pathname.replace(/(?<!\/)\/+$/, "");
  const lacksVersion = api === "anthropic" ? !base.endsWith("/v1") : base === "";
  endpoint.pathname = `${base}${lacksVersion ? "/v1" : ""}/${path}`;
  return endpoint;
}

/** The key as the API expects it, and the extra headers, which outrank it. Names are in lower case. */
export function providerHeaders({
  api,
  key,
  headers = {},
}: Omit<ProviderFields, "name">): Record<string, string> {
  const all: Record<string, string> = {};
  if (key && api === "openai") all.authorization = `Bearer ${key}`;
  if (key && api === "anthropic") all["x-api-key"] = key;
  for (const [name, value] of Object.entries(headers)) all[name.toLowerCase()] = value;
  return all;
}
