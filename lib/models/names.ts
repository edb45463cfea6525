import { z } from "zod";

// Browser code may import this file.

export const MOST_RETRIES = 5;

/** Names of providers and contracts go into URLs and headers. */
export const plainName = z
  .string()
  .trim()
  .regex(/^[A-Za-z\d][\w-]{0,39}$/, "must be up to 40 letters, digits, hyphens or underscores");

const CONTRACT_REFERENCE = /^([A-Za-z\d][\w-]{0,39})(?:@([1-9]\d{0,5}))?$/;

export const contractReferenceSchema = z
  .string()
  .trim()
  .regex(CONTRACT_REFERENCE, "must be a contract's name, or name@version");

/** Without a version, it means the latest. */
export function readContractReference(text: string): { name: string; version?: number } | undefined {
  const [, name, version] = CONTRACT_REFERENCE.exec(text.trim()) ?? [];
  return name === undefined ? undefined : { name, version: version ? Number(version) : undefined };
}

/** The provider that a pattern names. Undefined for `*`. */
export function providerOf(pattern: string): string | undefined {
  return pattern === "*" ? undefined : pattern.slice(0, pattern.indexOf("/"));
}

export function reachesProvider(pattern: string, provider: string): boolean {
  return (providerOf(pattern) ?? provider) === provider;
}
