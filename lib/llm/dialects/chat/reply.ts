import { isJsonObject, type Json, type JsonObject, objectOr } from "@/lib/json/value";
import type { Draft, ReplyGuard, Usage } from "../dialect";
import { guardUnknown, isReasoningField, spellsOut } from "../guarding";
import { appendText, numberIn, objectsIn, textOr } from "../reading";
import { callsIn } from "./request";

export const REPLY_KEYS = new Set([
  "id",
  "object",
  "created",
  "model",
  "choices",
  "usage",
  "system_fingerprint",
  "service_tier",
  "obfuscation",
]);
export const CHOICE_KEYS = new Set(["index", "message", "delta", "finish_reason", "logprobs"]);
export const MESSAGE_KEYS = new Set(["role", "content", "refusal", "tool_calls", "function_call", "audio"]);

export function guardWhole(reply: JsonObject, guard: ReplyGuard): Draft[] | undefined {
  if (!Array.isArray(reply.choices)) return undefined;
  guardUnknown(reply, REPLY_KEYS, guard);
  reply.choices = objectsIn(reply.choices);

  return objectsIn(reply.choices).map((choice) => {
    const message = objectOr(choice.message);
    choice.message = message;
    delete choice.delta;
    const content = contentOf(message.content, guard);
    message.content = content === undefined ? null : guard.answer(content);
    if (message.refusal) message.refusal = guard.text(textOr(message.refusal));
    return draftOf(choice, message, guard);
  });
}

/** Some servers send a list of parts, with their reasoning as one of them. */
export function contentOf(content: Json | undefined, guard: ReplyGuard): string | undefined {
  if (!Array.isArray(content)) return typeof content === "string" ? content : undefined;
  const texts = objectsIn(content).filter(({ type }) => type === "text");
  if (texts.length < content.length) guard.sawReasoning();
  return texts.map(({ text }) => textOr(text)).join("");
}

export function guardChoice(choice: JsonObject, guard: ReplyGuard): void {
  // They spell the reply out once more.
  if (choice.token_ids) choice.token_ids = null;
  guardUnknown(choice, CHOICE_KEYS, guard);
}

/** Guards all of a choice but its text, which is guarded already. */
export function draftOf(choice: JsonObject, message: JsonObject, guard: ReplyGuard): Draft {
  const items = callsIn(message);
  const sealed = sealReasoning(message, items.size > 0, guard);
  guardUnknown(message, MESSAGE_KEYS, guard);
  if (sealed) message.reasoning_details = [{ type: "reasoning.encrypted", data: sealed }];
  if (isJsonObject(message.audio)) guardAudio(message.audio, guard);

  guardChoice(choice, guard);
  if (choice.logprobs) {
    const { content = null, refusal = null } = objectOr(choice.logprobs);
    const isSafe = spellsOut(content, message.content) && spellsOut(refusal, message.refusal);
    choice.logprobs = isSafe ? { content, refusal } : null;
  }

  return {
    answer: textOr(message.content),
    reword(answer) {
      if (answer !== message.content) choice.logprobs = null;
      message.content = answer || null;
    },
    calls: [...items.keys()],
    refused: Boolean(message.refusal),
    withhold(calls, notice, asRefusal) {
      const withheld = new Set<Json | undefined>(calls.map((call) => items.get(call)));
      const left = objectsIn(message.tool_calls).filter((item) => !withheld.has(item));
      if (left.length > 0) message.tool_calls = left;
      else delete message.tool_calls;
      if (withheld.has(message.function_call)) delete message.function_call;

      const isOver = calls.length === items.size;
      if (isOver && choice.finish_reason !== "length") choice.finish_reason = "stop";
      appendText(message, asRefusal ? "refusal" : "content", notice);
    },
  };
}

/** Servers that sign their reasoning, and those that reason between tool calls, want it back on the next turn. */
function sealReasoning(message: JsonObject, hasCalls: boolean, guard: ReplyGuard): string | undefined {
  const { reasoning_details: details, thinking_blocks: blocks } = message;
  if (!hasCalls && !details && !blocks) return undefined;

  const isSigned = [...objectsIn(details), ...objectsIn(blocks)].some(
    ({ signature, data }) => signature || data,
  );
  const fields = Object.entries(message).filter(([key, value]) => value && isReasoningField(key));
  return fields.length > 0 && (hasCalls || isSigned) ? guard.seal(Object.fromEntries(fields)) : undefined;
}

/** Sound cannot be cut, so it goes when its transcript had to change. */
function guardAudio(audio: JsonObject, guard: ReplyGuard): void {
  const transcript = guard.text(textOr(audio.transcript));
  if (transcript !== audio.transcript) Object.assign(audio, { transcript, data: "" });
}

export function usageOf({ usage }: JsonObject): Usage | undefined {
  if (!isJsonObject(usage)) return undefined;
  return {
    input: numberIn(usage.prompt_tokens) ?? 0,
    output: numberIn(usage.completion_tokens) ?? 0,
    cached: numberIn(objectOr(usage.prompt_tokens_details).cached_tokens),
  };
}
