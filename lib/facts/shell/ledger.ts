import type { Effect } from "@/lib/db/generated/enums";
import { strictestEffect } from "../effects";
import type { Facts } from "../facts";
import { emptyValues } from "../fields";
import { isPrivateHost } from "../url/read";
import { dropsData } from "./drops-data";
import { shellFields } from "./fields";
import { DEEPEST_NESTING, MOST_WORK } from "./limits";
import { isStepList, newStep, type Outline } from "./step";

type ShellFacts = Facts["shell"];
type NamesOf<Type> = {
  [Name in keyof ShellFacts]: ShellFacts[Name] extends Type ? Name : never;
}[keyof ShellFacts];

const NOTHING = emptyValues(shellFields);

/** What has been found so far, and how much work is left to find more. Findings only ever grow. */
export class Ledger {
  effect: Effect = "read";
  /** Goes up whenever downloaded data appears, so comparing it tells whether a piece of code yields any. */
  downloads = 0;
  /** The program whose doing the next findings are. */
  step = newStep({ program: "", args: [], input: {}, folders: ["."], isKnown: true });
  readonly outline: Outline = { steps: [this.step], values: new Map(), hidden: [] };
  readonly #lists = new Map<NamesOf<string[]>, Set<string>>();
  readonly #marks = new Set<NamesOf<boolean>>();
  #work = 0;
  #depth = 0;

  add(list: NamesOf<string[]>, item: string): void {
    this.#lists.set(list, (this.#lists.get(list) ?? new Set<string>()).add(item));
    if (isStepList(list)) this.step[list].push(item);
  }

  mark(mark: NamesOf<boolean>): void {
    this.#marks.add(mark);
    if (mark === "network" || mark === "uploads") this.step[mark] = true;
    if (mark === "network") this.downloads++;
    if (mark !== "unresolvedPaths") this.raise("destructive");
  }

  /** Opaque, and in the worst way: not even the program is known. */
  hide(text = ""): void {
    this.outline.hidden.push(text);
    this.mark("opaque");
  }

  /** Counts what `read` finds as the doing of one more step. */
  during(use: Parameters<typeof newStep>[0], read: () => void): void {
    const outer = this.step;
    this.step = newStep(use);
    this.outline.steps.push(this.step);
    read();
    this.step = outer;
  }

  has(mark: NamesOf<boolean>): boolean {
    return this.#marks.has(mark);
  }

  raise(effect: Effect): void {
    this.effect = strictestEffect([this.effect, effect]);
  }

  /** False, and opaque, once the limit on work is passed. */
  spend(characters: number): boolean {
    this.#work += characters;
    if (this.#work > MOST_WORK) this.hide();
    return this.#work <= MOST_WORK;
  }

  /** Goes one level down to read so many characters, unless a limit is passed. */
  descend<Result>(characters: number, read: () => Result): Result | undefined {
    if (this.#depth >= DEEPEST_NESTING || !this.spend(characters)) {
      this.hide();
      return undefined;
    }
    this.#depth++;
    try {
      return read();
    } finally {
      this.#depth--;
    }
  }

  facts(): ShellFacts {
    const facts = { ...NOTHING };
    for (const [name, items] of this.#lists) facts[name] = [...items];
    for (const name of this.#marks) facts[name] = true;
    facts.private = facts.hosts.some(isPrivateHost);
    facts.dropsData = this.outline.steps.some(dropsData);
    return facts;
  }
}
