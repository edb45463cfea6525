import type { ProviderApi } from "@/lib/db/generated/enums";
import { tryParseJson } from "@/lib/json/parse";
import { isJsonObject, type Json, type JsonObject, objectOr } from "@/lib/json/value";
import { objectsIn, textOr } from "@/lib/llm/dialects/reading";

/** Anthropic's API needs a limit. */
const MOST_OUTPUT_TOKENS = 4096;

export interface ProposedCall {
  id: string;
  tool: string;
  /** Undefined if they are not a JSON object. */
  arguments: JsonObject | undefined;
}

export interface Observation {
  id: string;
  text: string;
  isError: boolean;
}

/** How the loop speaks one provider's API. */
interface Format {
  /** `tools` are MCP definitions. */
  request(parts: { model: string; system: string; messages: Json[]; tools: JsonObject[] }): JsonObject;
  /** `message` is the reply as it goes back in the history, with whatever the provider needs to see again. */
  read(reply: JsonObject): { message: JsonObject; text: string; calls: ProposedCall[] };
  results(observations: Observation[]): JsonObject[];
}

const objectIf = (value: Json | undefined) => (isJsonObject(value) ? value : undefined);

const openai: Format = {
  request: ({ model, system, messages, tools }) => ({
    model,
    messages: system ? [{ role: "system", content: system }, ...messages] : messages,
    ...(tools.length > 0 && {
      tools: tools.map(({ name = "", description = "", inputSchema = {} }) => ({
        type: "function",
        function: { name, description, parameters: inputSchema },
      })),
    }),
  }),
  read(reply) {
    const { content, refusal, tool_calls } = objectOr(objectsIn(reply.choices)[0]?.message);
    const text = textOr(content) || textOr(refusal);
    const calls = objectsIn(tool_calls);
    return {
      message: { role: "assistant", content: text, ...(calls.length > 0 && { tool_calls: calls }) },
      text,
      calls: calls.map(({ id, function: called }) => ({
        id: textOr(id),
        tool: textOr(objectOr(called).name),
        arguments: objectIf(tryParseJson(textOr(objectOr(called).arguments) || "{}")),
      })),
    };
  },
  results: (observations) =>
    observations.map(({ id, text }) => ({ role: "tool", tool_call_id: id, content: text })),
};

const anthropic: Format = {
  request: ({ model, system, messages, tools }) => ({
    model,
    max_tokens: MOST_OUTPUT_TOKENS,
    messages,
    ...(system && { system }),
    ...(tools.length > 0 && {
      tools: tools.map(({ name = "", description = "", inputSchema = {} }) => ({
        name,
        description,
        input_schema: inputSchema,
      })),
    }),
  }),
  read(reply) {
    const blocks = objectsIn(reply.content);
    const ofType = (type: string) => blocks.filter((block) => block.type === type);
    return {
      message: { role: "assistant", content: blocks },
      text: ofType("text")
        .map(({ text }) => textOr(text))
        .join("\n\n"),
      calls: ofType("tool_use").map(({ id, name, input }) => ({
        id: textOr(id),
        tool: textOr(name),
        arguments: objectIf(input),
      })),
    };
  },
  results: (observations) => [
    {
      role: "user",
      content: observations.map(({ id, text, isError }) => ({
        type: "tool_result",
        tool_use_id: id,
        content: text,
        is_error: isError,
      })),
    },
  ],
};

export const formats: Record<ProviderApi, Format> = { openai, anthropic };
