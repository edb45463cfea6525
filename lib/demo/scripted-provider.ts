import { randomUUID } from "node:crypto";
import { json } from "node:stream/consumers";
import { z } from "zod";
import type { ProviderFields } from "@/lib/models/providers";
import { SCRIPTED } from "./demo";
import { type Move, nextMove } from "./scripts";
import { serveJson } from "./serve-json";

const chatRequest = z.object({
  messages: z.array(z.object({ role: z.string(), content: z.string().nullish() })),
  stream: z.literal(false).nullish(),
});

/** Answers OpenAI's Chat Completions from a script. It sees what a real provider would, and keeps nothing. */
export async function startScriptedProvider(key: string) {
  const { url, stop } = await serveJson(async (request) => {
    if (request.headers.authorization !== `Bearer ${key}`) return [401, failure("Send the provider's key.")];
    if (request.url === "/v1/models") return [200, { object: "list", data: [{ id: SCRIPTED.model }] }];
    const messages = chatRequest.safeParse(await json(request).catch(() => undefined)).data?.messages;
    if (!messages) return [400, failure("The script takes Chat Completions with plain texts, unstreamed.")];

    const asked = messages.findLastIndex(({ role }) => role === "user");
    const move = nextMove({
      system: messages.find(({ role }) => role === "system")?.content ?? "",
      question: messages[asked]?.content ?? "",
      results: messages
        .slice(asked + 1)
        .flatMap(({ role, content }) => (role === "tool" ? (content ?? "") : [])),
    });
    return [200, completionOf(move)];
  });
  const fields: ProviderFields = { name: SCRIPTED.provider, api: "openai", url: `${url}/v1`, key };
  return { fields, stop };
}

function completionOf(move: Move): object {
  const call = typeof move === "object" && { name: move.tool, arguments: JSON.stringify(move.arguments) };
  const message = call
    ? { content: null, tool_calls: [{ id: `call_${randomUUID()}`, type: "function", function: call }] }
    : { content: move };
  return {
    id: `chatcmpl-${randomUUID()}`,
    object: "chat.completion",
    model: SCRIPTED.model,
    choices: [
      { index: 0, message: { role: "assistant", ...message }, finish_reason: call ? "tool_calls" : "stop" },
    ],
  };
}

const failure = (message: string) => ({ error: { message } });
