import { isWildcard, Whitelist } from "./whitelist";
import type { GrantableTool, GrantView, WhitelistView } from "./whitelist-views";

/** Whether each pattern that a person touched should be granted. It stays valid if the saved grants change. */
export type Edits = ReadonlyMap<string, boolean>;

/** A whitelist as it would be with some edits. It runs in the browser. */
export class WhitelistDraft {
  readonly add: string[];
  readonly remove: string[];
  readonly grants: GrantView[];
  readonly #tools: GrantableTool[];
  readonly #saved: Whitelist;
  readonly #own: Set<string>;
  readonly #from: Record<GrantView["from"], Whitelist>;

  constructor({ grants, tools }: WhitelistView, edits: Edits) {
    const held = new Set(patternsOf(grants.filter(({ from }) => from !== "team")));
    const isRemoved = ({ pattern, from }: GrantView) => from === "console" && edits.get(pattern) === false;

    this.add = [...edits.keys()].filter((pattern) => edits.get(pattern) && !held.has(pattern));
    this.remove = patternsOf(grants.filter(isRemoved));
    this.grants = [
      ...grants.filter((grant) => !isRemoved(grant)),
      ...this.add.map((pattern): GrantView => ({ pattern, from: "console" })),
    ];

    const from = (origin: GrantView["from"]) =>
      patternsOf(this.grants.filter((grant) => grant.from === origin));
    this.#tools = tools;
    this.#saved = new Whitelist(patternsOf(grants));
    this.#own = new Set(from("console"));
    this.#from = {
      console: new Whitelist(this.#own),
      file: new Whitelist(from("file")),
      team: new Whitelist(from("team")),
    };
  }

  /** Whether this very pattern is among the grants that can be removed here. */
  holds(pattern: string): boolean {
    return this.#own.has(pattern);
  }

  /** What else grants this name or wildcard, so that unticking it would not take it away. */
  alsoGrantedBy(pattern: string): GrantView | undefined {
    for (const from of ["file", "team"] as const) {
      const whitelist = this.#from[from];
      if (whitelist.covers(pattern)) return { from, pattern: whitelist.wildcardFor(pattern) ?? pattern };
    }
    // Without its last character, a wildcard is matched only by a wider one.
    const wider = this.#from.console.wildcardFor(isWildcard(pattern) ? pattern.slice(0, -2) : pattern);
    return wider ? { from: "console", pattern: wider } : undefined;
  }

  covers(name: string): boolean {
    return this.holds(name) || this.alsoGrantedBy(name) !== undefined;
  }

  wasCovered(name: string): boolean {
    return this.#saved.covers(name);
  }

  /** What saving would change in effect. A grant that another one repeats changes nothing. */
  difference(): { gained: GrantableTool[]; lost: GrantableTool[] } {
    return {
      gained: this.#tools.filter(({ name }) => this.covers(name) && !this.wasCovered(name)),
      lost: this.#tools.filter(({ name }) => !this.covers(name) && this.wasCovered(name)),
    };
  }

  /** The grants that have no row of their own in a list of tools: wildcards, and names that match nothing. */
  patterns(): (GrantView & { matches: number })[] {
    const offered = this.#tools.filter(({ state }) => state !== "missing").map(({ name }) => name);
    const names = new Set(offered);
    return this.grants
      .filter(({ pattern }) => !names.has(pattern))
      .map((grant) => {
        const alone = new Whitelist([grant.pattern]);
        const matches = isWildcard(grant.pattern) ? offered.filter((name) => alone.covers(name)).length : 0;
        return { ...grant, matches };
      });
  }
}

function patternsOf(grants: GrantView[]): string[] {
  return grants.map(({ pattern }) => pattern);
}
