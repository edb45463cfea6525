import { finishesWithin, SECOND } from "@/lib/core/clock";
import { misbehaved, networkFault, tooLarge, unavailable } from "../../faults";
import { EventReader } from "./events";
import { type HttpRequest, type HttpResponse, isEventStream, isSuccess } from "./http-client";
import { HttpTransport } from "./http-transport";
import type { Exchange } from "./transport";

const EVENT_STREAM = "text/event-stream";

/** Many servers answer an unknown session with 400 and such words, where the specification says 404. */
const UNKNOWN_SESSION = /session.?id|not initiali[sz]ed/i;

const RESUME_MS = { least: 50, standard: SECOND, most: 30 * SECOND };

/** Streamable HTTP in both eras: each request is a POST, answered by JSON or by a stream of its own. */
export class StreamableHttpTransport extends HttpTransport {
  /** The status of the latest answer, by which a legacy SSE server is recognised. */
  lastStatus = 0;
  private sessionHeaders: Record<string, string> = {};
  private offeredSession: unknown;
  private hasListened = false;

  /** Joins the session that the latest answer offered, if it offered one. */
  adoptSession(version: string): void {
    this.sessionHeaders = { "mcp-protocol-version": version };
    if (typeof this.offeredSession === "string") this.sessionHeaders["mcp-session-id"] = this.offeredSession;
  }

  request(text: string, exchange: Exchange): void {
    const request = this.post(text);
    Object.assign(request.headers, exchange.headers);
    this.readAnswer(request, exchange);
  }

  /** Opens the 2025 era's stream of messages that belong to no request. Tells whether to try again. */
  listen(onOpen: () => void): Promise<boolean> {
    return new Promise((resolve) => {
      let reached = false;
      const events = this.eventReader();
      const abort = this.client.send(this.get(), {
        onSent: () => {
          reached = true;
        },
        onResponse: (response) => {
          if (isEventStream(response)) {
            this.hasListened = true;
            return onOpen();
          }
          abort();
          const { status } = response;
          // At the first try, these may only mean that the server has no such stream.
          if (this.hasListened && this.inSession() && (status === 404 || status === 400)) this.host.onEnded();
          resolve(status === 409 || status === 429 || (status >= 500 && status !== 501));
        },
        onData: (chunk) => events.write(chunk),
        onEnd: (error) => {
          if (!reached) this.host.onEnded(networkFault(error));
          resolve(reached);
        },
      });
    });
  }

  override async close(): Promise<void> {
    if (this.inSession()) {
      const farewell: HttpRequest = { method: "DELETE", headers: this.sessionHeaders, silenceMs: SECOND };
      await finishesWithin(
        this.host.clock,
        SECOND,
        new Promise((onEnd) => this.client.send(farewell, { onEnd })),
      );
    }
    await super.close();
  }

  protected post(body: string): HttpRequest {
    const accept = `application/json, ${EVENT_STREAM}`;
    return {
      method: "POST",
      headers: { accept, "content-type": "application/json", ...this.sessionHeaders },
      body,
    };
  }

  private get(headers?: Record<string, string>): HttpRequest {
    return { method: "GET", headers: { accept: EVENT_STREAM, ...this.sessionHeaders, ...headers } };
  }

  private inSession(): boolean {
    return "mcp-session-id" in this.sessionHeaders;
  }

  /** `resumed` is the stream that this one continues. The source then has the request, whatever follows. */
  private readAnswer(request: HttpRequest, exchange: Exchange, resumed?: EventReader): void {
    const maxBytes = this.host.maxMessageBytes();
    const chunks: Buffer[] = [];
    let bytes = 0;
    let response: HttpResponse | undefined;
    let events: EventReader | undefined;
    let cancelLingering: (() => void) | undefined;

    exchange.release = (how) => {
      // A stream that ends by itself leaves its socket for the next call.
      if (how === "answered") cancelLingering = this.host.clock.after(SECOND, abort);
      else abort();
    };
    const abort = this.client.send(request, {
      onSent: (sent) => {
        exchange.sent = sent || resumed !== undefined;
      },
      onResponse: (started) => {
        response = started;
        this.lastStatus = started.status;
        this.offeredSession = started.headers["mcp-session-id"];
        if (!isEventStream(started)) return;
        events = this.eventReader(exchange);
        events.lastEventId = resumed?.lastEventId;
        events.retryMs = resumed?.retryMs;
      },
      onData: (chunk) => {
        if (events) return events.write(chunk);
        bytes += chunk.length;
        if (bytes > maxBytes) exchange.fail(tooLarge(maxBytes));
        else chunks.push(chunk);
      },
      onEnd: (error) => {
        cancelLingering?.();
        exchange.release = undefined;
        if (exchange.settled) return;
        if (events?.lastEventId && this.inSession()) this.resume(exchange, events);
        else if (error) this.failOnNetwork(exchange, error);
        else if (events || resumed || !response) {
          exchange.fail(unavailable("The source closed the stream before it answered."));
        } else this.readBody(exchange, response, Buffer.concat(chunks).toString());
      },
    });
  }

  private readBody(exchange: Exchange, { status, mediaType }: HttpResponse, body: string): void {
    const expired = status === 404 && this.inSession();
    // Any other error status may still carry the source's own JSON-RPC error.
    if (!expired && status !== 401 && status !== 403) this.host.onFrame(body, exchange);
    if (exchange.settled) return;

    if (expired || (status === 400 && this.inSession() && UNKNOWN_SESSION.test(body))) {
      this.failOnExpiry(exchange);
    } else if (!isSuccess(status)) {
      this.failOnStatus(exchange, status);
    } else {
      const found = mediaType === "text/html" ? "a web page" : "something else";
      exchange.fail(
        misbehaved(`The source answered HTTP ${status} with ${found} instead of an MCP response.`),
      );
    }
  }

  /** In the 2025 era a server may close a request's stream, and send the rest when it is asked again. */
  private resume(exchange: Exchange, events: EventReader): void {
    const { least, standard, most } = RESUME_MS;
    const request = this.get({ "last-event-id": events.lastEventId ?? "" });
    const delayMs = Math.min(Math.max(events.retryMs ?? standard, least), most);
    exchange.release = this.host.clock.after(delayMs, () => this.readAnswer(request, exchange, events));
  }

  private eventReader(exchange?: Exchange): EventReader {
    return new EventReader({
      maxBytes: this.host.maxMessageBytes,
      onEvent: (type, data) => type === "message" && this.host.onFrame(data, exchange),
      onOverflow: () => exchange?.fail(tooLarge(this.host.maxMessageBytes())),
    });
  }
}
