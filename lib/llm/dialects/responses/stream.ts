import { type Json, type JsonObject, objectOr } from "@/lib/json/value";
import type { Emit, Ending, Relay, ReplyGuard, Usage } from "../dialect";
import { guardValue, ReleasedText } from "../guarding";
import { objectsIn, textOr } from "../reading";
import { callOf } from "./calls";
import { draftOf, guardEnvelope, guardItem, isReasoningPart, textKeyOf, usageOf } from "./reply";
import { EventWriter, type PartAddress } from "./writer";

interface OpenPart {
  part: JsonObject;
  address: PartAddress;
  /** Made when its first text comes. */
  text?: ReleasedText;
}

interface OpenMessage {
  id: string;
  index: number;
  parts: OpenPart[];
}

/** Only messages stream. Every other item is taken when it is done, and its fragments are left out. */
export class ResponsesRelay implements Relay {
  readonly #guard: ReplyGuard;
  readonly #writer: EventWriter;
  /** Both by the provider's index. */
  readonly #messages = new Map<Json | undefined, OpenMessage>();
  readonly #taken = new Set<Json | undefined>();
  readonly #calls: JsonObject[] = [];
  #response: JsonObject | undefined;

  constructor(guard: ReplyGuard, emit: Emit) {
    this.#guard = guard;
    this.#writer = new EventWriter(emit);
  }

  push(event: JsonObject): void {
    const message = this.#messages.get(event.output_index);
    switch (event.type) {
      case "response.created":
      case "response.queued":
      case "response.in_progress":
        this.#writer.event({
          ...event,
          response: guardEnvelope(objectOr(event.response), this.#guard),
        });
        break;
      case "response.output_item.added":
        this.#startItem(event.output_index, objectOr(event.item));
        break;
      case "response.content_part.added":
        if (message) this.#startPart(message, objectOr(event.part));
        break;
      case "response.output_text.delta":
      case "response.refusal.delta":
        if (message) this.#say(this.#partOf(message, event), textOr(event.delta));
        break;
      case "response.output_text.done":
      case "response.refusal.done":
        if (message) this.#endText(this.#partOf(message, event));
        break;
      case "response.output_item.done":
        this.#takeItem(event.output_index, objectOr(event.item));
        break;
      case "response.completed":
      case "response.incomplete":
      case "response.failed":
        this.#response = { status: event.type.slice("response.".length), ...objectOr(event.response) };
        break;
      default:
        if (event.output_index === undefined && !event.delta)
          this.#writer.event(guardValue(event, this.#guard));
    }
  }

  usage(): Usage | undefined {
    return this.#response && usageOf(this.#response);
  }

  end(): Ending | undefined {
    const response = this.#response;
    if (!response) return undefined;
    for (const [key, item] of objectsIn(response.output).entries()) this.#takeItem(key, item);

    guardEnvelope(response, this.#guard).output = this.#calls;
    return { drafts: [draftOf(response)], summary: response, finish: () => this.#writer.close(response) };
  }

  #startItem(key: Json | undefined, item: JsonObject): void {
    if (item.type !== "message") return;
    const index = this.#writer.startItem(guardValue({ ...item, content: [] }, this.#guard));
    this.#messages.set(key, { id: textOr(item.id), index, parts: [] });
  }

  #startPart({ id, index, parts }: OpenMessage, part: JsonObject): OpenPart {
    const open = { part, address: { item_id: id, output_index: index, content_index: parts.length } };
    parts.push(open);
    this.#writer.startPart(open.address, isReasoningPart(part) ? {} : part);
    this.#say(open, textOr(part[textKeyOf(part)]));
    return open;
  }

  /** Some servers do not announce their parts. */
  #partOf(message: OpenMessage, { type, content_index = 0 }: JsonObject): OpenPart {
    const part = { type: textOr(type).includes("refusal") ? "refusal" : "output_text" };
    return (
      message.parts[typeof content_index === "number" ? content_index : 0] ?? this.#startPart(message, part)
    );
  }

  #say(open: OpenPart, chunk: string): void {
    if (!chunk || isReasoningPart(open.part)) return;
    open.text ??= new ReleasedText(this.#guard);
    this.#writer.say(open.address, open.part, open.text.push(chunk));
  }

  #endText({ address, part, text }: OpenPart): void {
    if (text) this.#writer.say(address, part, text.end());
  }

  #takeItem(key: Json | undefined, item: JsonObject): void {
    if (this.#taken.has(key)) return;
    this.#taken.add(key);

    const message = this.#messages.get(key);
    for (const [index, open] of message?.parts.entries() ?? []) {
      if (!open.text) this.#say(open, textOr(objectsIn(item.content)[index]?.[textKeyOf(open.part)]));
      this.#endText(open);
    }
    const guarded = guardItem(item, this.#guard, (index) => message?.parts[index]?.text?.text);
    if (!guarded) return;
    if (callOf(guarded)) this.#calls.push(guarded);
    else if (message) this.#writer.endMessage(guarded, message.index, message.parts.length);
    else this.#writer.wholeItem(guarded);
  }
}

export function replay(reply: JsonObject, emit: Emit): void {
  const writer = new EventWriter(emit);
  const response = { ...reply, status: "in_progress", output: [], usage: null };
  writer.event({ type: "response.created", response });
  writer.event({ type: "response.in_progress", response });
  writer.close(reply);
}
