import { matchAt } from "@/lib/masking/detect/patterns";

const TAGS = [
  "think",
  "thinking",
  "thought",
  "thoughts",
  "reasoning",
  "reflection",
  "scratchpad",
  "inner_monologue",
  "chain_of_thought",
  "seed:think",
];

/** What opens a block, and what closes it, in lower case. */
const CLOSERS = new Map<string, string>([
  ...TAGS.map((tag): [string, string] => [`<${tag}>`, `</${tag}>`]),
  ["[think]", "[/think]"],
  ["◁think▷", "◁/think▷"],
  ["<|begin_of_thought|>", "<|end_of_thought|>"],
  ["<|start_thinking|>", "<|end_thinking|>"],
  ["<|channel|>analysis<|message|>", "<|end|>"],
]);
const MARKS = [...CLOSERS].flat();
/** Chat templates open this one in the prompt, so that a reply holds only its end. */
const TEMPLATE_CLOSER = "</think>";

const LONGEST_MARK = 128;
const MARK_START = /[<[◁]/g;
/** A tag up to its end or the text's, with any attributes and spaces. */
const TAG = new RegExp(String.raw`^<(/?)(${TAGS.join("|")})(?:\s[^<>]*)?(?:(>)|$)`, "i");

/** Removes blocks of reasoning from a text as it arrives. One that never closes takes the rest of the text. */
export class ReasoningFilter {
  blocks = 0;
  readonly #onlyAtStart: boolean;
  /** The start of what may be a mark. */
  #held = "";
  #previous = "";
  #hasSpoken = false;
  #block: { opener: string; depth: number } | undefined;

  /** Source code may well hold such tags, so there only a block that opens the text counts. */
  constructor({ onlyAtStart }: { onlyAtStart: boolean }) {
    this.#onlyAtStart = onlyAtStart;
  }

  /** For a text that is known whole: drops the reasoning before a closing tag that nothing opened. */
  withoutPreamble(text: string): string {
    const end = text.indexOf(TEMPLATE_CLOSER);
    if (end === -1 || this.#onlyAtStart || text[end - 1] === "`" || /<think[\s>]/i.test(text.slice(0, end)))
      return text;
    this.blocks++;
    return text.slice(end + TEMPLATE_CLOSER.length);
  }

  push(chunk: string, isLast = false): string {
    const text = this.#held + chunk;
    this.#held = "";
    let kept = "";
    let position = 0;
    while (position < text.length) {
      const start = matchAt(MARK_START, text, position)?.index ?? text.length;
      kept += this.#pass(text.slice(position, start));
      if (start === text.length) break;

      const mark = this.#mayMark() ? markAt(text.slice(start, start + LONGEST_MARK)) : undefined;
      if (mark === "unfinished" && !isLast) {
        this.#held = text.slice(start);
        break;
      }
      const isMark = typeof mark === "object" && this.#follow(mark.name);
      if (!isMark) kept += this.#pass(text.charAt(start));
      position = start + (isMark ? mark.length : 1);
    }
    return kept;
  }

  /** After a backtick, a tag is being talked about. */
  #mayMark(): boolean {
    if (this.#block) return true;
    return this.#previous !== "`" && !(this.#onlyAtStart && this.#hasSpoken);
  }

  /** Whether the mark is one here. */
  #follow(mark: string): boolean {
    const block = this.#block;
    if (block) {
      if (mark === block.opener && this.#previous !== "`") block.depth++;
      if (mark === CLOSERS.get(block.opener) && --block.depth === 0) this.#block = undefined;
    } else if (CLOSERS.has(mark)) {
      this.#block = { opener: mark, depth: 1 };
      this.blocks++;
    } else if (mark !== TEMPLATE_CLOSER) {
      return false;
    }
    this.#previous = "";
    return true;
  }

  #pass(text: string): string {
    this.#previous = text.at(-1) ?? this.#previous;
    if (this.#block) return "";
    if (this.#hasSpoken) return text;
    const words = text.trimStart();
    this.#hasSpoken = words !== "";
    return this.blocks > 0 ? words : text;
  }
}

function markAt(text: string): { name: string; length: number } | "unfinished" | undefined {
  const tag = TAG.exec(text);
  if (tag?.[3]) return { name: `<${tag[1]}${tag[2]}>`.toLowerCase(), length: tag[0].length };
  const lowered = text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
  const name = MARKS.find((mark) => lowered.startsWith(mark));
  if (name) return { name, length: name.length };
  const mayGoOn = tag !== null || MARKS.some((mark) => mark.startsWith(lowered));
  return mayGoOn && text.length < LONGEST_MARK ? "unfinished" : undefined;
}
