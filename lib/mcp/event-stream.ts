import type { HttpRequest } from "@/lib/http/exchange";
import { OpenReply } from "@/lib/http/keep-alive";

const MAX_UNREAD_BYTES = 1024 * 1024;

export function acceptsEvents(request: HttpRequest): boolean {
  return request.header("accept")?.includes("text/event-stream") ?? false;
}

/** A reply of server-sent events. */
export class EventStream extends OpenReply {
  constructor() {
    super("text/event-stream");
  }

  /** Whether the reader is so far behind that what it can do without should be dropped. */
  get isCongested(): boolean {
    return this.body.readableLength > MAX_UNREAD_BYTES;
  }

  /** `data` is one line. */
  send(data: string, eventId?: string): void {
    this.write(`${eventId ? `id: ${eventId}\n` : ""}event: message\ndata: ${data}\n\n`);
  }

  keepAlive(): void {
    this.write(": keep-alive\n\n");
  }
}
