import { type HttpReply, type HttpRequest, jsonTextReply } from "@/lib/http/exchange";
import { PaddedJson } from "@/lib/http/keep-alive";
import { acceptsEvents, EventStream } from "./event-stream";
import type { RpcResponse } from "./rpc";

/** Where the messages about a request go. */
export interface Outlet {
  /** Whether anything but the response can reach the client. */
  readonly canStream: boolean;
  readonly isStreaming: boolean;
  /** Aborts when the client's connection closes. */
  readonly left: AbortSignal;
  /** Dropped if the client is not reading. */
  notify(text: string): void;
  ask(text: string): void;
  keepAlive(): void;
  /** Called once for each request. A cancelled one has no response. */
  finish(response: RpcResponse | undefined): void;
}

export const ACCEPTED: HttpReply = { status: 202 };

/** The reply to one POST. It is plain JSON unless something has to be said before the last response. */
export class HttpOutlet implements Outlet {
  readonly #request: HttpRequest;
  readonly #begin: (reply: HttpReply) => void;
  readonly #isBatch: boolean;
  readonly #ready: RpcResponse[] = [];
  #awaited: number;
  #stream: EventStream | undefined;
  /** For a client that takes no events. */
  #padded: PaddedJson | undefined;

  constructor(request: HttpRequest, begin: (reply: HttpReply) => void, batchSize?: number) {
    this.#request = request;
    this.#begin = begin;
    this.#isBatch = batchSize !== undefined;
    this.#awaited = batchSize ?? 1;
  }

  get canStream(): boolean {
    return acceptsEvents(this.#request);
  }

  get isStreaming(): boolean {
    return this.#stream !== undefined || this.#padded !== undefined;
  }

  get left(): AbortSignal {
    return this.#request.left;
  }

  notify(text: string): void {
    if (!this.#stream?.isCongested) this.#openStream()?.send(text);
  }

  ask(text: string): void {
    this.#openStream()?.send(text);
  }

  keepAlive(): void {
    (this.#openStream() ?? this.#openPadded()).keepAlive();
  }

  finish(response: RpcResponse | undefined): void {
    if (!response) this.#openStream();
    else if (this.#stream) this.#stream.send(response.text);
    else this.#ready.push(response);

    if (--this.#awaited > 0) return;
    if (this.#stream) this.#stream.end();
    else if (this.#padded) this.#padded.endWith(this.#wholeText());
    else this.#begin(this.#wholeReply());
  }

  #wholeReply(): HttpReply {
    const [first] = this.#ready;
    if (!first) return ACCEPTED;
    return jsonTextReply(this.#wholeText(), this.#isBatch ? 200 : first.status);
  }

  #wholeText(): string {
    const texts = this.#ready.map(({ text }) => text).join(",");
    return this.#isBatch ? `[${texts}]` : texts;
  }

  #openPadded(): PaddedJson {
    if (!this.#padded) {
      this.#padded = new PaddedJson();
      this.#begin(this.#padded.reply);
    }
    return this.#padded;
  }

  #openStream(): EventStream | undefined {
    if (!this.#stream && this.canStream) {
      this.#stream = new EventStream();
      for (const { text } of this.#ready) this.#stream.send(text);
      this.#begin(this.#stream.reply);
    }
    return this.#stream;
  }
}
