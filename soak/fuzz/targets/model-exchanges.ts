import type { JsonObject } from "@/lib/json/value";
import type { Dialect } from "@/lib/llm/dialects/dialect";

const schema = { type: "object", properties: { a: { type: "string" } } };
const text = { type: "text", text: "Hi" };
const call = { name: "act", arguments: '{"a":"b"}' };
const usage = { input_tokens: 3, output_tokens: 2 };

const chatTurn = {
  role: "assistant",
  content: "Hi",
  reasoning_content: "Hm",
  tool_calls: ["c1", "c2"].map((id) => ({ id, type: "function", function: call })),
};
const responseItems: JsonObject[] = [
  { type: "reasoning", id: "r1", summary: [{ type: "summary_text", text: "Hm" }], encrypted_content: "x" },
  { type: "message", id: "m1", role: "assistant", content: [{ type: "output_text", text: "Hi" }] },
  ...["c1", "c2"].map((id) => ({ type: "function_call", id, call_id: id, ...call })),
];
const messageBlocks: JsonObject[] = [
  { type: "thinking", thinking: "Hm", signature: "x" },
  text,
  ...["c1", "c2"].map((id) => ({ type: "tool_use", id, name: "act", input: { a: "b" } })),
];

/** A request and a reply of each API, with every kind of part that the gate reads. */
export const exchanges: Record<Dialect["name"], { request: JsonObject; reply: JsonObject }> = {
  chat: {
    request: {
      messages: [
        { role: "system", content: "Help" },
        { role: "user", content: [text] },
        chatTurn,
        { role: "tool", tool_call_id: "c1", content: "Done" },
      ],
      tools: [{ type: "function", function: { name: "act", description: "Acts", parameters: schema } }],
      response_format: { type: "json_schema", json_schema: { name: "a", schema } },
      stream_options: { include_usage: false },
      max_tokens: 9,
    },
    reply: {
      id: "a",
      choices: [
        {
          index: 0,
          message: chatTurn,
          logprobs: { content: [{ token: "H" }, { bytes: [105] }] },
          finish_reason: "tool_calls",
        },
      ],
      usage: { prompt_tokens: 3, completion_tokens: 2 },
    },
  },
  responses: {
    request: {
      instructions: "Help",
      input: [
        { role: "user", content: [{ type: "input_text", text: "Hi" }] },
        ...responseItems,
        { type: "function_call_output", call_id: "c1", output: "Done" },
      ],
      tools: [{ type: "function", name: "act", parameters: schema }],
      text: { format: { type: "json_schema", name: "a", schema } },
      previous_response_id: "a",
    },
    reply: { id: "a", object: "response", status: "completed", output: responseItems, usage },
  },
  messages: {
    request: {
      system: [text],
      messages: [
        { role: "user", content: "Hi" },
        { role: "assistant", content: messageBlocks },
        { role: "user", content: [{ type: "tool_result", tool_use_id: "c1", content: [text] }] },
      ],
      tools: [{ name: "act", input_schema: schema }],
      output_config: { format: { type: "json_schema", schema } },
      max_tokens: 9,
    },
    reply: { id: "a", type: "message", content: messageBlocks, stop_reason: "tool_use", usage },
  },
};
