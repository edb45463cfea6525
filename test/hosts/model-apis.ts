/** A tool call, or the text to end with. */
export type Turn = [tool: string, input: object | string] | string;

const newId = () => crypto.randomUUID().replaceAll("-", "");

/** As much of each model API as a coding agent needs: what has been said, and a turn as server-sent events. */
export const modelApis = [
  {
    path: /^\/v1\/messages(\?|$)/,
    conversation: ({ messages }) => messages,
    results: (messages) =>
      messages
        .flatMap(({ content }) => (Array.isArray(content) ? content : []))
        .filter(({ type }) => type === "tool_result")
        .map(({ content }) =>
          Array.isArray(content) ? content.map(({ text }) => text).join("\n") : content,
        ),
    events(turn: Turn) {
      const usage = { input_tokens: 1, output_tokens: 1 };
      const message = {
        id: `msg_${newId()}`,
        type: "message",
        role: "assistant",
        model: "m",
        content: [],
        usage,
      };
      const [block, delta, stop] =
        typeof turn === "string"
          ? [{ type: "text", text: "" }, { type: "text_delta", text: turn }, "end_turn"]
          : [
              { type: "tool_use", id: `toolu_${newId()}`, name: turn[0], input: {} },
              { type: "input_json_delta", partial_json: JSON.stringify(turn[1]) },
              "tool_use",
            ];
      return [
        { type: "message_start", message },
        { type: "content_block_start", index: 0, content_block: block },
        { type: "content_block_delta", index: 0, delta },
        { type: "content_block_stop", index: 0 },
        { type: "message_delta", delta: { stop_reason: stop }, usage },
        { type: "message_stop" },
      ];
    },
  },
  {
    path: /^\/v1\/responses$/,
    conversation: ({ input }) => input,
    results: (items) =>
      items
        .filter(({ type }) => type?.endsWith("call_output"))
        .map(({ output }) => (typeof output === "string" ? output : JSON.stringify(output))),
    events(turn: Turn) {
      const [name, input] = turn;
      const call =
        typeof input === "string"
          ? { type: "custom_tool_call", input }
          : { type: "function_call", arguments: JSON.stringify(input) };
      const item =
        typeof turn === "string"
          ? { type: "message", role: "assistant", content: [{ type: "output_text", text: turn }] }
          : { ...call, name, call_id: newId() };
      const response = { id: newId() };
      return [
        { type: "response.created", response },
        { type: "response.output_item.done", item },
        { type: "response.completed", response },
      ];
    },
  },
  {
    path: /:streamGenerateContent/,
    conversation: ({ contents }) => contents,
    results: (contents) =>
      contents
        .flatMap(({ parts }) => parts)
        .flatMap(({ functionResponse }) => functionResponse?.response ?? [])
        .map(({ output, error }) => output ?? error),
    events(turn: Turn) {
      const part =
        typeof turn === "string" ? { text: turn } : { functionCall: { name: turn[0], args: turn[1] } };
      return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
    },
  },
];
