import type { Context } from "@/lib/context";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import type { TokenUsage } from "@/lib/policy/model-rules";
import type { Ending, Relay, Usage } from "../dialects/dialect";
import { cancelled, misbehaved } from "../failure";
import type { Exchange } from "../provider/exchange";
import { headersToPassBack, isEventStream, type Reading, readEvents, readWhole } from "../provider/reading";
import type { Prepared } from "./prepare";
import type { Outlet, TurnRequest } from "./request";

/** A request as the provider gets it, with what is to happen to its events if it streams. */
interface Question {
  body: JsonObject;
  streaming?: { relay: Relay; outlet: Outlet; before: Promise<void> };
}

/** Sends one model call's requests to its provider, and counts what they use. */
export class Asker {
  usage: Usage | undefined;
  firstEventMicros: number | undefined;
  /** Of the provider's latest answer. */
  status: number | undefined;
  /** For raw capture: the provider's latest reply or its events, as JSON text. Set it to keep them. */
  heard: string[] | undefined;
  readonly #context: Context;
  readonly #request: TurnRequest;
  readonly #reading: Reading;
  readonly #headers: Record<string, string>;
  /** A request may have used tokens that the provider never reported. */
  #hasGaps = false;
  #wasSent = false;

  /** `headers` receives those of the provider's that the caller should see. */
  constructor(
    context: Context,
    request: TurnRequest,
    { provider, output }: Prepared,
    headers: Record<string, string>,
  ) {
    this.#context = context;
    this.#request = request;
    this.#headers = headers;
    this.#reading = {
      provider,
      mostBytes: context.limits.resultBytes,
      guardText: (text) => output.text(text),
    };
  }

  /** What budgets are to be charged. Figures that are left out stay as they were reserved. */
  get spent(): TokenUsage | "unsent" {
    if (!this.#wasSent) return "unsent";
    return this.#hasGaps ? {} : { input: 0, output: 0, ...this.usage };
  }

  whole(body: JsonObject): Promise<JsonObject> {
    return this.#ask({ body }).then(({ reply }) => reply as JsonObject);
  }

  /** No event is read until `before` has resolved. A provider that cannot stream gives a whole `reply`. */
  streamed(
    body: JsonObject,
    streaming: Question["streaming"],
  ): Promise<{ reply?: JsonObject; ending?: Ending }> {
    return this.#ask({ body, streaming });
  }

  async #ask({ body, streaming }: Question): Promise<{ reply?: JsonObject; ending?: Ending }> {
    const { dialect, countPath, query, header, connection } = this.#request;
    const { provider } = this.#reading;
    const { left } = connection;
    if (left.aborted) throw cancelled();

    const sent = { path: countPath ?? dialect.path, query, header, body: stringifyJson(body) };
    const started = performance.now();
    const exchange = this.#context.llm.providers.send(provider, sent, this.#context.limits);
    left.addEventListener("abort", exchange.cancel);
    let usage: Usage | undefined;
    this.status = undefined;
    try {
      const head = await exchange.head();
      this.status = head.status;
      headersToPassBack(head, provider, this.#headers);
      if (streaming && isEventStream(head)) {
        const ending = await this.#relay(exchange, streaming, started);
        usage = streaming.relay.usage();
        return { ending };
      }
      const reply = await readWhole(exchange, head, this.#reading);
      if (this.heard) this.heard = [stringifyJson(reply)];
      usage = dialect.usageOf(reply);
      return { reply };
    } finally {
      left.removeEventListener("abort", exchange.cancel);
      exchange.cancel();
      this.#count(exchange, usage);
    }
  }

  async #relay(
    exchange: Exchange,
    streaming: NonNullable<Question["streaming"]>,
    started: number,
  ): Promise<Ending> {
    const { relay, outlet, before } = streaming;
    await before;
    const isDone = await readEvents(exchange, this.#reading, {
      take: (event) => {
        this.firstEventMicros ??= Math.round((performance.now() - started) * 1000);
        this.heard?.push(stringifyJson(event));
        relay.push(event);
      },
      ready: () => outlet.ready(),
    });
    const ending = relay.end(isDone);
    if (!ending) throw misbehaved("ended its stream before the reply was complete");
    return ending;
  }

  #count({ wasSent }: Exchange, usage: Usage | undefined): void {
    this.#wasSent ||= wasSent;
    const usesNone = !wasSent || this.#request.countPath !== undefined || (this.status ?? 200) >= 300;
    this.#hasGaps ||= !usage && !usesNone;
    if (!usage) return;
    const { input = 0, output = 0, cached = 0 } = this.usage ?? {};
    this.usage = {
      input: input + usage.input,
      output: output + usage.output,
      cached: cached + (usage.cached ?? 0) || undefined,
    };
  }
}
