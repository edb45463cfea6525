import { hash } from "node:crypto";
import { z } from "zod";

/** Leaves room for a client's own `mcp__server__` within the 64 characters that model APIs allow. */
const MAX_NAME_LENGTH = 48;
const SUFFIX_LENGTH = 8;
const SEPARATOR = "__";

/** The source of the gate's own tools. */
export const BUILT_IN_SOURCE = "gatehouse";

export const sourceNameSchema = z
  .string()
  .trim()
  .min(1, "is required")
  .max(24, "may have at most 24 characters")
  .regex(/^[A-Za-z0-9]+([_-][A-Za-z0-9]+)*$/, "may hold only letters and digits, joined by single - or _")
  .refine((name) => ![BUILT_IN_SOURCE, "claude-code"].includes(name.toLowerCase()), "is reserved");

export function prefixOf(source: string): string {
  return `${source}${SEPARATOR}`;
}

/**
 * `source__name`, made fit for every client. A name that is too long or already taken ends in a
 * digest of the whole name, so it does not depend on which other tools exist.
 */
export function exposedNameFor(source: string, name: string, isTaken: (name: string) => boolean): string {
  const plain = prefixOf(source) + name.replace(/[^A-Za-z0-9_-]/g, "_");
  if (plain.length <= MAX_NAME_LENGTH && !isTaken(plain)) return plain;

  for (let attempt = 0; ; attempt++) {
    const suffix = hash("sha256", `${attempt}:${name}`, "hex").slice(0, SUFFIX_LENGTH);
    const shortened = `${plain.slice(0, MAX_NAME_LENGTH - SUFFIX_LENGTH - 1)}_${suffix}`;
    if (!isTaken(shortened)) return shortened;
  }
}

/** The name of a tool whose source has no prefix. Undefined where it could pass for another source's tool. */
export function bareNameFor(source: string, name: string, exposedName: string): string | undefined {
  const fitsAsItIs = name.length <= MAX_NAME_LENGTH && /^[A-Za-z0-9_-]+$/.test(name);
  const bare = fitsAsItIs ? name : exposedName.slice(prefixOf(source).length);
  return bare.includes(SEPARATOR) ? undefined : bare;
}
