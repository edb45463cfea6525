import { ProtocolErrorCode, SERVER_INFO_META_KEY } from "@modelcontextprotocol/server";
import type { Context } from "@/lib/context";
import { SECOND } from "@/lib/core/clock";
import { type Caller, isStillAuthenticated } from "@/lib/gate/authenticate";
import { KEEP_ALIVE_EVERY } from "@/lib/http/keep-alive";
import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type JsonObject } from "@/lib/json/value";
import type { Client } from "./client";
import type { Outlet } from "./outlet";
import {
  errorResponse,
  notificationText,
  type RpcError,
  type RpcRequest,
  type RpcResponse,
  resultResponse,
} from "./rpc";

/** Clients and proxies limit the wait for a reply's first byte. */
const STREAM_AFTER = 5 * SECOND;

/** What differs between agents must not be kept by a shared cache, and is announced when it changes. */
export const CACHE_HINTS = { ttlMs: 0, cacheScope: "private" };

const ACCESS_ENDED: RpcError = {
  code: ProtocolErrorCode.InternalError,
  message: "UNAUTHENTICATED: The token expired or was revoked during the call, which may have run.",
};

/** What an exchange is waiting for. */
export interface Work {
  cancel(): void;
  /** The client has heard nothing for a while. */
  onSilence?(): void;
}

/** One request, from its arrival until its response. Whatever is sent after that is dropped. */
export class Exchange {
  readonly context: Context;
  readonly caller: Caller;
  readonly client: Client;
  readonly request: RpcRequest;
  readonly outlet: Outlet;
  work: Work | undefined;
  readonly #number: number;
  #silenceEndsAt: number;
  #watchesConnection = false;
  #finished = false;

  constructor(context: Context, caller: Caller, client: Client, request: RpcRequest, outlet: Outlet) {
    this.context = context;
    this.caller = caller;
    this.client = client;
    this.request = request;
    this.outlet = outlet;
    this.#silenceEndsAt = context.clock.now() + STREAM_AFTER;
    this.#number = context.mcp.exchanges.add(this);
  }

  get isFinished(): boolean {
    return this.#finished;
  }

  notify(method: string, params: JsonObject): void {
    if (!this.#finished) this.outlet.notify(notificationText(method, params));
  }

  succeed(result: JsonObject, cacheHints?: typeof CACHE_HINTS): void {
    const complete = this.client.era === "modern" ? this.#stamped(result, cacheHints) : result;
    this.finish(resultResponse(this.request.id, stringifyJson(complete)));
  }

  /** For a list whose items are already written as JSON. */
  succeedWithList(member: string, items: string[], nextCursor: string | undefined): void {
    const modern = this.client.era === "modern" && this.#stamped({}, CACHE_HINTS);
    const rest = stringifyJson({ nextCursor, ...modern }).slice(1, -1);
    this.finish(resultResponse(this.request.id, `{"${member}":[${items.join(",")}]${rest && ","}${rest}}`));
  }

  fail(error: RpcError): void {
    const lacksCapability = error.code === ProtocolErrorCode.MissingRequiredClientCapability;
    const status = lacksCapability && this.client.era === "modern" ? 400 : 200;
    this.finish(errorResponse(this.request.id, error, status));
  }

  finish(response: RpcResponse | undefined): void {
    if (this.#finished) return;
    this.#finished = true;
    this.context.mcp.exchanges.remove(this.#number);
    this.outlet.finish(response);
  }

  cancel(): void {
    if (this.#finished) return;
    this.work?.cancel();
    this.finish(undefined);
  }

  /** A modern client cancels by closing the connection. Watching for that is not free, so quick calls go without. */
  watchConnection(): void {
    if (this.#watchesConnection || this.client.era !== "modern") return;
    this.#watchesConnection = true;
    const { left } = this.outlet;
    if (left.aborted) this.cancel();
    else left.addEventListener("abort", () => this.cancel());
  }

  /** Called several times a second. One timer serves every exchange in this way. */
  tend(now: number): void {
    this.watchConnection();
    if (this.#finished) return;

    if (this.outlet.isStreaming && !isStillAuthenticated(this.context, this.caller)) {
      this.work?.cancel();
      this.fail(ACCESS_ENDED);
    } else if (now >= this.#silenceEndsAt) {
      this.#silenceEndsAt = now + KEEP_ALIVE_EVERY;
      this.outlet.keepAlive();
      this.work?.onSilence?.();
    }
  }

  #stamped(result: JsonObject, cacheHints?: typeof CACHE_HINTS): JsonObject {
    const stamp = { [SERVER_INFO_META_KEY]: this.context.mcp.serverInfo };
    const _meta = isJsonObject(result._meta) ? { ...result._meta, ...stamp } : stamp;
    return { resultType: "complete", ...cacheHints, ...result, _meta };
  }
}
