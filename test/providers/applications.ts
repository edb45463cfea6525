import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";

export interface Setup {
  /** `…/api/llm/PROVIDER` of a gate that the test started. */
  base: string;
  token: string;
  stream: boolean;
  system?: string;
  tools?: { name: string; description?: string; parameters: object }[];
  schema?: object;
  headers?: Record<string, string>;
}

/** The same small application on each official client. It keeps its history as their documentation does. */
const speakers = {
  chat({ base, token, stream, system, tools, schema }: Setup, options) {
    const { completions } = new OpenAI({ ...options, baseURL: `${base}/v1`, apiKey: token }).chat;
    const messages = system ? [{ role: "system", content: system }] : [];
    return {
      user: (content) => messages.push({ role: "user", content }),
      results: (results) =>
        messages.push(...results.map(([id, content]) => ({ role: "tool", tool_call_id: id, content }))),
      async turn(fields) {
        const request = {
          model: "large",
          messages,
          tools: tools?.map((tool) => ({ type: "function", function: tool })),
          response_format: schema && { type: "json_schema", json_schema: { name: "reply", schema } },
          ...fields,
        };
        const reply = await (stream
          ? completions.stream(request).finalChatCompletion()
          : completions.create(request));
        const [{ message, finish_reason }] = reply.choices;
        messages.push(message);
        const calls = (message.tool_calls ?? []).map(({ id, function: { name, arguments: args } }) => ({
          id,
          name,
          arguments: JSON.parse(args),
        }));
        return {
          reply,
          text: message.content ?? message.refusal ?? "",
          calls,
          wantsTools: finish_reason === "tool_calls",
        };
      },
    };
  },

  responses({ base, token, stream, system, tools, schema }: Setup, options) {
    const { responses } = new OpenAI({ ...options, baseURL: `${base}/v1`, apiKey: token });
    const input = [];
    return {
      user: (content) => input.push({ role: "user", content }),
      results: (results) =>
        input.push(
          ...results.map(([call_id, output]) => ({ type: "function_call_output", call_id, output })),
        ),
      async turn(fields) {
        const request = {
          model: "large",
          instructions: system,
          input,
          tools: tools?.map((tool) => ({ type: "function", ...tool })),
          text: schema && { format: { type: "json_schema", name: "reply", schema } },
          ...fields,
        };
        const reply = await (stream ? responses.stream(request).finalResponse() : responses.create(request));
        input.push(...reply.output);
        const parts = reply.output.flatMap((item) => (item.type === "message" ? item.content : []));
        const calls = reply.output
          .filter(({ type }) => type === "function_call")
          .map(({ call_id: id, name, arguments: args }) => ({ id, name, arguments: JSON.parse(args) }));
        return {
          reply,
          text: parts.map((part) => part.text ?? part.refusal).join(""),
          calls,
          wantsTools: calls.length > 0,
        };
      },
    };
  },

  messages({ base, token, stream, system, tools, schema }: Setup, options) {
    const client = new Anthropic({ ...options, baseURL: base, apiKey: token, authToken: null });
    const messages = [];
    return {
      user: (content) => messages.push({ role: "user", content }),
      results: (results) =>
        messages.push({
          role: "user",
          content: results.map(([tool_use_id, content]) => ({ type: "tool_result", tool_use_id, content })),
        }),
      async turn(fields) {
        const request = {
          model: "large",
          max_tokens: 100,
          system,
          messages,
          tools: tools?.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })),
          output_config: schema && { format: { type: "json_schema", schema } },
          ...fields,
        };
        const reply = await (stream
          ? client.messages.stream(request).finalMessage()
          : client.messages.create(request));
        messages.push({ role: "assistant", content: reply.content });
        const calls = reply.content
          .filter(({ type }) => type === "tool_use")
          .map(({ id, name, input }) => ({ id, name, arguments: input }));
        const text = reply.content.map((block) => block.text ?? "").join("");
        return { reply, text, calls, wantsTools: reply.stop_reason === "tool_use" };
      },
    };
  },
};

/** Every API, whole and streamed. */
export const MODES = Object.keys(speakers).flatMap((api) => [false, true].map((stream) => ({ api, stream })));

export function startApplication(api: string, setup: Setup) {
  const received: string[] = [];
  let lastBody: string;
  async function fetchAndKeep(...request: Parameters<typeof fetch>) {
    lastBody = request[1].body;
    const response = await fetch(...request);
    received.push(await response.text());
    return new Response(received.at(-1), response);
  }
  const speaker = speakers[api](setup, { maxRetries: 0, fetch: fetchAndKeep, defaultHeaders: setup.headers });

  return {
    /** Every byte of every reply so far. */
    wire: () => received.join("\n"),
    lastRequest: () => JSON.parse(lastBody),
    again: (fields = {}) => speaker.turn(fields),
    say(text: string, fields = {}) {
      speaker.user(text);
      return speaker.turn(fields);
    },
    /** Each result is a call's id and its text. */
    report(...results: [string, string][]) {
      speaker.results(results);
      return speaker.turn({});
    },
  };
}
