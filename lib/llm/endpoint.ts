import type { Context } from "@/lib/context";
import { GatehouseError } from "@/lib/core/errors";
import type { Caller } from "@/lib/gate/authenticate";
import { parseBody, tooLarge } from "@/lib/http/body";
import { agentEndpoint, bearerToken } from "@/lib/http/endpoint";
import { type Endpoint, type HttpReply, type HttpRequest, jsonReply } from "@/lib/http/exchange";
import { isJsonObject } from "@/lib/json/value";
import { chat } from "./dialects/chat/chat";
import type { Dialect } from "./dialects/dialect";
import { messages } from "./dialects/messages/messages";
import { declineThread } from "./dialects/messages/thread";
import { responses } from "./dialects/responses/responses";
import { toFailure } from "./failure";
import { getModel, listModels } from "./list-models";
import { failureReply, serveTurn } from "./serve-turn";

/** Anthropic's client adds the version to its base URL and OpenAI's does not, so either may be given either. */
export const LLM_ROUTE = /^\/api\/llm\/(?<provider>[^/]+)(?:\/v1){0,2}\/(?<path>.*)$/;

const POSTS = new Map<string, Dialect>([
  [chat.path, chat],
  [responses.path, responses],
  [`${responses.path}/input_tokens`, responses],
  [messages.path, messages],
  [`${messages.path}/count_tokens`, messages],
]);
const MODELS = /^models(?:\/(?<id>.+))?$/;

/** Takes the parameters of `LLM_ROUTE`. */
export const llmEndpoint: Endpoint = agentEndpoint(route, {
  tokenOf: (request) =>
    (request.header("authorization") ? undefined : request.header("x-api-key")) ?? bearerToken(request),
  refuse(context, error, request) {
    const dialect =
      POSTS.get(request.params.path ?? "") ?? (request.header("anthropic-version") ? messages : chat);
    return failureReply(dialect, toFailure(context, error));
  },
});

async function route(context: Context, request: HttpRequest, caller: Caller): Promise<HttpReply> {
  const { path = "" } = request.params;
  const dialect = POSTS.get(path);
  if (dialect && request.method === "POST") return post(context, request, caller, dialect);

  const models = MODELS.exec(path);
  const id = models?.groups?.id;
  if (models && request.method === "GET") {
    return jsonReply(
      await (id ? getModel(context, caller, request, id) : listModels(context, caller, request)),
    );
  }
  if (dialect || models) {
    throw new GatehouseError("METHOD_NOT_ALLOWED", `This route takes ${dialect ? "POST" : "GET"}.`);
  }
  const served = [...POSTS.keys()].join(", ");
  throw new GatehouseError("NOT_FOUND", `The proxy serves only ${served} and models.`);
}

async function post(
  context: Context,
  request: HttpRequest,
  caller: Caller,
  dialect: Dialect,
): Promise<HttpReply> {
  const bytes = await request.body(context.limits.modelRequestBytes);
  if (!bytes) throw tooLarge(context, "modelRequestBytes");
  const body = parseBody(context, bytes);
  if (!isJsonObject(body)) throw new GatehouseError("INVALID_REQUEST", "The body must be a JSON object.");

  // Clients try this as a matter of course, so its refusal leaves no trace.
  if (dialect === messages) declineThread(body);

  const { provider = "", path } = request.params;
  return serveTurn(context, caller, {
    dialect,
    provider,
    body,
    bytes: bytes.length,
    countPath: path === dialect.path ? undefined : path,
    query: dialect === messages && request.query.get("beta") === "true" ? "beta=true" : undefined,
    header: (name) => request.header(name),
    connection: request,
  });
}
