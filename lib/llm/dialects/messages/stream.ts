import { tryParseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { type Json, type JsonObject, objectOr } from "@/lib/json/value";
import type { Emit, Ending, Relay, ReplyGuard, TextStream, Usage } from "../dialect";
import { guardUnknown, guardValue } from "../guarding";
import { objectsIn, textOr } from "../reading";
import { draftOf, guardBlock, MESSAGE_KEYS, TEXT_BLOCK_KEYS, usageOf } from "./reply";

/** A block between its start and its stop. Only text goes out before that. */
interface OpenBlock {
  block: JsonObject;
  text?: TextStream;
  /** Its place in the client's message, once it has one. */
  index?: number;
  json?: string;
}

/** Numbers the blocks that the client gets, which are not those that the provider sent. */
class BlockWriter {
  readonly #emit: Emit;
  #count = 0;

  constructor(emit: Emit) {
    this.#emit = emit;
  }

  start(block: JsonObject): number {
    this.#emit({ type: "content_block_start", index: this.#count, content_block: block });
    return this.#count++;
  }

  delta(index: number, delta: JsonObject): void {
    this.#emit({ type: "content_block_delta", index, delta });
  }

  stop(index: number): void {
    this.#emit({ type: "content_block_stop", index });
  }

  whole(block: JsonObject): void {
    const [empty, delta] = inTwoSteps(block);
    const index = this.start({ ...block, ...empty });
    if (delta) this.delta(index, delta);
    this.stop(index);
  }
}

/** Clients expect these members to start empty and to come as a delta. */
function inTwoSteps({ type, text = "", signature = "", input }: JsonObject): [JsonObject?, JsonObject?] {
  if (type === "text") return [{ text: "" }, { type: "text_delta", text }];
  if (type === "thinking") return [{ signature: "" }, { type: "signature_delta", signature }];
  return input ? [{ input: {} }, { type: "input_json_delta", partial_json: stringifyJson(input) }] : [];
}

export class MessagesRelay implements Relay {
  readonly #guard: ReplyGuard;
  readonly #emit: Emit;
  readonly #writer: BlockWriter;
  readonly #open = new Map<Json | undefined, OpenBlock>();
  readonly #uses: JsonObject[] = [];
  #usage: JsonObject | undefined;
  #closing: JsonObject | undefined;

  constructor(guard: ReplyGuard, emit: Emit) {
    this.#guard = guard;
    this.#emit = emit;
    this.#writer = new BlockWriter(emit);
  }

  push(event: JsonObject): void {
    const open = this.#open.get(event.index);
    switch (event.type) {
      case "message_start":
        this.#startMessage(event);
        break;
      case "content_block_start":
        this.#startBlock(event.index, objectOr(event.content_block));
        break;
      case "content_block_delta":
        if (open) this.#extend(open, objectOr(event.delta));
        break;
      case "content_block_stop":
        this.#open.delete(event.index);
        if (open) this.#stopBlock(open);
        break;
      case "message_delta": {
        const counts = Object.entries(objectOr(event.usage)).filter(([, count]) => count !== null);
        this.#usage = { ...this.#usage, ...Object.fromEntries(counts) };
        this.#closing = guardValue(event, this.#guard);
        break;
      }
      case "message_stop":
        break;
      default:
        if (!event.delta) this.#emit(guardValue(event, this.#guard));
    }
  }

  usage(): Usage | undefined {
    return this.#usage && usageOf({ usage: this.#usage });
  }

  end(): Ending | undefined {
    const closing = this.#closing;
    if (!closing) return undefined;
    for (const open of this.#open.values()) this.#stopBlock(open);

    const message: JsonObject = { ...objectOr(closing.delta), content: this.#uses };
    const finish = () => {
      const { content, ...delta } = message;
      for (const block of objectsIn(content)) this.#writer.whole(block);
      this.#emit({ ...closing, delta });
      this.#emit({ type: "message_stop" });
    };
    return { drafts: [draftOf(message)], summary: closing, finish };
  }

  #startMessage(event: JsonObject): void {
    const message = objectOr(event.message);
    guardUnknown(message, MESSAGE_KEYS, this.#guard);
    this.#usage = objectOr(message.usage);
    this.#emit({ ...event, message: { ...message, content: [] } });
    for (const block of objectsIn(message.content)) this.#stopBlock({ block });
  }

  #startBlock(key: Json | undefined, block: JsonObject): void {
    const open: OpenBlock = { block };
    this.#open.set(key, open);
    if (block.type !== "text") return;
    guardUnknown(block, TEXT_BLOCK_KEYS, this.#guard);
    open.text = this.#guard.stream();
    if (block.text) this.#say(open, open.text.push(textOr(block.text)));
  }

  #extend(open: OpenBlock, delta: JsonObject): void {
    const { block, text } = open;
    if (text && delta.type === "text_delta") this.#say(open, text.push(textOr(delta.text)));
    else if (text && delta.citation) this.#send(open, guardValue(delta, this.#guard));
    else if (delta.type === "input_json_delta") open.json = (open.json ?? "") + textOr(delta.partial_json);
    else {
      for (const [key, piece] of Object.entries(delta)) {
        if (key !== "type" && typeof piece === "string") block[key] = textOr(block[key]) + piece;
      }
    }
  }

  #say(open: OpenBlock, text: string): void {
    if (text) this.#send(open, { type: "text_delta", text });
  }

  /** A text block starts with its first words, so that none stays empty. */
  #send(open: OpenBlock, delta: JsonObject): void {
    open.index ??= this.#writer.start({ ...open.block, text: "" });
    this.#writer.delta(open.index, delta);
  }

  #stopBlock(open: OpenBlock): void {
    const { block, text, json } = open;
    if (text) {
      this.#say(open, text.end());
      if (open.index !== undefined) this.#writer.stop(open.index);
      return;
    }
    if (json) block.input = tryParseJson(json) ?? null;
    if (block.type === "tool_use") this.#uses.push(block);
    else this.#writer.whole(guardBlock(block, this.#guard));
  }
}

export function replay(reply: JsonObject, emit: Emit): void {
  const { content, stop_reason = null, stop_sequence = null, stop_details = null, usage = {} } = reply;
  emit({ type: "message_start", message: { ...reply, content: [], stop_reason: null, stop_sequence: null } });
  const writer = new BlockWriter(emit);
  for (const block of objectsIn(content)) writer.whole(block);
  emit({ type: "message_delta", delta: { stop_reason, stop_sequence, stop_details }, usage });
  emit({ type: "message_stop" });
}
