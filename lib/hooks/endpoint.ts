import { ensureClaudeCodeSource } from "@/lib/catalog/coding/source";
import type { Context } from "@/lib/context";
import { GatehouseError } from "@/lib/core/errors";
import { authenticate, type Caller } from "@/lib/gate/authenticate";
import { parseBody, tooLarge } from "@/lib/http/body";
import { bearerToken, openEndpoint } from "@/lib/http/endpoint";
import { type Endpoint, type HttpRequest, jsonReply } from "@/lib/http/exchange";
import { toOwnError } from "@/lib/http/failure";
import { replyWhenReady } from "@/lib/http/keep-alive";
import { isJsonObject, type JsonObject } from "@/lib/json/value";
import { noteHookedSession } from "@/lib/llm/tools/hooked-sessions";
import { checkPrompt } from "./check-prompt";
import { claudeCode } from "./hosts/claude-code";
import { codex } from "./hosts/codex";
import { gemini } from "./hosts/gemini";
import type { Host, HostEvent, Ruling } from "./hosts/host";
import { inspectResult } from "./inspect-result";
import { judgeCall } from "./judge-call";
import { goesToTheGate } from "./own-tools";
import { reasonOf, replyFor } from "./reply";
import { hookHeaders } from "./wire";

/** What is left of the caller's deadline for judging and answering. */
const SECONDS_TO_SPARE = 2;

export const postClaudeCodeHook = hookEndpoint(claudeCode);
export const postCodexHook = hookEndpoint(codex);
export const postGeminiHook = hookEndpoint(gemini);

/** Hosts let a call through on any status but 200, so every failure is answered as a refusal in the host's format. */
function hookEndpoint(host: Host): Endpoint {
  return openEndpoint(async (context, request) => {
    let input: JsonObject | undefined;
    const refuse = (error: unknown) => replyFor(host, input ?? {}, refusalFor(context, error));
    try {
      const identity = await identify(context, request);
      // Read even for a stranger, since the event decides what a refusal has to look like.
      const received = await readEvent(context, request, identity.caller);
      input = received.input;
      if (!identity.caller) throw identity.error;
      if (received.excess) throw received.excess;

      const ruling = rule(context, identity.caller, host, input, request);
      const reply = ruling.then((ruled) => replyFor(host, received.input, ruled)).catch(refuse);
      return await replyWhenReady(context, identity.caller, reply);
    } catch (error) {
      return jsonReply(refuse(error), 200, input ? undefined : { [hookHeaders.unread]: "true" });
    }
  });
}

async function identify(
  context: Context,
  request: HttpRequest,
): Promise<{ caller?: Caller; error?: unknown }> {
  try {
    return { caller: await authenticate(context, bearerToken(request)) };
  } catch (error) {
    return { error };
  }
}

interface Received {
  input: JsonObject;
  /** Set if it is over the limit for its kind of event. */
  excess?: GatehouseError;
}

async function readEvent(context: Context, request: HttpRequest, caller?: Caller): Promise<Received> {
  const { limits } = context;
  const limit = caller && limits.resultBytes > limits.requestBytes ? "resultBytes" : "requestBytes";
  const bytes = await request.body(limits[limit]);
  if (!bytes) throw limit === "resultBytes" ? tooLargeForAnyEvent(context) : tooLarge(context, limit);

  const input = parseBody(context, bytes);
  if (!isJsonObject(input) || typeof input.hook_event_name !== "string") {
    throw new GatehouseError("INVALID_REQUEST", "The body is not a hook's input: it has no hook_event_name.");
  }
  const ownLimit = "tool_response" in input ? "resultBytes" : "requestBytes";
  return { input, excess: bytes.length > limits[ownLimit] ? tooLarge(context, ownLimit) : undefined };
}

/** It was not read, so either limit may be the one that it would have had. */
function tooLargeForAnyEvent({ limits }: Context): GatehouseError {
  return new GatehouseError(
    "REQUEST_TOO_LARGE",
    `The request is over ${limits.resultBytes} bytes for a result (limit resultBytes), ` +
      `and over ${limits.requestBytes} for anything else (limit requestBytes).`,
  );
}

async function rule(
  context: Context,
  caller: Caller,
  host: Host,
  input: JsonObject,
  request: HttpRequest,
): Promise<Ruling> {
  const event = host.read(input, (name) => request.header(name));
  if (!event) return {};
  const ruling = await ruleOn(context, caller, event, request);
  const { session_id: session } = input;
  if (typeof session === "string") await noteHookedSession(context, caller, session);
  return ruling;
}

async function ruleOn(
  context: Context,
  caller: Caller,
  event: HostEvent,
  request: HttpRequest,
): Promise<Ruling> {
  if (event.kind === "prompt") return checkPrompt(caller, event);
  if (goesToTheGate(caller, event.use, request.header(hookHeaders.mcpServer))) return {};
  await ensureClaudeCodeSource(context);
  if (event.kind === "result") return inspectResult(context, caller, event);

  const deadline = Number(request.header(hookHeaders.deadline)) || Number.POSITIVE_INFINITY;
  const waitSeconds = Math.max(0, Math.min(caller.agent.waitSeconds, deadline - SECONDS_TO_SPARE));
  return judgeCall(context, caller, event, { waitSeconds, connection: request });
}

function refusalFor({ log }: Context, error: unknown): Ruling {
  return { refusal: reasonOf(toOwnError(log, "A hook", error)) };
}
