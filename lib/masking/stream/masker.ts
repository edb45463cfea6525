import { matchAt } from "../detect/patterns";
import { type Finding, findIn } from "../engine/findings";
import { type MaskOptions, Pass } from "../engine/pass";
import { actionOn } from "../engine/scalars";
import { joinsNames, WORD_ENDS, wordsToAwait } from "./words";

/** In characters: what the detectors see before the text that they judge. */
const CONTEXT = 128;
/** Where no plain words come, as in a table, text is judged once this much has followed it. */
const REACH = 96;
const STRIDE = 64;
const LONGEST_KEY_HEADERS = 600;

const NEXT_WORD_END = new RegExp(`[${WORD_ENDS}]`, "g");
const IS_WORD_END = new RegExp(`[${WORD_ENDS}]`);

/**
 * Masks a text as it arrives. Every decision is made at the end of a word, from the text up to there, so the pieces
 * that it gives out are the same however the text was split. No piece ends within a word.
 */
export class StreamMasker {
  readonly #pass: Pass;
  readonly #release: (piece: string) => void;
  #before = "";
  #held = "";
  #unfinishedWord = "";
  #awaitedWords = 0;
  #judgeAt = REACH + STRIDE;

  constructor(options: MaskOptions, release: (piece: string) => void) {
    this.#pass = new Pass(options);
    this.#release = release;
  }

  get counts(): Pass["counts"] {
    return this.#pass.counts;
  }

  push(chunk: string): void {
    let position = 0;
    for (let end = matchAt(NEXT_WORD_END, chunk, 0); end; end = matchAt(NEXT_WORD_END, chunk, position)) {
      this.#take(this.#unfinishedWord + chunk.slice(position, end.index), end[0]);
      this.#unfinishedWord = "";
      position = end.index + 1;
    }
    this.#unfinishedWord += chunk.slice(position);
  }

  end(): void {
    if (this.#unfinishedWord) this.#take(this.#unfinishedWord, "");
    this.#unfinishedWord = "";
    if (this.#held) this.#judge(true);
  }

  #take(word: string, ending: string): void {
    const awaited = this.#wordsToAwait(word);
    if (awaited === 0 && !this.#held) {
      this.#pastWith(word + ending);
      this.#release(word + ending);
      return;
    }

    this.#held += word + ending;
    const isCounted = word ? !joinsNames(word) : ending.trim() !== "";
    this.#awaitedWords = Math.max(this.#awaitedWords - Number(isCounted), awaited);
    if (this.#awaitedWords === 0) this.#judge(true);
    else if (this.#held.length >= this.#judgeAt) this.#judge(false);
  }

  #wordsToAwait(word: string): number {
    const { secretsOnly, profile } = this.#pass;
    // An admin's pattern can start with any word.
    if (!profile.lexicon.isEmpty) return Infinity;
    // Held text is judged with this word in any case, so what stands before it does not matter.
    return word ? wordsToAwait(word, this.#held ? "" : this.#before, secretsOnly) : 0;
  }

  #judge(isSettled: boolean): void {
    const context = this.#before.slice(-CONTEXT);
    const text = context + this.#held;
    const findings = findIn(this.#pass, this.#pass.fields.root, text);
    const cut = isSettled ? text.length : Math.max(context.length, lastSafeCut(text, findings));

    let piece = "";
    let position = context.length;
    for (const finding of findings) {
      if (finding.end <= position || finding.start >= cut) continue;
      const shown = this.#mask(text, finding);
      if (shown === undefined) continue;
      piece += text.slice(position, finding.start) + shown;
      position = finding.end;
    }
    this.#pastWith(text.slice(context.length, cut));
    this.#held = text.slice(cut);
    // A value that goes on and on is read again only each time that it has doubled.
    this.#judgeAt = Math.max(REACH + STRIDE, this.#held.length + STRIDE, 2 * (this.#held.length - REACH));
    this.#release(piece + text.slice(position, cut));
  }

  /** Undefined for a value that is kept. */
  #mask(text: string, finding: Finding): string | undefined {
    const pass = this.#pass;
    const { type, why, field = pass.fields.root, value = text.slice(finding.start, finding.end) } = finding;
    const action = actionOn(pass, field, type, value);
    if (action === "keep") return undefined;
    const shown = pass.show(type, value, action);
    pass.record(type, value, shown, action, why);
    return shown;
  }

  #pastWith(text: string): void {
    this.#before += text;
    if (this.#before.length > 4 * CONTEXT) this.#before = this.#before.slice(-CONTEXT);
  }
}

/** Between two words, within no value, and with enough after it that no later text changes what is before it. */
function lastSafeCut(text: string, findings: Finding[]): number {
  const key = text.lastIndexOf("-----BEGIN");
  const awaitsKey = key !== -1 && text.length - key < LONGEST_KEY_HEADERS;
  let cut = startOfWord(text, Math.min(text.length - REACH, awaitsKey ? key : Infinity));
  for (const { start, end } of findings.toReversed()) {
    if (start < cut && end > cut) cut = startOfWord(text, start);
  }
  return cut;
}

function startOfWord(text: string, index: number): number {
  let start = index;
  while (start > 0 && !IS_WORD_END.test(text.charAt(start - 1))) start--;
  return start;
}
