import { z } from "zod";
import { rowId } from "@/lib/auth/user-fields";
import { GatehouseError } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { type Provider, type ProviderFields, providerSchema } from "./providers";

/** Null stands for a stored value, which the browser never had. */
export const providerEdit = z.strictObject({
  id: rowId,
  api: z.string(),
  url: z.string().nullable(),
  key: z.string().nullish(),
  headers: z.record(z.string(), z.string().nullable()).optional(),
});

/** Stored credentials never go to another host, or an edit would be a way to read them. */
export function editedProvider(
  stored: Provider,
  { api, url, key, headers = {} }: Omit<z.output<typeof providerEdit>, "id">,
): ProviderFields {
  const storedHeaders = new Map(Object.entries(stored.headers ?? {}));
  const entries = Object.entries(headers).map(([name, value]) => [name, value ?? storedHeaders.get(name)]);
  const edited = parseInput(providerSchema, {
    name: stored.name,
    api,
    url: url ?? stored.url,
    key: key === null ? stored.key : key,
    headers: entries.length > 0 ? Object.fromEntries(entries) : undefined,
  });

  const keepsCredential = (key === null && stored.key !== undefined) || Object.values(headers).includes(null);
  if (keepsCredential && new URL(edited.url).origin !== new URL(stored.url).origin) {
    throw new GatehouseError(
      "INVALID_REQUEST",
      "The URL names another host, so enter the key and the headers anew.",
    );
  }
  return edited;
}
