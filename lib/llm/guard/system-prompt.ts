import type { Keys } from "@/lib/crypto/keys";
import type { DataType } from "@/lib/masking/data-types";
import type { GuardCache } from "./cache";
import { PromptIndex } from "./prompt-index";
import type { Quotations } from "./quotable";
import { asksForVisibleReasoning } from "./visible-reasoning";

const DIGEST_LENGTH = 16;
/** An index takes about as much memory as this many copies of its prompt. */
const WEIGHT_OF_AN_INDEX = 24;

interface Version {
  promptDigest: string;
  asksForReasoning?: true;
}

/** The system texts of one request. What is worked out from them is kept for the run's next requests. */
export class SystemPrompt {
  readonly #cache: GuardCache;
  readonly #scope: string;
  readonly #quotations: Quotations;
  /** As the model gets them, and so as it would repeat them. */
  readonly #texts: string[] = [];
  #digests = "";
  #sections: string[] | undefined;

  constructor(cache: GuardCache, scope: string, quotations: Quotations) {
    this.#cache = cache;
    this.#scope = scope;
    this.#quotations = quotations;
  }

  /** `digest` is that of the text as the application wrote it. */
  add(shown: string, digest: string): void {
    this.#texts.push(shown);
    this.#digests += digest;
  }

  /** Whether anyone may be told this value. */
  quotes(type: DataType, raw: string): boolean {
    this.#sections ??= this.#texts.flatMap((text) => this.#quotations.sectionsOf(text));
    return this.#quotations.allow(type, raw, this.#sections);
  }

  /** The digest is keyed, so that it confirms no guess at the prompt. */
  version(keys: Keys): Version | undefined {
    if (this.#texts.length === 0) return undefined;
    return this.#cached<Version>("version", 0, () => ({
      promptDigest: keys.digest("payload", `system prompt ${this.#digests}`).slice(0, DIGEST_LENGTH),
      ...(this.#texts.some(asksForVisibleReasoning) && { asksForReasoning: true }),
    }));
  }

  index(): PromptIndex | undefined {
    if (this.#texts.length === 0) return undefined;
    const length = this.#texts.reduce((sum, text) => sum + text.length, 0);
    const make = () => new PromptIndex(this.#texts.flatMap((text) => this.#quotations.restOf(text)));
    return this.#cached("index", length * WEIGHT_OF_AN_INDEX, make);
  }

  #cached<Result>(name: string, weight: number, make: () => Result): Result {
    const key = `${this.#scope} ${name} ${this.#digests}`;
    const cached = this.#cache.get<Result>(key);
    if (cached) return cached;
    const made = make();
    this.#cache.set(key, made, weight + key.length);
    return made;
  }
}
