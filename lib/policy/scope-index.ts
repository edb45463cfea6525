import { isWildcard, type Whitelist } from "@/lib/agents/whitelist";

/** Finds the rules that cover a tool, without trying those about other tools. */
export class ScopeIndex<Scoped extends { tools: Whitelist }> {
  readonly #rules: Scoped[];
  /** The positions of the rules that hold each pattern. */
  readonly #holders = new Map<string, number[]>();
  readonly #prefixLengths = new Set<number>();

  constructor(rules: Scoped[]) {
    this.#rules = rules;
    for (const [position, { tools }] of rules.entries()) {
      for (const pattern of tools.patterns()) {
        if (!this.#holders.has(pattern)) this.#holders.set(pattern, []);
        this.#holders.get(pattern)?.push(position);
        if (isWildcard(pattern)) this.#prefixLengths.add(pattern.length - 1);
      }
    }
  }

  /** In their order. */
  covering(exposedName: string): Scoped[] {
    const wildcards = [...this.#prefixLengths].map((length) => `${exposedName.slice(0, length)}*`);
    const positions = [exposedName, ...wildcards].flatMap((pattern) => this.#holders.get(pattern) ?? []);
    return [...new Set(positions)].sort((a, b) => a - b).map((position) => this.#rules[position] as Scoped);
  }
}
