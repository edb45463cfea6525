import { objectOr } from "@/lib/json/value";
import type { Dialect } from "../dialect";
import { appendText, objectsIn } from "../reading";
import { anthropicError, namedFrame } from "../wire";
import { guardWhole, usageOf } from "./reply";
import { readRequest } from "./request";
import { MessagesRelay, replay } from "./stream";

/** Anthropic's Messages. */
export const messages: Dialect = {
  name: "messages",
  api: "anthropic",
  path: "messages",

  read: readRequest,
  constrain(request, { schema }) {
    delete request.output_format;
    request.output_config = { ...objectOr(request.output_config), format: { type: "json_schema", schema } };
  },
  instruct: (request, instruction) => appendText(request, "system", instruction),
  // The API joins two turns of the user into one.
  withNote: (request, content) => ({
    ...request,
    messages: [...objectsIn(request.messages), { role: "user", content }],
  }),

  guardWhole,
  usageOf,
  relay: (_, guard, emit) => new MessagesRelay(guard, emit),
  replay: (_, reply, emit) => replay(reply, emit),

  frame: namedFrame,
  closing: "",
  errorBody: anthropicError,
  errorFrame: (body) => namedFrame({ ...body, type: "error" }),
};
