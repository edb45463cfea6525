import type { SourceFault } from "../../connector";
import { misbehaved, networkFault, statusFault } from "../../faults";
import { EventReader } from "./events";
import { type HttpRequest, isEventStream, isSuccess } from "./http-client";
import { HttpTransport } from "./http-transport";
import { type Exchange, type Frame, SESSION_ENDED } from "./transport";

/** The HTTP transport of 2024-11-05: one stream carries all that the source says, and names where to post. */
export class LegacySseTransport extends HttpTransport {
  hasOpened = false;
  /** Where messages are posted, once the stream has said so. */
  private endpoint: string | undefined;
  private waiting: (() => void)[] = [];

  open(): void {
    const events = new EventReader({
      maxBytes: this.host.maxMessageBytes,
      onEvent: (type, data) => {
        if (type === "message") this.host.onFrame(data);
        else if (type === "endpoint") this.setEndpoint(data);
      },
    });
    const abort = this.client.send(
      { method: "GET", headers: { accept: "text/event-stream" } },
      {
        onResponse: (response) => {
          this.hasOpened = isEventStream(response);
          if (this.hasOpened) return;
          abort();
          const { status } = response;
          this.end(
            isSuccess(status) ? misbehaved("The source's URL is not an SSE stream.") : statusFault(status),
          );
        },
        onData: (chunk) => events.write(chunk),
        onEnd: (error) => this.end(error && networkFault(error)),
      },
    );
  }

  request(text: string, exchange: Exchange): void {
    if (this.endpoint === undefined) {
      this.waiting.push(() => this.request(text, exchange));
      return;
    }
    const abort = this.client.send(this.post(text), {
      onSent: (sent) => {
        exchange.sent = sent;
      },
      onResponse: ({ status }) => {
        if (status === 404) this.failOnExpiry(exchange);
        else if (!isSuccess(status)) this.failOnStatus(exchange, status);
      },
      onEnd: (error) => error && this.failOnNetwork(exchange, error),
    });
    exchange.release = (how) => how === "abandoned" && abort();
  }

  protected post(body: string): HttpRequest {
    return { method: "POST", path: this.endpoint, headers: { "content-type": "application/json" }, body };
  }

  private setEndpoint(reference: Frame): void {
    const endpoint = this.client.resolve(reference);
    if (endpoint === undefined) {
      this.end(misbehaved("The source asks for messages at another origin than that of its URL."));
      return;
    }
    this.endpoint = endpoint;
    for (const send of this.waiting.splice(0)) send();
  }

  private end(fault?: SourceFault): void {
    this.host.onEnded(fault);
    this.host.onSilenced(fault ?? SESSION_ENDED);
  }
}
