import { METHOD_NOT_FOUND } from "@modelcontextprotocol/server";
import { toOwnError } from "@/lib/http/failure";
import { callOffer } from "./calls";
import type { Exchange } from "./exchange";
import { listOffers } from "./lists";
import { listResources } from "./resources/list";
import { readResource } from "./resources/read";
import { resumeCall } from "./resume";
import { toRpcError } from "./rpc";
import { cancelTask, getTask, updateTask } from "./tasks";

/** Sees to it that the exchange is finished, now or later, unless it throws. */
type Handler = (exchange: Exchange) => void | Promise<void>;

const HANDLERS = new Map<string, Handler>([
  ["tools/call", resumable((exchange) => callOffer(exchange, "tool"))],
  ["prompts/get", resumable((exchange) => callOffer(exchange, "prompt"))],
  ["resources/read", resumable(readResource)],
  ["tools/list", (exchange) => listOffers(exchange, "tool")],
  ["prompts/list", (exchange) => listOffers(exchange, "prompt")],
  ["resources/list", (exchange) => listResources(exchange, "list")],
  ["resources/templates/list", (exchange) => listResources(exchange, "templates")],
  ["tasks/get", getTask],
  ["tasks/update", updateTask],
  ["tasks/cancel", cancelTask],
]);

/** Whether the method is served here, and not by the SDK. */
export function isServed(method: string): boolean {
  return HANDLERS.has(method);
}

/** Never rejects. */
export async function serve(exchange: Exchange): Promise<void> {
  const { method } = exchange.request;
  const handler = HANDLERS.get(method);
  try {
    if (handler) await handler(exchange);
    else if (method === "ping") exchange.succeed({});
    else exchange.fail({ code: METHOD_NOT_FOUND, message: "Method not found" });
  } catch (error) {
    exchange.fail(toRpcError(toOwnError(exchange.context.log, "An MCP request", error)));
  }
}

function resumable(begin: Handler): Handler {
  return (exchange) =>
    exchange.client.era === "modern" && exchange.request.params.requestState !== undefined
      ? resumeCall(exchange)
      : begin(exchange);
}
