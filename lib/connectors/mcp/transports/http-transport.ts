import { SECOND } from "@/lib/core/clock";
import type { SourceFault } from "../../connector";
import { networkFault, statusFault } from "../../faults";
import type { McpSettings } from "../settings";
import { HttpClient, type HttpRequest } from "./http-client";
import { type Exchange, SESSION_ENDED, type Transport, type TransportHost } from "./transport";

/** Bounds what a source can make Gatehouse hold by asking faster than it takes the answers. */
const MAX_UNCONFIRMED = 1000;

const CONFIRMATION_MS = 5 * SECOND;

const TOKEN_REFUSED: SourceFault = {
  code: "TOKEN_REFUSED",
  message: "The source refused the OAuth token (HTTP 401).",
};

/** What Streamable HTTP and legacy SSE share: messages leave as POSTs, and failures mean the same. */
export abstract class HttpTransport implements Transport {
  protected readonly client: HttpClient;
  protected readonly host: TransportHost;
  private unconfirmed = 0;

  constructor(settings: McpSettings, host: TransportHost) {
    this.client = new HttpClient(settings, host);
    this.host = host;
  }

  abstract request(text: string, exchange: Exchange): void;

  protected abstract post(body: string): HttpRequest;

  async tell(text: string): Promise<void> {
    if (this.unconfirmed >= MAX_UNCONFIRMED) return;
    this.unconfirmed++;
    await new Promise((onEnd) =>
      this.client.send({ ...this.post(text), silenceMs: CONFIRMATION_MS }, { onEnd }),
    );
    this.unconfirmed--;
  }

  close(): Promise<void> {
    return this.client.close();
  }

  /** A source that cannot even be reached may come back as another, so the connection ends. */
  protected failOnNetwork(exchange: Exchange, error: Error): void {
    const fault = networkFault(error);
    if (!exchange.sent && !exchange.settled) this.host.onEnded(fault);
    exchange.fail(fault);
  }

  /** 401 condemns fixed credentials, and so the connection. A token is renewed instead. 403 may concern one tool only. */
  protected failOnStatus(exchange: Exchange, status: number): void {
    const fault = status === 401 && this.client.tokens ? TOKEN_REFUSED : statusFault(status);
    if (status === 401 || status === 403) exchange.sent = false;
    if (status === 401 && !this.client.tokens) this.host.onEnded(fault);
    exchange.fail(fault);
  }

  protected failOnExpiry(exchange: Exchange): void {
    exchange.sent = false;
    this.host.onEnded();
    exchange.fail(SESSION_ENDED);
  }
}
