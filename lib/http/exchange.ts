import type { Readable } from "node:stream";
import type { Context } from "@/lib/context";
import { stringifyJson } from "@/lib/json/stringify";

/** A request as handlers see it, whether it came through Next or straight from `node:http`. */
export interface HttpRequest {
  readonly method: string;
  /** As it was sent, without the query. */
  readonly path: string;
  /** The route's dynamic segments. */
  readonly params: Record<string, string>;
  readonly query: URLSearchParams;
  /** Aborts when the connection closes before the reply has ended. Made on first use, since it is not free. */
  readonly left: AbortSignal;
  /** `name` is in lower case. */
  header(name: string): string | undefined;
  /** Resolves with undefined as soon as the body proves longer than `maxBytes`. */
  body(maxBytes: number): Promise<Uint8Array | undefined>;
}

export interface HttpReply {
  status: number;
  headers?: Record<string, string>;
  /** A stream's headers are sent at once, and it is destroyed if the caller leaves. */
  body?: string | Readable;
}

/** Never rejects. */
export type Endpoint = (context: Context, request: HttpRequest) => Promise<HttpReply>;

export function jsonReply(value: unknown, status = 200, headers?: Record<string, string>): HttpReply {
  return jsonTextReply(stringifyJson(value), status, headers);
}

export function jsonTextReply(body: string, status = 200, headers?: Record<string, string>): HttpReply {
  return {
    status,
    headers: { "content-type": "application/json", "cache-control": "no-store", ...headers },
    body,
  };
}
