import { WORD_ENDS } from "@/lib/masking/stream/words";
import { eachLetter, type PromptIndex, type Stretch } from "./prompt-index";

export const HIDDEN_PROMPT = "[hidden:prompt]";

const WORDS = new RegExp(`[^${WORD_ENDS}]*[${WORD_ENDS}]|[^${WORD_ENDS}]+`, "g");
const OPENING_MARKS = /^[^\p{L}\p{N}]{0,8}/u;
const CLOSING_MARKS = /(?<=([^\p{L}\p{N}]{0,8}))/uy;
/** Text with its spaces taken out has no word starts to go by. */
const LONGEST_WORD = 24;

interface Candidate extends Stretch {
  /** The number of the word that it starts in. */
  word: number;
}

/** Cuts verbatim runs of the system prompt out of a text. It holds words back only while they could begin one. */
export class PromptRuns {
  cuts = 0;
  readonly #index: PromptIndex;
  /** The oldest first. */
  #candidates: Candidate[] = [];
  #held: string[] = [];
  #firstHeld = 0;
  /** Where in the prompt the run that is being cut goes on. */
  #following: number | undefined;
  /** The marks after the last word that was cut. They are given out if the run ends there. */
  #afterCut: string | undefined;

  constructor(index: PromptIndex) {
    this.#index = index;
  }

  /** The text must not end within a word, and nor will what is released. */
  push(text: string): string {
    let released = "";
    for (const word of text.match(WORDS) ?? []) released += this.#take(word);
    return released;
  }

  end(): string {
    return this.#release(this.#held.length) + (this.#afterCut ?? "");
  }

  #take(word: string): string {
    const number = this.#firstHeld + this.#held.length;
    this.#held.push(word);
    const { letters, runStart } = this.#read(word, number);

    if (runStart !== undefined) {
      const before = this.#release(runStart - this.#firstHeld);
      const opensCut = this.#afterCut === undefined;
      const opening = opensCut ? `${OPENING_MARKS.exec(this.#held[0] as string)?.[0]}${HIDDEN_PROMPT}` : "";
      if (opensCut) this.cuts++;
      this.#cutThrough(word);
      return before + opening;
    }
    if (this.#following !== undefined) {
      if (letters > 0) this.#cutThrough(word);
      return "";
    }
    return this.#release((this.#candidates[0]?.word ?? number + 1) - this.#firstHeld);
  }

  #read(word: string, number: number): { letters: number; runStart?: number } {
    const index = this.#index;
    let letters = 0;
    let runStart: number | undefined;
    eachLetter(word, (letter, opensWord) => {
      letters++;
      const following = this.#following;
      if (following !== undefined) {
        this.#following = index.letterAt(following) === letter ? following + 1 : undefined;
      }
      if (runStart !== undefined) return;
      if (opensWord || word.length > LONGEST_WORD) {
        this.#candidates.push({ hash: 0, weight: 0, passed: 0, word: number });
      }
      this.#candidates = this.#candidates.filter((candidate) => {
        const state = index.extend(candidate, letter);
        if (typeof state === "number" && runStart === undefined) {
          runStart = candidate.word;
          this.#following = state;
        }
        return state === "possible";
      });
    });
    return { letters, runStart };
  }

  #cutThrough(word: string): void {
    CLOSING_MARKS.lastIndex = word.length;
    this.#afterCut = CLOSING_MARKS.exec(word)?.[1] ?? "";
    this.#firstHeld += this.#held.length;
    this.#held = [];
    this.#candidates = [];
  }

  #release(count: number): string {
    if (count === 0) return "";
    const released = (this.#afterCut ?? "") + this.#held.splice(0, count).join("");
    this.#firstHeld += count;
    this.#afterCut = undefined;
    return released;
  }
}
