import { objectOr } from "@/lib/json/value";
import type { Dialect } from "../dialect";
import { appendText, objectsIn } from "../reading";
import { dataFrame, openAiError } from "../wire";
import { guardWhole, usageOf } from "./reply";
import { readRequest } from "./request";
import { ChatRelay, replay } from "./stream";

/** OpenAI's Chat Completions, and the many servers that speak it. */
export const chat: Dialect = {
  name: "chat",
  api: "openai",
  path: "chat/completions",

  read: readRequest,
  constrain(request, { name, schema }) {
    request.response_format = { type: "json_schema", json_schema: { name, schema, strict: true } };
  },
  instruct(request, content) {
    // Many chat templates take only one system message.
    const [first, ...rest] = objectsIn(request.messages);
    if (first?.role === "system" || first?.role === "developer") appendText(first, "content", content);
    else request.messages = [{ role: "system", content }, first ?? {}, ...rest];
  },
  withUsage: (request) => ({
    ...request,
    stream_options: { ...objectOr(request.stream_options), include_usage: true },
  }),
  withNote: (request, content) => ({
    ...request,
    messages: [...objectsIn(request.messages), { role: "user", content }],
  }),

  guardWhole,
  usageOf,
  relay: (request, guard, emit) => new ChatRelay(request, guard, emit),
  replay,

  frame: dataFrame,
  closing: "data: [DONE]\n\n",
  errorBody: openAiError,
  errorFrame: (body) => dataFrame(body.error ? body : { error: body }),
};
