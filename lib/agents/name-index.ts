import { isWildcard, type Whitelist } from "./whitelist";

/** Above every character of a name. */
const LAST_CHARACTER = "\uffff";

/** A catalog in order of name, so that what a grant covers is found without trying each tool. */
export class NameIndex<Tool extends { exposedName: string }> {
  readonly #tools: Tool[];

  constructor(tools: Tool[]) {
    this.#tools = tools.toSorted((a, b) => (a.exposedName < b.exposedName ? -1 : 1));
  }

  hasAny(pattern: string): boolean {
    const [start, end] = this.#spanOf(pattern);
    return start < end;
  }

  /** Each once, in order of name. */
  coveredBy(whitelist: Whitelist | undefined): Tool[] {
    const spans = (whitelist?.patterns() ?? []).map((pattern) => this.#spanOf(pattern));
    const covered: Tool[] = [];
    let next = 0;
    for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
      for (next = Math.max(next, start); next < end; next++) covered.push(this.#tools[next] as Tool);
    }
    return covered;
  }

  #spanOf(pattern: string): [start: number, end: number] {
    const first = isWildcard(pattern) ? pattern.slice(0, -1) : pattern;
    const past = first + (isWildcard(pattern) ? LAST_CHARACTER : "\0");
    return [this.#countBefore(first), this.#countBefore(past)];
  }

  #countBefore(name: string): number {
    let [low, high] = [0, this.#tools.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#tools[middle] as Tool).exposedName < name) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

export function indexNames(names: string[]): NameIndex<{ exposedName: string }> {
  return new NameIndex(names.map((exposedName) => ({ exposedName })));
}
