import { isJsonObject, type Json, type JsonObject, setMember } from "@/lib/json/value";
import { findPseudonyms, partialMask } from "@/lib/masking/masks";
import { type MaskOptions, maskValue } from "@/lib/masking/result";
import { StreamMasker } from "@/lib/masking/stream/masker";
import { addCounts, type Counts } from "./counts";
import type { Value } from "./known-values";
import type { PromptIndex } from "./prompt-index";
import { PromptRuns } from "./prompt-runs";
import { holdsWhole } from "./quotable";
import { ReasoningFilter } from "./reasoning";
import type { SystemPrompt } from "./system-prompt";

/** What the guard of a reply knows of its request. */
interface Conversation extends Pick<MaskOptions, "content" | "profile"> {
  prompt: SystemPrompt;
  userTexts: string[];
  /** The values behind the pseudonyms in the user's texts, and in all texts. */
  typed: Value[][];
  values: Value[][];
}

/** One text of a reply. What `push` and `end` return, joined, is the same however the text was split. */
export interface TextStream {
  push(chunk: string): string;
  end(): string;
}

/** For the trace: counts, and no text. A stream's findings are counted when it ends. */
export interface OutputSummary {
  masked?: Counts;
  reasoningBlocks?: number;
  promptRuns?: number;
  /** Values that were given back. */
  restored?: number;
}

/** In characters. Past it, only the values that ingress found count as typed, so that time stays linear. */
const MOST_SEARCHED = 64 * 1024 * 1024;

/** Guards the texts of one reply. */
export class OutputGuard {
  readonly summary: OutputSummary = {};
  readonly #conversation: Conversation;
  readonly #masking: MaskOptions;
  /** A coding agent's prompt holds paths and commands that its replies need. */
  readonly #promptIndex: PromptIndex | undefined;
  readonly #wasTyped = new Map<string, boolean>();
  #searched = 0;
  #behind: Map<string, Value & { isTyped?: true }> | undefined;

  constructor(conversation: Conversation) {
    const { content, profile, prompt } = conversation;
    this.#conversation = conversation;
    this.#masking = {
      content,
      profile,
      keeps: (type, raw) => prompt.quotes(type, raw) || this.#isTyped(raw),
    };
    this.#promptIndex = content === "code" ? undefined : prompt.index();
  }

  /** Each text block or choice needs a stream of its own. */
  stream(): TextStream {
    return this.#stream(this.#reasoningFilter());
  }

  text(text: string): string {
    const reasoning = this.#reasoningFilter();
    const stream = this.#stream(reasoning);
    return stream.push(reasoning.withoutPreamble(text)) + stream.end();
  }

  /** Guards every string, key and number, by its field too. It is the same value if nothing was changed. */
  json(value: Json): Json {
    const spoken = mapStrings(value, (text) => this.#withoutReasoning(text, this.#reasoningFilter()));
    const { result, counts } = maskValue(spoken, this.#masking);
    this.#countMasked(counts);
    return mapStrings(result, (text) => this.#restore(this.#withoutPrompt(text)));
  }

  /** Cuts reasoning and the system prompt from a tool call's arguments. Their values are for the gate to judge. */
  arguments(value: Json, toolContent?: MaskOptions["content"]): Json {
    const onlyAtStart = toolContent === "code" || this.#conversation.content === "code";
    return mapStrings(value, (text) =>
      this.#withoutPrompt(this.#withoutReasoning(text, new ReasoningFilter({ onlyAtStart }))),
    );
  }

  /** The value behind a pseudonym, if the user typed it. */
  typedValue(pseudonym: string): string | undefined {
    const value = this.#valueBehind(pseudonym);
    return value?.isTyped ? value.raw : undefined;
  }

  #withoutReasoning(text: string, reasoning: ReasoningFilter): string {
    const kept = reasoning.push(reasoning.withoutPreamble(text), true);
    this.#count("reasoningBlocks", reasoning.blocks);
    return kept;
  }

  #withoutPrompt(text: string): string {
    const runs = this.#promptIndex && new PromptRuns(this.#promptIndex);
    const cut = runs ? runs.push(text) + runs.end() : text;
    this.#count("promptRuns", runs?.cuts);
    return cut;
  }

  #reasoningFilter(): ReasoningFilter {
    return new ReasoningFilter({ onlyAtStart: this.#conversation.content === "code" });
  }

  #stream(reasoning: ReasoningFilter): TextStream {
    const runs = this.#promptIndex && new PromptRuns(this.#promptIndex);
    let released = "";
    const masker = new StreamMasker(this.#masking, (piece) => {
      released += runs ? runs.push(piece) : piece;
    });
    const take = () => {
      const text = released;
      released = "";
      return this.#restore(text);
    };
    return {
      push: (chunk) => {
        masker.push(reasoning.push(chunk));
        return take();
      },
      end: () => {
        masker.push(reasoning.push("", true));
        masker.end();
        released += runs?.end() ?? "";
        this.#countMasked(masker.counts);
        this.#count("reasoningBlocks", reasoning.blocks);
        this.#count("promptRuns", runs?.cuts);
        return take();
      },
    };
  }

  /** A value that the user may not see gets the mask that a tool's result would show. */
  #restore(text: string): string {
    let restored = "";
    let position = 0;
    for (const { start, end, pseudonym } of findPseudonyms(text)) {
      const value = this.#valueBehind(pseudonym);
      if (!value) continue;
      const isTheirs = value.isTyped || this.#conversation.prompt.quotes(value.type, value.raw);
      if (isTheirs) this.#count("restored", 1);
      else this.#countMasked({ [value.type]: 1 });
      const mask = value.allowsPartial ? partialMask(value.type, value.raw) : pseudonym;
      restored += text.slice(position, start) + (isTheirs ? value.raw : mask);
      position = end;
    }
    return restored + text.slice(position);
  }

  #valueBehind(pseudonym: string): (Value & { isTyped?: true }) | undefined {
    if (!this.#behind) {
      const { values, typed } = this.#conversation;
      this.#behind = new Map(values.flat().map((value) => [value.pseudonym, value]));
      for (const value of typed.flat()) this.#behind.set(value.pseudonym, { ...value, isTyped: true });
    }
    return this.#behind.get(pseudonym);
  }

  /** Ingress may have missed a value that the reply's wording gives away. */
  #isTyped(raw: string): boolean {
    let isTyped = this.#wasTyped.get(raw);
    isTyped ??= this.#conversation.userTexts.some((text) => {
      this.#searched += text.length;
      return this.#searched <= MOST_SEARCHED && holdsWhole(text, raw);
    });
    this.#wasTyped.set(raw, isTyped);
    return isTyped;
  }

  #count(name: Exclude<keyof OutputSummary, "masked">, count = 0): void {
    if (count > 0) this.summary[name] = (this.summary[name] ?? 0) + count;
  }

  #countMasked(counts: Partial<Counts>): void {
    if (Object.keys(counts).length === 0) return;
    this.summary.masked ??= {};
    addCounts(this.summary.masked, counts);
  }
}

/** Keys too. Two that become alike are told apart by a number, so that no member is lost. */
function mapStrings(value: Json, change: (text: string) => string): Json {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) {
    const items = value.map((item) => mapStrings(item, change));
    return items.some((item, index) => item !== value[index]) ? items : value;
  }
  if (!isJsonObject(value)) return value;

  const object: JsonObject = {};
  let isChanged = false;
  for (const [position, [key, member]] of Object.entries(value).entries()) {
    const [changedKey, changed] = [change(key), mapStrings(member, change)];
    setMember(
      object,
      Object.hasOwn(object, changedKey) ? `${changedKey} (${position + 1})` : changedKey,
      changed,
    );
    isChanged ||= changedKey !== key || changed !== member;
  }
  return isChanged ? object : value;
}
