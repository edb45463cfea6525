import type { JsonObject } from "@/lib/json/value";
import type { Emit } from "../dialect";
import { objectsIn, textOr } from "../reading";
import { textKeyOf } from "./reply";

/** Where a part of a message stands in the client's response. */
export type PartAddress = { item_id: string; output_index: number; content_index: number };

/** The member of a call that comes in deltas, and the name of their events. */
const STREAMED_CALLS = new Map([
  ["function_call", ["arguments", "response.function_call_arguments"]],
  ["custom_tool_call", ["input", "response.custom_tool_call_input"]],
]);

const eventsOf = ({ type }: JsonObject) => (type === "refusal" ? "response.refusal" : "response.output_text");

/** Writes the client's events. Those that repeat a text are made here from the guarded one, never passed on. */
export class EventWriter {
  /** The client's items so far. */
  readonly output: JsonObject[] = [];
  readonly #emit: Emit;
  #sequence = 0;

  constructor(emit: Emit) {
    this.#emit = emit;
  }

  event(event: JsonObject): void {
    event.sequence_number = this.#sequence++;
    this.#emit(event);
  }

  /** Returns its index. */
  startItem(item: JsonObject): number {
    this.event({ type: "response.output_item.added", output_index: this.output.length, item });
    return this.output.push(item) - 1;
  }

  startPart(address: PartAddress, { type = "output_text" }: JsonObject): void {
    const part: JsonObject = type === "refusal" ? { type, refusal: "" } : { type, text: "", annotations: [] };
    this.event({ type: "response.content_part.added", ...address, part });
  }

  say(address: PartAddress, part: JsonObject, delta: string): void {
    if (delta) this.event({ type: `${eventsOf(part)}.delta`, ...address, delta, logprobs: [] });
  }

  /** The first `streamed` parts have been started, and their text is out. */
  endMessage(item: JsonObject, output_index: number, streamed = 0): void {
    for (const [content_index, part] of objectsIn(item.content).entries()) {
      const address = { item_id: textOr(item.id), output_index, content_index };
      const key = textKeyOf(part);
      const text = textOr(part[key]);
      if (content_index >= streamed) {
        this.startPart(address, part);
        this.say(address, part, text);
      }
      for (const [annotation_index, annotation] of objectsIn(part.annotations).entries()) {
        this.event({
          type: "response.output_text.annotation.added",
          ...address,
          annotation_index,
          annotation,
        });
      }
      this.event({ type: `${eventsOf(part)}.done`, ...address, [key]: text, logprobs: part.logprobs ?? [] });
      this.event({ type: "response.content_part.done", ...address, part });
    }
    this.#endItem(item, output_index);
  }

  wholeItem(item: JsonObject): void {
    if (item.type === "message") {
      this.endMessage(item, this.startItem({ ...item, status: "in_progress", content: [] }));
      return;
    }
    const [key, events] = STREAMED_CALLS.get(textOr(item.type)) ?? [];
    const output_index = this.startItem(key ? { ...item, status: "in_progress", [key]: "" } : item);
    if (key) {
      const [address, text] = [{ item_id: textOr(item.id), output_index }, textOr(item[key])];
      this.event({ type: `${events}.delta`, ...address, delta: text });
      this.event({ type: `${events}.done`, ...address, name: textOr(item.name), [key]: text });
    }
    this.#endItem(item, output_index);
  }

  /** Writes the response's items, which follow those that are out already, and the last event. */
  close(response: JsonObject): void {
    for (const item of objectsIn(response.output)) this.wholeItem(item);
    const status =
      response.status === "incomplete" || response.status === "failed" ? response.status : "completed";
    this.event({ type: `response.${status}`, response: { ...response, output: this.output } });
  }

  #endItem(item: JsonObject, output_index: number): void {
    this.output[output_index] = item;
    this.event({ type: "response.output_item.done", output_index, item });
  }
}
