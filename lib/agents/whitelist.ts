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

/** A model's own name may hold slashes, as in `router/vendor/large`. */
export const modelPatternSchema = z
  .string()
  .trim()
  .max(300, "is longer than any model's name")
  .regex(
    /^(\*|[A-Za-z\d][\w-]*\/(?=.)[^\s*\p{C}]*\*?)$/u,
    "must be provider/model, provider/start*, provider/* or *",
  );

export function isWildcard(pattern: string): boolean {
  return pattern.endsWith("*");
}

/** The tools that a set of grants covers. Without a clock, no grant expires. */
export class Whitelist {
  /** When each grant ends, by its pattern. */
  readonly #ends = new Map<string, number>();
  readonly #prefixes: string[];
  readonly #clock: { now(): number } | undefined;

  constructor(
    grants: Iterable<string | { pattern: string; expiresAt: Date | null }>,
    clock?: { now(): number },
  ) {
    this.#clock = clock;
    for (const grant of grants) {
      const { pattern, expiresAt } = typeof grant === "string" ? { pattern: grant, expiresAt: null } : grant;
      const end = (clock && expiresAt?.getTime()) ?? Infinity;
      this.#ends.set(pattern, Math.max(end, this.#ends.get(pattern) ?? end));
    }
    this.#prefixes = [...this.#ends.keys()].filter(isWildcard).map((pattern) => pattern.slice(0, -1));
  }

  covers(exposedName: string): boolean {
    return this.grantFor(exposedName) !== undefined;
  }

  /** Those that are in force. */
  patterns(): string[] {
    return [...this.#ends.keys()].filter((pattern) => this.#holds(pattern));
  }

  /** Whether it covers any name that starts like this. */
  coversAnyUnder(prefix: string): boolean {
    return (
      this.covers(prefix) ||
      [...this.#ends.keys()].some((pattern) => pattern.startsWith(prefix) && this.#holds(pattern))
    );
  }

  /** The tool's own name if that is granted, or else a wildcard. */
  grantFor(exposedName: string): string | undefined {
    return this.#holds(exposedName) ? exposedName : this.wildcardFor(exposedName);
  }

  wildcardFor(exposedName: string): string | undefined {
    return this.#prefixes
      .find((prefix) => exposedName.startsWith(prefix) && this.#holds(`${prefix}*`))
      ?.concat("*");
  }

  #holds(pattern: string): boolean {
    const end = this.#ends.get(pattern);
    return end !== undefined && (end === Infinity || end > (this.#clock?.now() ?? end));
  }
}
