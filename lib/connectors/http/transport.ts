import type { LookupFunction } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import { promisify } from "node:util";
import { brotliDecompress, unzip } from "node:zlib";
import { Agent, type Dispatcher } from "undici";
import { type Clock, SECOND } from "@/lib/core/clock";
import type { SourceFault } from "../connector";
import { misbehaved, networkFault, systemCodeOf, timedOut, toError, tooLarge } from "../faults";

const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** Unless the server names its own. Below that of common servers, so that no call is written to a closing socket. */
const IDLE_SOCKET_MS = SECOND;
/** For what Gatehouse asks on its own account: a document, a token or a sign of life. */
const FETCH_SECONDS = 15;

const DECOMPRESSORS = new Map([
  ["gzip", promisify(unzip)],
  ["x-gzip", promisify(unzip)],
  ["deflate", promisify(unzip)],
  ["br", promisify(brotliDecompress)],
]);

export interface HttpRequest {
  origin: string;
  method: string;
  /** With the query. It is sent as it stands, and never resolved as a URL. */
  path: string;
  /** With names in lower case. */
  headers: Record<string, string>;
  body?: string | Buffer;
}

export interface HttpResponse {
  kind: "response";
  status: number;
  headers: Record<string, string | string[] | undefined>;
  body: Buffer;
}

export type Outcome = HttpResponse | { kind: "not_sent" | "lost"; fault: SourceFault };

export interface SendOptions {
  maxBytes: number;
  signal: AbortSignal;
  /** Set only for a request that may be repeated. It gives the address to ask next, within the same origin. */
  follow?(target: URL): URL;
}

export function basicCredentials(username: string, password = ""): string {
  return Buffer.from(`${username}:${password}`).toString("base64");
}

export function requestTo(url: string, fixedHeaders: Record<string, string> = {}): HttpRequest {
  const { origin, pathname, search, username, password } = new URL(url);
  const headers: Record<string, string> = { "user-agent": "gatehouse" };
  if (username || password) {
    headers.authorization = `Basic ${basicCredentials(percentDecode(username), percentDecode(password))}`;
  }
  for (const [name, value] of Object.entries(fixedHeaders)) headers[name.toLowerCase()] = value.trim();
  return { origin, method: "GET", path: pathname + search, headers };
}

/** Keep-alive connections. A request goes to the origin that it names and no other. */
export class Transport {
  readonly #clock: Clock;
  readonly #agent: Agent;

  constructor(clock: Clock, lookup?: LookupFunction) {
    this.#agent = new Agent({
      keepAliveTimeout: IDLE_SOCKET_MS,
      autoSelectFamily: true,
      connect: lookup && { lookup },
    });
    this.#clock = clock;
  }

  async send(first: HttpRequest, options: SendOptions): Promise<Outcome> {
    let request = first;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const outcome = await this.#exchange(request, options);
      if (outcome.kind !== "response") return redirects > 0 ? { ...outcome, kind: "lost" } : outcome;

      const target = redirectOf(outcome, request);
      const next = target && options.follow?.(target);
      if (!next) return decompress(outcome, options.maxBytes);
      request = { ...request, path: next.pathname + next.search };
    }
    return { kind: "lost", fault: misbehaved(`The source redirected more than ${MAX_REDIRECTS} times.`) };
  }

  /** For a request that is no agent's call. Rejects with a `SourceError`, within a bounded time. */
  async fetch(request: HttpRequest, options: Omit<SendOptions, "signal">): Promise<HttpResponse> {
    const giveUp = new AbortController();
    const cancelTimer = this.#clock.after(FETCH_SECONDS * SECOND, () => giveUp.abort());
    const outcome = await this.send(request, { ...options, signal: giveUp.signal }).finally(cancelTimer);
    if (outcome.kind === "response") return outcome;
    throw toError(
      giveUp.signal.aborted ? timedOut(`No answer came within ${FETCH_SECONDS} s.`) : outcome.fault,
    );
  }

  close(): Promise<void> {
    return this.#agent.destroy();
  }

  #exchange(request: HttpRequest, { maxBytes, signal }: SendOptions): Promise<Outcome> {
    return new Promise((resolve) => {
      const chunks: Buffer[] = [];
      let size = 0;
      let head: Pick<HttpResponse, "status" | "headers"> = { status: 0, headers: {} };
      /** Set just before the first byte is written. */
      let started: Dispatcher.DispatchController | undefined;

      const end = (outcome: Outcome) => {
        signal.removeEventListener("abort", onAbort);
        resolve(outcome);
      };
      const fail = (fault: SourceFault) => end({ kind: started ? "lost" : "not_sent", fault });
      const abandon = (fault: SourceFault) => {
        fail(fault);
        started?.abort(new Error("Abandoned"));
      };
      const onAbort = () => abandon(timedOut("The request was given up."));
      if (signal.aborted) return onAbort();
      signal.addEventListener("abort", onAbort);

      this.#agent.dispatch(
        { idempotent: false, headersTimeout: 0, bodyTimeout: 0, ...request },
        {
          onRequestStart(controller) {
            started = controller;
            if (signal.aborted) onAbort();
          },
          onResponseStart(_, status, headers) {
            head = { status, headers };
          },
          onResponseData(_, chunk) {
            size += chunk.length;
            if (size > maxBytes) abandon(tooLarge(maxBytes));
            else chunks.push(chunk);
          },
          onResponseEnd: () => end({ kind: "response", ...head, body: Buffer.concat(chunks) }),
          onResponseError: (_, error) =>
            fail(
              error.name === "HTTPParserError"
                ? misbehaved("The source's answer is not valid HTTP.")
                : networkFault(error),
            ),
        },
      );
    });
  }
}

function redirectOf(
  { status, headers: { location } }: HttpResponse,
  { origin, path }: HttpRequest,
): URL | undefined {
  if (!REDIRECTS.has(status) || typeof location !== "string" || !URL.canParse(location, origin + path)) {
    return undefined;
  }
  const target = new URL(location, origin + path);
  return target.origin === origin && /^https?:$/.test(target.protocol) ? target : undefined;
}

async function decompress(response: HttpResponse, maxBytes: number): Promise<Outcome> {
  const encoding = String(response.headers["content-encoding"] ?? "identity").toLowerCase();
  if (encoding === "identity" || response.body.length === 0) return response;

  const decompressor = DECOMPRESSORS.get(encoding);
  if (!decompressor)
    return { kind: "lost", fault: misbehaved("The source's answer is compressed in an unknown way.") };
  try {
    return { ...response, body: await decompressor(response.body, { maxOutputLength: maxBytes }) };
  } catch (error) {
    const isTooLarge = systemCodeOf(error) === "ERR_BUFFER_TOO_LARGE";
    return {
      kind: "lost",
      fault: isTooLarge ? tooLarge(maxBytes) : misbehaved("The source's answer could not be decompressed."),
    };
  }
}
