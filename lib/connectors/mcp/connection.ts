import { SECOND } from "@/lib/core/clock";
import type { JsonObject } from "@/lib/json/value";
import { objectOr } from "@/lib/json/value";
import { bindMcp, RECEIPT_META_KEY } from "@/lib/receipts/format";
import type { Connection, ConnectionHost, Delivery, Offer, SourceCall } from "../connector";
import { unavailable } from "../faults";
import type { Agreement } from "./handshake";
import { listOffers } from "./list";
import { Listening, type OpenStream } from "./listening";
import { METHOD_NOT_FOUND } from "./messages";
import { envelope, MODERN_VERSION, routingHeaders } from "./modern";
import { toAnswer, toOperation } from "./operations";
import type { Peer } from "./peer";
import type { Pending, RequestOptions } from "./pending";
import { Asker, relayedCapabilities } from "./questions";
import { Relay } from "./relay";
import { finishRounds, needsInput } from "./rounds";
import { StreamableHttpTransport } from "./transports/streamable-http";

const INVALID_RESOURCE_CALL: Delivery = {
  kind: "refused",
  error: { code: -32602, message: 'The action must be "list", "templates", or "read" with a uri.' },
};

/** An MCP source as a `Connection`, whichever era and transport it speaks. */
export class McpConnection implements Connection {
  private readonly peer: Peer;
  private readonly host: ConnectionHost;
  private readonly asker: Asker;
  private readonly relay: Relay;
  private readonly streamable: StreamableHttpTransport | undefined;
  private capabilities: JsonObject = {};
  private isModern = false;
  private hasListed = false;
  private listening: Listening | undefined;
  private onSubscribed: (() => void) | undefined;

  constructor(peer: Peer, host: ConnectionHost) {
    this.peer = peer;
    this.host = host;
    this.asker = new Asker(host.clock);
    this.relay = new Relay(peer, this.asker);
    this.streamable = peer.transport instanceof StreamableHttpTransport ? peer.transport : undefined;
    peer.onMessage = (message, via) => this.receive(message, via);
  }

  /** Begins to listen for changes, so that none falls between this and the first list. */
  async start({ version, capabilities }: Agreement): Promise<void> {
    this.capabilities = capabilities;
    this.isModern = version === MODERN_VERSION;
    // Over 2026-era HTTP, closing the request's stream is the cancellation.
    this.peer.announcesCancellation = !(this.isModern && this.streamable);

    const open = this.changeStream();
    this.listening = open && new Listening(this.host.clock, open, () => this.reportChange());
    await this.listening?.start();
  }

  list(): Promise<Offer[]> {
    this.hasListed = true;
    const { clock } = this.host;
    const limits = this.host.limits();
    const deadline = clock.now() + limits.callSeconds * SECOND;
    return listOffers({
      capabilities: this.capabilities,
      limits,
      request: (method, params) =>
        this.request(method, params, { patienceMs: Math.max(deadline - clock.now(), 0), anyDepth: true }),
    });
  }

  async call(call: SourceCall): Promise<Delivery> {
    const operation = toOperation(call);
    if (!operation) return INVALID_RESOURCE_CALL;
    const { method, params } = operation;
    const options = { patienceMs: this.host.limits().callSeconds * SECOND, call };

    const send = (continuation?: JsonObject, receipt?: string) =>
      this.request(method, continuation ? { ...params, ...continuation } : params, options, receipt);
    // A later round may come after the first receipt has expired.
    const signAndSend = async (continuation?: JsonObject) =>
      send(continuation, await call.receipts?.sign(bindMcp(operation)));

    let delivery = await (call.receipts ? signAndSend() : send());
    if (this.isModern && delivery.kind === "answered" && needsInput(delivery.result)) {
      delivery = await finishRounds(delivery.result, {
        clock: this.host.clock,
        asker: this.asker,
        channel: call.channel,
        resend: signAndSend,
      });
    }
    return delivery.kind === "answered" ? toAnswer(delivery.result, operation) : delivery;
  }

  close(): Promise<void> {
    this.listening?.stop();
    this.asker.close();
    return this.peer.close();
  }

  private request(
    method: string,
    params: JsonObject,
    options: RequestOptions,
    receipt?: string,
  ): Promise<Delivery> {
    const { call } = options;
    const meta = this.isModern ? envelope(call && relayedCapabilities(call.channel)) : undefined;
    if (meta && call?.channel.onLog) meta["io.modelcontextprotocol/logLevel"] = "debug";
    const headers = meta && this.streamable && routingHeaders(method, params, call);

    return this.peer.request(
      method,
      (id) => {
        // Progress is always asked for, since it is what keeps a long call alive.
        if (call)
          return {
            _meta: {
              progressToken: id,
              ...meta,
              ...(call.traceparent && { traceparent: call.traceparent }),
              ...(receipt && { [RECEIPT_META_KEY]: receipt }),
            },
            ...params,
          };
        return meta ? { ...params, _meta: meta } : params;
      },
      headers ? { headers, ...options } : options,
    );
  }

  private receive(message: JsonObject, via?: Pending): void {
    switch (message.method) {
      case "notifications/tools/list_changed":
      case "notifications/prompts/list_changed":
        this.reportChange();
        break;
      case "notifications/subscriptions/acknowledged":
        this.onSubscribed?.();
        break;
      case "notifications/cancelled":
        if (this.isModern) this.dropSubscription(objectOr(message.params).requestId);
        else this.relay.receive(message, via);
        break;
      default:
        this.relay.receive(message, via);
    }
  }

  /** On stdio, where there is no stream to close, a 2026-era source ends a subscription by cancelling it. */
  private dropSubscription(requestId: unknown): void {
    const pending = this.peer.inFlight.get(requestId);
    if (pending && !pending.options.call) pending.fail(unavailable("The source cancelled the request."));
  }

  /** Before the first list there is nothing that could be out of date. */
  private reportChange(): void {
    if (this.hasListed && !this.peer.endedBy) this.host.onOffersChanged();
  }

  /** On stdio and legacy SSE, a 2025-era source announces changes without being asked. */
  private changeStream(): OpenStream | undefined {
    const { streamable, peer } = this;
    if (!this.isModern) return streamable && (async (onOpen) => !peer.endedBy && streamable.listen(onOpen));

    const toolsListChanged = objectOr(this.capabilities.tools).listChanged === true;
    const promptsListChanged = objectOr(this.capabilities.prompts).listChanged === true;
    if (!toolsListChanged && !promptsListChanged) return undefined;
    return async (onOpen) => {
      this.onSubscribed = onOpen;
      const params = { notifications: { toolsListChanged, promptsListChanged } };
      const ending = await this.request("subscriptions/listen", params, {
        patienceMs: Number.POSITIVE_INFINITY,
      });
      return !peer.endedBy && (ending.kind !== "refused" || ending.error.code !== METHOD_NOT_FOUND);
    };
  }
}
