import { setTimeout as sleep } from "node:timers/promises";
import type { ZodType } from "zod";
import { isJsonError, parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { errorSchema } from "@/lib/wire/calls";
import { cancelled, type Ran, RequestError } from "./errors";
import { exchange } from "./http";

export interface ConnectionOptions {
  /** Defaults to `GATEHOUSE_URL`, and then to `http://127.0.0.1:3000`. */
  url?: string;
  /** An agent's token or a run token. Defaults to `GATEHOUSE_TOKEN`. */
  token?: string;
  /** How long the gate may be silent before a request fails. 15 by default. */
  timeoutSeconds?: number;
  /** How long to keep trying a gate that is down, where giving up would lose a wait or a result. 10 by default. */
  retrySeconds?: number;
}

interface Request<Answer> {
  method?: "GET" | "POST" | "DELETE";
  body?: object;
  headers?: Record<string, string>;
  answer: ZodType<Answer>;
  signal?: AbortSignal;
  /** The gate may take its time, and shows only now and then that it is there. */
  slow?: boolean;
  /** Sending it twice does no harm, and giving up would. */
  retried?: boolean;
  /** It concerns a call that the gate runs, which may have happened if no answer comes. */
  mayRun?: boolean;
}

const KEEP_ALIVE_SECONDS = 10;
const RETRY_EVERY_MS = 500;
const UNAVAILABLE = "GATE_UNAVAILABLE";
const NEVER_CONNECTED = ["ECONNREFUSED", "ENOTFOUND"];
const DEEPEST_ANSWER = 1000;

export class Connection {
  readonly #options: ConnectionOptions;

  constructor(options: ConnectionOptions) {
    this.#options = options;
  }

  within(run: { token: string } | undefined): Connection {
    // A run that has lost its token must not fall back on the agent's, which no subject restricts.
    return run === undefined ? this : new Connection({ ...this.#options, token: run?.token ?? "" });
  }

  /** `path` is below `/api/v1`. Rejects with a `GateError` unless the answer is what was expected. */
  async send<Answer>(path: string, request: Request<Answer>): Promise<Answer> {
    const body = request.body && serialise(request.body);
    const { method = body ? "POST" : "GET", mayRun, retried, signal } = request;
    // A GET or a DELETE asks about a call that is already under way.
    let ran: Ran = mayRun && method !== "POST" ? "unknown" : false;
    let giveUpAt: number | undefined;
    for (;;) {
      try {
        return await this.#attempt(path, { ...request, method }, body, ran);
      } catch (error) {
        giveUpAt ??= Date.now() + (this.#options.retrySeconds ?? 10) * 1000;
        const isPassing = error instanceof RequestError && error.code === UNAVAILABLE;
        if (!retried || !isPassing || Date.now() >= giveUpAt) throw error;
        ran = error.ran;
        await sleep(RETRY_EVERY_MS, undefined, { signal }).catch(() => {});
      }
    }
  }

  /** `ranBefore` is what is known of the call if this request has no effect. */
  async #attempt<Answer>(
    path: string,
    request: Request<Answer> & { method: string },
    body: string | undefined,
    ranBefore: Ran,
  ): Promise<Answer> {
    const { method, answer, signal, slow, mayRun } = request;
    const { url, token } = this.#address(path);
    const headers = {
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
      ...request.headers,
    };
    const idleSeconds = (this.#options.timeoutSeconds ?? 15) + (slow ? KEEP_ALIVE_SECONDS : 0);
    const ranIfSent: Ran = mayRun ? "unknown" : false;

    if (signal?.aborted) throw cancelled(signal, { ran: ranBefore });
    const { status, text } = await exchange(url, { method, headers, body, idleSeconds, signal }).catch(
      (error) => {
        if (signal?.aborted) throw cancelled(signal, { ran: ranIfSent });
        const ran = NEVER_CONNECTED.includes(error.code) ? ranBefore : ranIfSent;
        throw unavailable(
          `Gatehouse at ${url.origin} gave no answer (${error.code ?? error.message}).`,
          ran,
          error,
        );
      },
    );

    const json = readJson(text);
    const expected = status === 200 ? answer.safeParse(json).data : undefined;
    if (expected !== undefined) return expected;
    const refusal = errorSchema.safeParse(json).data?.error;
    if (!refusal)
      throw unavailable(`The answer from ${url.origin} is not Gatehouse's (HTTP ${status}).`, ranIfSent);
    throw new RequestError(refusal.code, refusal.message, { ran: status < 500 ? ranBefore : ranIfSent });
  }

  /** The environment is read late, so that tools may be defined before it is loaded. */
  #address(path: string): { url: URL; token: string } {
    const { env } = process;
    const { url = env.GATEHOUSE_URL || "http://127.0.0.1:3000", token = env.GATEHOUSE_TOKEN } = this.#options;
    if (!token?.trim()) {
      const message = "There is no token. Pass `token`, or set GATEHOUSE_TOKEN.";
      throw new RequestError("UNAUTHENTICATED", message, { ran: false });
    }
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      const message = "Gatehouse's URL must look like https://gatehouse.example.com.";
      throw new RequestError("INVALID_REQUEST", message, { ran: false });
    }
    return { url: new URL(`/api/v1${path}`, url), token: token.trim() };
  }
}

function unavailable(why: string, ran: Ran, cause?: unknown): RequestError {
  const advice = ran ? "The call may have run: check before repeating it." : "Try again later.";
  return new RequestError(UNAVAILABLE, `${why} ${advice}`, { ran, cause });
}

function serialise(body: object): string {
  try {
    return stringifyJson(body);
  } catch {
    const message = "A value cannot be written as JSON. Does it hold itself?";
    throw new RequestError("INVALID_REQUEST", message, { ran: false });
  }
}

function readJson(text: string): unknown {
  try {
    return parseJson(text, { maxDepth: DEEPEST_ANSWER });
  } catch (error) {
    if (isJsonError(error)) return undefined;
    throw error;
  }
}
