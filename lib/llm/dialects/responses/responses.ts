import { objectOr } from "@/lib/json/value";
import type { Dialect } from "../dialect";
import { appendText } from "../reading";
import { namedFrame, openAiError } from "../wire";
import { guardWhole, usageOf } from "./reply";
import { itemsOf, readRequest, threads } from "./request";
import { ResponsesRelay, replay } from "./stream";

/** OpenAI's Responses. */
export const responses: Dialect = {
  name: "responses",
  api: "openai",
  path: "responses",

  read: readRequest,
  constrain(request, { name, schema }) {
    request.text = { ...objectOr(request.text), format: { type: "json_schema", name, schema, strict: true } };
  },
  instruct: (request, instruction) => appendText(request, "instructions", instruction),
  withNote: (request, content) => ({ ...request, input: [...itemsOf(request), { role: "user", content }] }),
  threads,

  guardWhole,
  usageOf,
  relay: (_, guard, emit) => new ResponsesRelay(guard, emit),
  replay: (_, reply, emit) => replay(reply, emit),

  frame: namedFrame,
  closing: "",
  errorBody: openAiError,
  // The event has its members at the top, but the official client throws only if it finds them under `error`.
  errorFrame: (body) => namedFrame({ ...objectOr(body.error), error: body, ...body, type: "error" }),
};
