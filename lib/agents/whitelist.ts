import { z } from "zod";

/** A grant always names its source, so that no other source's tool can come to match it. */
export const grantPatternSchema = z
  .string()
  .trim()
  .max(49, "is longer than any tool's name")
  .regex(
    /^(\*|[A-Za-z0-9][\w-]*__([\w-]+|[\w-]*\*))$/,
    "must be source__tool, source__start*, source__* or *",
  );

export function isWildcard(pattern: string): boolean {
  return pattern.endsWith("*");
}

/** The tools that a set of grants covers. */
export class Whitelist {
  readonly #names = new Set<string>();
  readonly #prefixes: string[] = [];

  constructor(patterns: Iterable<string>) {
    for (const pattern of patterns) {
      if (isWildcard(pattern)) this.#prefixes.push(pattern.slice(0, -1));
      else this.#names.add(pattern);
    }
  }

  covers(exposedName: string): boolean {
    return this.#names.has(exposedName) || this.wildcardFor(exposedName) !== undefined;
  }

  wildcardFor(exposedName: string): string | undefined {
    return this.#prefixes.find((prefix) => exposedName.startsWith(prefix))?.concat("*");
  }
}
