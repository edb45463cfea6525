import { isJsonObject, type JsonObject } from "@/lib/json/value";
import type { Draft, ReplyGuard, Usage } from "../dialect";
import { guardUnknown, guardValue, isReasoningField } from "../guarding";
import { numberIn, objectsIn, textOr } from "../reading";
import { callOf } from "./request";

export const MESSAGE_KEYS = new Set(["id", "type", "role", "model", "content", "stop_reason", "usage"]);
export const TEXT_BLOCK_KEYS = new Set(["type", "text"]);

export function guardWhole(reply: JsonObject, guard: ReplyGuard): Draft[] | undefined {
  if (!Array.isArray(reply.content)) return undefined;
  guardUnknown(reply, MESSAGE_KEYS, guard);
  // The API refuses an empty text block when it comes back.
  reply.content = objectsIn(reply.content)
    .map((block) => guardBlock(block, guard))
    .filter(({ type, text }) => type !== "text" || text !== "");
  return [draftOf(reply)];
}

export function guardBlock(block: JsonObject, guard: ReplyGuard): JsonObject {
  switch (block.type) {
    case "tool_use":
      return block;
    case "text":
      guardUnknown(block, TEXT_BLOCK_KEYS, guard);
      return { ...block, text: guard.answer(textOr(block.text)) };
    case "thinking": {
      const { thinking, signature } = block;
      if (!thinking) return { type: "thinking", thinking: "", signature: textOr(signature) };
      guard.sawReasoning();
      // The signature covers the text, so the provider needs both back.
      return {
        type: "thinking",
        thinking: "",
        signature: guard.seal({ thinking, signature: textOr(signature) }),
      };
    }
    default: {
      // Some compatible servers have a name of their own for such a block.
      if (isReasoningField(textOr(block.type))) {
        guard.sawReasoning();
        return { type: "thinking", thinking: "", signature: guard.seal(block) };
      }
      const guarded = guardValue(block, guard);
      return block.signature ? { ...guarded, signature: guard.seal(block) } : guarded;
    }
  }
}

/** Of a message whose blocks are guarded. */
export function draftOf(message: JsonObject): Draft {
  const blocks = objectsIn(message.content);
  const uses = new Map(
    blocks.filter(({ type }) => type === "tool_use").map((block) => [callOf(block), block]),
  );
  return {
    answer: blocks.map(({ type, text }) => (type === "text" ? textOr(text) : "")).join(""),
    reword(text) {
      const first = blocks.find(({ type }) => type === "text");
      message.content = blocks.flatMap((block) => {
        if (block.type !== "text") return block;
        return block === first && text ? { ...block, text } : [];
      });
    },
    calls: [...uses.keys()],
    refused: message.stop_reason === "refusal",
    withhold(calls, text) {
      const left = [...uses].filter(([call]) => !calls.includes(call)).map(([, block]) => block);
      const others = objectsIn(message.content).filter(({ type }) => type !== "tool_use");
      message.content = [...others, { type: "text", text }, ...left];
      if (left.length === 0 && message.stop_reason === "tool_use") message.stop_reason = "end_turn";
    },
  };
}

export function usageOf({ usage }: JsonObject): Usage | undefined {
  if (!isJsonObject(usage)) return undefined;
  const cached = numberIn(usage.cache_read_input_tokens);
  const fresh = (numberIn(usage.input_tokens) ?? 0) + (numberIn(usage.cache_creation_input_tokens) ?? 0);
  return { input: fresh + (cached ?? 0), output: numberIn(usage.output_tokens) ?? 0, cached };
}
