import { Readable } from "node:stream";
import { SECOND } from "@/lib/core/clock";
import type { HttpReply, HttpRequest } from "@/lib/http/exchange";

/** Well within the 30 seconds for which common proxies let a connection idle. */
export const KEEP_ALIVE_EVERY = 10 * SECOND;

const MAX_UNREAD_BYTES = 1024 * 1024;

const HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-store, no-transform",
  "x-accel-buffering": "no",
};

export function acceptsEvents(request: HttpRequest): boolean {
  return request.header("accept")?.includes("text/event-stream") ?? false;
}

/** A reply of server-sent events. Writing to one whose reader has left does nothing. */
export class EventStream {
  readonly body = new Readable({ read() {} });
  readonly reply: HttpReply = { status: 200, headers: HEADERS, body: this.body };
  #ended = false;

  /** Whether the reader is so far behind that what it can do without should be dropped. */
  get isCongested(): boolean {
    return this.body.readableLength > MAX_UNREAD_BYTES;
  }

  /** `data` is one line. */
  send(data: string, eventId?: string): void {
    this.#write(`${eventId ? `id: ${eventId}\n` : ""}event: message\ndata: ${data}\n\n`);
  }

  keepAlive(): void {
    this.#write(": keep-alive\n\n");
  }

  end(): void {
    this.#write(null);
    this.#ended = true;
  }

  #write(chunk: string | null): void {
    if (!this.#ended && !this.body.destroyed) this.body.push(chunk);
  }
}
