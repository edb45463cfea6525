import type { ChatCompletion, ChatCompletionChunk } from "openai/resources/chat/completions";
import { pieces, type Said, spell, USAGE } from "./said";

const head = { id: "chatcmpl-1", created: 1, model: "large" };
const usage = {
  prompt_tokens: USAGE.input,
  completion_tokens: USAGE.output,
  total_tokens: USAGE.input + USAGE.output,
  prompt_tokens_details: { cached_tokens: USAGE.cached },
};

const finishOf = ({ calls }: Said) => (calls ? "tool_calls" : "stop");
const logprobsOf = (tokens: string[]) => ({
  content: tokens.map((token) => ({ token, bytes: null, logprob: -1, top_logprobs: [] })),
  refusal: null,
});

/** `reasoning_content` is no part of OpenAI's API, but most compatible servers send it. */
export function whole(said: Said, request): ChatCompletion {
  const { text = null, reasoning, calls } = said;
  const tool_calls = calls?.map(({ id, name, arguments: args }) => ({
    id,
    type: "function",
    function: { name, arguments: spell(args) },
  }));
  const choices = Array.from({ length: request.n ?? 1 }, (_, index) => ({
    index,
    message: { role: "assistant", content: text, refusal: null, reasoning_content: reasoning, tool_calls },
    logprobs: request.logprobs ? logprobsOf(pieces(text ?? "", said)) : null,
    finish_reason: finishOf(said),
  }));
  return { ...head, object: "chat.completion", choices, usage };
}

export function* events(said: Said, request): Generator<ChatCompletionChunk> {
  const chunk = { ...head, object: "chat.completion.chunk" };
  function* each(delta, more = {}) {
    for (let index = 0; index < (request.n ?? 1); index++) {
      yield { ...chunk, choices: [{ index, delta, finish_reason: null, ...more }] };
    }
  }

  yield* each({ role: "assistant", content: "" });
  for (const reasoning_content of pieces(said.reasoning ?? "", said)) yield* each({ reasoning_content });
  for (const content of pieces(said.text ?? "", said)) {
    yield* each({ content }, request.logprobs && { logprobs: logprobsOf([content]) });
  }
  for (const [index, { id, name, arguments: args }] of (said.calls ?? []).entries()) {
    yield* each({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] });
    for (const piece of pieces(spell(args), said))
      yield* each({ tool_calls: [{ index, function: { arguments: piece } }] });
  }
  yield* each({}, { finish_reason: finishOf(said) });
  if (request.stream_options?.include_usage) yield { ...chunk, choices: [], usage };
}

export function faultIn({ messages }): string | undefined {
  const answered = messages.map((message) => message.tool_call_id);
  const calls = messages.flatMap((message) => message.tool_calls ?? []);
  return calls.every(({ id }) => answered.includes(id)) ? undefined : "A tool call has no tool message.";
}
