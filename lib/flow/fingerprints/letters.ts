import { codeAt } from "@/lib/core/code-at";
import { letterOf, SEPARATOR, scriptOf } from "./characters";

/** What stands before a letter. */
export const JOINED = 0;
export const WORD_BREAK = 1;
export const SENTENCE_BREAK = 2;

const codesOf = (characters: string) => new Set([...characters].map((character) => character.charCodeAt(0)));
const SENTENCE_ENDS = codesOf("\n\r。|");
const ENDS_BEFORE_SPACE = codesOf(".!?:;");
const SPACE = 32;

/** A text reduced to its letters, digits and the stars of masks, with the breaks between its words and sentences. */
export class Letters {
  readonly length: number;
  /** As `letterOf` gives them. */
  readonly letters: Int32Array;
  /** One longer than the text, which ends with a break. */
  readonly breaks: Uint8Array;

  constructor(original: string) {
    const text = original.normalize("NFKC");
    const letters = new Int32Array(text.length);
    const breaks = new Uint8Array(text.length + 1);

    let length = 0;
    let pending = SENTENCE_BREAK;
    let previous = SEPARATOR;
    for (let position = 0; position < text.length; position++) {
      const code = codeAt(text, position);
      const letter = letterOf(code);
      const script = scriptOf(letter);
      if (script !== SEPARATOR) {
        letters[length] = letter;
        breaks[length++] = script === previous ? JOINED : pending;
        pending = WORD_BREAK;
      } else if (
        code === SPACE ? ENDS_BEFORE_SPACE.has(codeAt(text, position - 1)) : SENTENCE_ENDS.has(code)
      ) {
        pending = SENTENCE_BREAK;
      }
      previous = script;
    }
    breaks[length] = SENTENCE_BREAK;
    this.length = length;
    this.letters = letters;
    this.breaks = breaks;
  }

  at(position: number): number {
    return this.letters[position] ?? 0;
  }

  scriptAt(position: number): number {
    return scriptOf(this.at(position));
  }
}
