import { letterOf, SEPARATOR, STAR, scriptOf, UNSPACED, weightOf } from "@/lib/flow/fingerprints/characters";

/** In letters, about nine English words. A Korean syllable or an ideograph counts as two. */
const RUN = 40;
/** A prompt that is shorter than a run is cut when it is repeated whole, unless it is shorter than this. */
const SHORTEST_RUN = 16;
/** The lengths at which a stretch is looked up. The early ones are close, to let go of text soon. */
const CHECKPOINTS = [2, 3, 5, 7, 10, 14, 20, 28];
const END_OF_PASSAGE = -1;

/** A stretch of letters from the start of a word, which may yet turn out to be a run of the prompt. */
export interface Stretch {
  hash: number;
  weight: number;
  /** Counts the checkpoints that it has passed. */
  passed: number;
}

/** Calls `visit` for each letter or digit, in one case and width. Spacing, punctuation and emphasis are left out. */
export function eachLetter(text: string, visit: (letter: number, opensWord: boolean) => void): void {
  let previous = SEPARATOR;
  for (let index = 0; index < text.length; index++) {
    const letter = letterOf(text.charCodeAt(index));
    const script = scriptOf(letter) === STAR ? SEPARATOR : scriptOf(letter);
    if (script !== SEPARATOR) visit(letter, script !== previous || script === UNSPACED);
    previous = script;
  }
}

/** Tells, letter by letter, whether a text is repeating a prompt from the start of one of its words. */
export class PromptIndex {
  readonly #letters: number[] = [];
  readonly #checkpoints: number[];
  readonly #beginnings = new Set<number>();
  /** Where each run goes on among the letters. */
  readonly #runs = new Map<number, number>();

  constructor(passages: string[]) {
    const starts: number[] = [];
    let heaviest = 0;
    for (const passage of passages) {
      let weight = 0;
      eachLetter(passage, (letter, opensWord) => {
        if (opensWord) starts.push(this.#letters.length);
        this.#letters.push(letter);
        weight += weightOf(letter);
      });
      this.#letters.push(END_OF_PASSAGE);
      heaviest = Math.max(heaviest, weight);
    }
    const run = Math.max(SHORTEST_RUN, Math.min(RUN, heaviest));
    this.#checkpoints = [...CHECKPOINTS.filter((length) => length < run - 2), run];
    for (const start of starts) this.#addFrom(start);
  }

  letterAt(position: number): number | undefined {
    return this.#letters[position];
  }

  /** Adds a letter. A number says that the stretch is now a run, and where in the prompt it goes on. */
  extend(stretch: Stretch, letter: number): "possible" | "ruled out" | number {
    if (!this.#reachesCheckpoint(stretch, letter)) return "possible";
    if (stretch.passed === this.#checkpoints.length) return this.#runs.get(stretch.hash) ?? "ruled out";
    return this.#beginnings.has(stretch.hash) ? "possible" : "ruled out";
  }

  #addFrom(start: number): void {
    const stretch = { hash: 0, weight: 0, passed: 0 };
    for (let position = start; this.#letters[position] !== END_OF_PASSAGE; position++) {
      if (!this.#reachesCheckpoint(stretch, this.#letters[position] as number)) continue;
      if (stretch.passed === this.#checkpoints.length) {
        this.#runs.set(stretch.hash, position + 1);
        return;
      }
      this.#beginnings.add(stretch.hash);
    }
  }

  #reachesCheckpoint(stretch: Stretch, letter: number): boolean {
    // Thirty bits, which the engine stores without allocating.
    stretch.hash = (Math.imul(stretch.hash, 0x01000193) + letter) & 0x3fffffff;
    stretch.weight += weightOf(letter);
    if (stretch.weight < (this.#checkpoints[stretch.passed] as number)) return false;
    while (stretch.weight >= (this.#checkpoints[stretch.passed] ?? Infinity)) stretch.passed++;
    return true;
  }
}
