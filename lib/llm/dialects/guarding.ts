import { isJsonObject, type Json, type JsonObject, mapMembers } from "@/lib/json/value";
import { isReasoningName } from "@/lib/masking/excerpt";
import type { ReplyGuard, TextStream } from "./dialect";
import { objectsIn, textOr } from "./reading";

/** Members that hold no prose, and stop working if they are changed. */
const OPAQUE = /^(?:type|id|role|data)$|_id$|signature|encrypted/;
const MORE_REASONING = new Set(["thinking_blocks", "failed_generation"]);

export function isReasoningField(name: string): boolean {
  return MORE_REASONING.has(name) || isReasoningName(name);
}

/** For what a dialect has no rule of its own for: each text in it is guarded, and reasoning is left out. */
export function guardValue<Value extends Json>(value: Value, guard: Pick<ReplyGuard, "text">): Value {
  if (typeof value === "string") return guard.text(value) as Value;
  if (Array.isArray(value)) return value.map((item) => guardValue(item, guard)) as Value;
  if (!isJsonObject(value)) return value;

  const kept = Object.fromEntries(Object.entries(value).filter(([key]) => !isReasoningField(key)));
  return mapMembers(kept, (member, key) =>
    typeof member === "string" && OPAQUE.test(key) ? member : guardValue(member, guard),
  ) as Value;
}

/** The same in place, for the members of an object that are not among the known ones. */
export function guardUnknown(object: JsonObject, known: Set<string>, guard: ReplyGuard): void {
  for (const key in object) {
    if (known.has(key)) continue;
    if (!isReasoningField(key)) object[key] = guardValue(object[key] as Json, guard);
    else {
      if (object[key]) guard.sawReasoning();
      delete object[key];
    }
  }
}

/** Log probabilities spell out what the model wrote, so they pass only if that is what the client gets. */
export function spellsOut(logprobs: Json | undefined, released: Json | undefined): boolean {
  const tokens = objectsIn(logprobs);
  const bytes = tokens.map(({ token, bytes }) =>
    Array.isArray(bytes)
      ? Buffer.from(bytes.filter((byte) => typeof byte === "number"))
      : Buffer.from(textOr(token)),
  );
  return tokens.length === 0 || Buffer.concat(bytes).toString() === released;
}

/** A guarded stream that remembers what it has let out, for the events that repeat it. */
export class ReleasedText {
  text = "";
  #stream: TextStream | undefined;

  constructor(guard: ReplyGuard) {
    this.#stream = guard.stream();
  }

  push(chunk: string): string {
    return this.#note(this.#stream?.push(chunk));
  }

  /** May be called again. */
  end(): string {
    const rest = this.#stream?.end();
    this.#stream = undefined;
    return this.#note(rest);
  }

  #note(released = ""): string {
    this.text += released;
    return released;
  }
}
