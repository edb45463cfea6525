import { isJsonObject, type JsonObject, objectOr } from "@/lib/json/value";
import type { Emit, Ending, Relay, ReplyGuard, Usage } from "../dialect";
import { guardUnknown, isReasoningField, ReleasedText } from "../guarding";
import { numberIn, objectsIn, textOr } from "../reading";
import { mergeFragment } from "./fragments";
import { contentOf, draftOf, guardChoice, MESSAGE_KEYS, REPLY_KEYS, usageOf } from "./reply";

const TEXTS = ["content", "refusal"] as const;
const HELD = new Set(["tool_calls", "function_call", "audio", "annotations"]);

/** One of the `n` alternatives, while it streams. */
interface Alternative {
  content?: ReleasedText;
  refusal?: ReleasedText;
  /** What waits for the end. */
  choice: JsonObject;
  message: JsonObject;
  sound: Buffer[];
}

const wantsUsage = (request: JsonObject) => objectOr(request.stream_options).include_usage === true;

export class ChatRelay implements Relay {
  readonly #guard: ReplyGuard;
  readonly #emit: Emit;
  readonly #wantsUsage: boolean;
  readonly #alternatives = new Map<number, Alternative>();
  #latest: JsonObject = {};
  #withUsage: JsonObject = {};

  constructor(request: JsonObject, guard: ReplyGuard, emit: Emit) {
    this.#guard = guard;
    this.#emit = emit;
    this.#wantsUsage = wantsUsage(request);
  }

  push(chunk: JsonObject): void {
    guardUnknown(chunk, REPLY_KEYS, this.#guard);
    if (isJsonObject(chunk.usage)) this.#withUsage = { ...chunk };
    if (chunk.usage !== undefined) chunk.usage = null;

    const choices = objectsIn(chunk.choices);
    if (choices.length > 0) this.#latest = chunk;
    chunk.choices = choices.filter((choice) => this.#take(choice));
    if (chunk.choices.length > 0) this.#emit(chunk);
  }

  usage(): Usage | undefined {
    return usageOf(this.#withUsage);
  }

  end(isDone: boolean): Ending | undefined {
    const alternatives = [...this.#alternatives.values()];
    const isComplete = alternatives.length > 0 && alternatives.every(({ choice }) => choice.finish_reason);
    if (!isComplete && !isDone) return undefined;

    const drafts = alternatives.map((alternative) => this.#close(alternative));
    const summary = { ...this.#latest };
    const finish = () => {
      for (const alternative of alternatives) {
        const { choice, message } = alternative;
        // Only a notice can have been added to the text that is out already.
        for (const key of TEXTS) message[key] = textOr(message[key]).slice(alternative[key]?.text.length);
        emitChoice(summary, choice, message, this.#emit);
      }
      if (this.#wantsUsage && this.#withUsage.usage) this.#emit({ ...this.#withUsage, choices: [] });
    };
    return { drafts, summary, finish };
  }

  /** Leaves in the choice only what may go out now, and tells whether there is any. */
  #take(choice: JsonObject): boolean {
    const index = numberIn(choice.index) ?? 0;
    const delta = objectOr(choice.delta);
    let alternative = this.#alternatives.get(index);
    if (!alternative) {
      alternative = { choice: { index }, message: {}, sound: [] };
      this.#alternatives.set(index, alternative);
      delta.role ??= "assistant";
    }

    this.#hold(alternative, delta);
    for (const key of TEXTS) {
      const text = contentOf(delta[key], this.#guard);
      if (text) alternative[key] ??= new ReleasedText(this.#guard);
      if (delta[key]) delta[key] = text ? (alternative[key]?.push(text) ?? "") : "";
    }
    guardUnknown(delta, MESSAGE_KEYS, this.#guard);

    delete choice.message;
    if (choice.logprobs) mergeFragment(alternative.choice, { logprobs: choice.logprobs });
    if (choice.finish_reason) {
      const { logprobs: _, delta: __, ...closing } = choice;
      Object.assign(alternative.choice, closing);
    }
    guardChoice(choice, this.#guard);
    Object.assign(choice, { index, delta, logprobs: null, finish_reason: null });
    return Object.values(delta).some(Boolean);
  }

  #hold({ message, sound }: Alternative, delta: JsonObject): void {
    for (const key in delta) {
      if (key === "content" || !(HELD.has(key) || isReasoningField(key))) continue;
      const piece = delta[key] ?? null;
      if (key === "audio" && isJsonObject(piece)) {
        sound.push(Buffer.from(textOr(piece.data), "base64"));
        delete piece.data;
      }
      mergeFragment(message, { [key]: piece });
      delete delta[key];
    }
  }

  #close(alternative: Alternative) {
    const { choice, message, sound } = alternative;
    for (const key of TEXTS) {
      const rest = alternative[key]?.end();
      const choices = [{ index: choice.index ?? 0, delta: { [key]: rest ?? "" }, finish_reason: null }];
      if (rest) this.#emit({ ...this.#latest, choices });
      message[key] = alternative[key]?.text ?? null;
    }
    choice.finish_reason ??= message.tool_calls ? "tool_calls" : "stop";
    if (isJsonObject(message.audio)) message.audio.data = Buffer.concat(sound).toString("base64");
    return draftOf(choice, message, this.#guard);
  }
}

export function replay(request: JsonObject, reply: JsonObject, emit: Emit): void {
  const { choices, usage, ...rest } = reply;
  const head = { ...rest, object: "chat.completion.chunk" };
  for (const { message, ...choice } of objectsIn(choices)) {
    // The official client counts the log probabilities of a choice's first chunk twice.
    emit({
      ...head,
      choices: [{ index: choice.index ?? 0, delta: { role: "assistant" }, finish_reason: null }],
    });
    emitChoice(head, choice, objectOr(message), emit);
  }
  if (usage && wantsUsage(request)) emit({ ...head, choices: [], usage });
}

function emitChoice(head: JsonObject, choice: JsonObject, message: JsonObject, emit: Emit): void {
  const delta = Object.fromEntries(Object.entries(message).filter(([key, value]) => value && key !== "role"));
  if (delta.tool_calls)
    delta.tool_calls = objectsIn(delta.tool_calls).map((call, index) => ({ ...call, index }));
  if (Object.keys(delta).length > 0) {
    emit({ ...head, choices: [{ index: choice.index ?? 0, delta, finish_reason: null }] });
  }
  emit({ ...head, choices: [{ ...choice, delta: {} }] });
}
