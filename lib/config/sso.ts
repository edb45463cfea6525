import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import { mappingSchema, type SsoSettings, ssoSchema } from "@/lib/auth/sso-settings";
import { check, type Entry } from "./check";

const KEYS = [ssoSchema, mappingSchema].flatMap(({ shape }) => Object.keys(shape));

/** Undefined if the file leaves single sign-on to the console. */
export function readSsoSection(entry: Entry): SsoSettings | undefined {
  return entry.value === undefined ? undefined : check(entry, ssoSchema, KEYS);
}

/** As the file would have it, secret included. */
export function describeSso({ mappings, ...settings }: SsoSettings) {
  return {
    ...withoutDefaults(settings, ssoSchema.shape),
    mappings: mappings.map((mapping) => withoutDefaults(mapping, mappingSchema.shape)),
  };
}

function withoutDefaults(fields: object, shape: Record<string, z.ZodType>) {
  const isSet = ([key, value]: [string, unknown]) =>
    !isDeepStrictEqual(value, shape[key]?.safeParse(undefined).data);
  return Object.fromEntries(Object.entries(fields).filter(isSet));
}
