import type { Message, RawMessageStreamEvent } from "@anthropic-ai/sdk/resources/messages";
import { pieces, type Said, signatureOf, spell, USAGE } from "./said";

export function whole({ reasoning, text, calls }: Said): Message {
  const content = [
    reasoning && { type: "thinking", thinking: reasoning, signature: signatureOf(reasoning) },
    text && { type: "text", text, citations: null },
    ...(calls ?? []).map(({ id, name, arguments: input }) => ({ type: "tool_use", id, name, input })),
  ].filter(Boolean);
  return {
    id: "msg_1",
    type: "message",
    role: "assistant",
    model: "large",
    content,
    stop_reason: calls ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: {
      input_tokens: USAGE.input - USAGE.cached,
      cache_read_input_tokens: USAGE.cached,
      output_tokens: USAGE.output,
    },
  };
}

export function* events(said: Said): Generator<RawMessageStreamEvent> {
  const { content, stop_reason, usage, ...head } = whole(said);
  yield {
    type: "message_start",
    message: { ...head, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
  };
  yield { type: "ping" };

  for (const [index, block] of content.entries()) {
    const [empty, type, key, text] = {
      thinking: [{ thinking: "", signature: "" }, "thinking_delta", "thinking", block.thinking],
      text: [{ text: "" }, "text_delta", "text", block.text],
      tool_use: [{ input: {} }, "input_json_delta", "partial_json", spell(block.input)],
    }[block.type];
    yield { type: "content_block_start", index, content_block: { ...block, ...empty } };
    for (const piece of pieces(text, said))
      yield { type: "content_block_delta", index, delta: { type, [key]: piece } };
    const { signature } = block;
    if (signature)
      yield { type: "content_block_delta", index, delta: { type: "signature_delta", signature } };
    yield { type: "content_block_stop", index };
  }
  yield {
    type: "message_delta",
    delta: { stop_reason, stop_sequence: null },
    usage: { output_tokens: USAGE.output },
  };
  yield { type: "message_stop" };
}

export function faultIn({ messages }): string | undefined {
  const blocks = messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));
  const answered = blocks.map((block) => block.tool_use_id);
  for (const { type, id, text, thinking, signature } of blocks) {
    if (type === "thinking" && signature !== signatureOf(thinking))
      return "Invalid signature in thinking block.";
    if (type === "text" && text === "") return "Text content blocks must be non-empty.";
    if (type === "tool_use" && !answered.includes(id)) return "A tool_use block has no tool_result.";
  }
}
