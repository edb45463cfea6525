import { unescape as percentDecode } from "node:querystring";
import { type Dispatcher, Pool } from "undici";
import { SECOND } from "@/lib/core/clock";
import { faultOf } from "../../connector";
import { toError } from "../../faults";
import { Transport } from "../../http/transport";
import { resourceOf } from "../../oauth/settings";
import { type TokenHost, type Tokens, tokensFor } from "../../oauth/tokens";
import type { McpSettings } from "../settings";

const MAX_REDIRECTS = 3;

/** Below the idle limit of common servers, so that a call is not written to a socket as it closes. */
const IDLE_SOCKET_MS = SECOND;

export interface HttpRequest {
  method: "GET" | "POST" | "DELETE";
  /** Unset: the source's URL. */
  path?: string;
  headers: Record<string, string>;
  body?: string;
  /** How long the server may stay silent. Unset: for ever. */
  silenceMs?: number;
}

export interface HttpResponse {
  status: number;
  /** Lower case, without parameters. */
  mediaType: string;
  headers: Record<string, string | string[] | undefined>;
}

export interface HttpListener {
  /** True just before the request is written. False again if a redirect shows that it was not acted on. */
  onSent?(sent: boolean): void;
  onResponse?(response: HttpResponse): void;
  onData?(chunk: Buffer): void;
  /** Called exactly once, unless the request is aborted first. */
  onEnd(error?: Error): void;
}

/** A keep-alive pool for one origin. It cannot reach another, and never repeats a request that was accepted. */
export class HttpClient {
  readonly url: URL;
  private readonly pool: Pool;
  private readonly headers: Record<string, string> = {};
  readonly tokens: Tokens | undefined;
  private readonly tokenTransport: Transport | undefined;
  private path: string;

  constructor({ url = "", headers = {}, auth }: McpSettings, host: TokenHost) {
    this.tokenTransport = auth && new Transport(host.clock);
    this.tokens = this.tokenTransport && tokensFor(auth, this.tokenTransport, host, resourceOf(url));
    this.url = new URL(url);
    this.path = this.url.pathname + this.url.search;
    this.pool = new Pool(this.url.origin, {
      keepAliveTimeout: IDLE_SOCKET_MS,
      autoSelectFamily: true,
    });
    if (this.url.username || this.url.password) {
      const credentials = percentDecode(`${this.url.username}:${this.url.password}`);
      this.headers.authorization = `Basic ${Buffer.from(credentials).toString("base64")}`;
    }
    for (const [name, value] of Object.entries(headers)) this.headers[name.toLowerCase()] = value.trim();
  }

  /** Returns a function that aborts the request. */
  send(request: HttpRequest, listener: HttpListener): () => void {
    let controller: Dispatcher.DispatchController | undefined;
    let over = false;
    let token: string | undefined;

    const abort = () => {
      over = true;
      controller?.abort(new Error("Aborted"));
    };
    const end = (error?: Error) => {
      controller = undefined;
      if (over) return;
      over = true;
      listener.onEnd(error);
    };
    const dispatch = (path: string, redirects: number) => {
      let movedTo: string | undefined;
      const { method, body, silenceMs = 0 } = request;
      const headers: Record<string, string> = {
        "user-agent": "gatehouse",
        ...this.headers,
        ...request.headers,
      };
      if (token) headers.authorization = `Bearer ${token}`;
      this.pool.dispatch(
        { method, path, headers, body, idempotent: false, headersTimeout: silenceMs, bodyTimeout: silenceMs },
        {
          onRequestStart(started) {
            controller = started;
            if (over) abort();
            else listener.onSent?.(true);
          },
          onResponseStart: (_, status, headers) => {
            if (over || status < 200) return;
            if (status === 401) this.tokens?.discard(token);
            if (status === 307 || status === 308) {
              listener.onSent?.(false);
              if (redirects < MAX_REDIRECTS) movedTo = this.resolve(headers.location, path);
            }
            if (!movedTo) listener.onResponse?.({ status, headers, mediaType: mediaTypeOf(headers) });
          },
          onResponseData(_, chunk) {
            if (!over && !movedTo) listener.onData?.(chunk);
          },
          onResponseEnd: () => {
            if (over || !movedTo) return end();
            if (request.path === undefined) this.path = movedTo;
            controller = undefined;
            dispatch(movedTo, redirects + 1);
          },
          onResponseError: (_, error) => end(error),
        },
      );
    };

    if (!this.tokens) dispatch(request.path ?? this.path, 0);
    this.tokens?.current().then(
      (current) => {
        token = current;
        if (!over) dispatch(request.path ?? this.path, 0);
      },
      (error) => end(toError(faultOf(error))),
    );
    return abort;
  }

  /** The path that a reference leads to, unless it leaves the origin, where credentials must not follow. */
  resolve(reference: unknown, from = this.path): string | undefined {
    const base = this.url.origin + from;
    if (typeof reference !== "string" || !URL.canParse(reference, base)) return undefined;
    const target = new URL(reference, base);
    return target.origin === this.url.origin ? target.pathname + target.search : undefined;
  }

  async close(): Promise<void> {
    await Promise.all([this.pool.destroy(), this.tokenTransport?.close()]);
  }
}

export function isSuccess(status: number): boolean {
  return status >= 200 && status < 300;
}

export function isEventStream({ status, mediaType }: HttpResponse): boolean {
  return isSuccess(status) && mediaType === "text/event-stream";
}

function mediaTypeOf(headers: HttpResponse["headers"]): string {
  const [mediaType = ""] = String(headers["content-type"] ?? "").split(";", 1);
  return mediaType.trim().toLowerCase();
}
