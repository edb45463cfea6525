import { SECOND } from "@/lib/core/clock";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import type { ConnectionHost, Delivery, SourceFault } from "../connector";
import { cancelled, timedOut, tooLarge, unavailable } from "../faults";
import { InFlight } from "./in-flight";
import { idAnsweredBy, isResponse, isTooDeep, parseMessages, toDelivery, unreadableFault } from "./messages";
import { Pending, type RequestOptions } from "./pending";
import {
  type Exchange,
  type Frame,
  SESSION_ENDED,
  type Transport,
  type TransportHost,
} from "./transports/transport";

export const CLOSED = unavailable("The connection to the source was closed.");
export const CANCELLED = cancelled("The caller cancelled the call.");

/** Gatehouse's end of JSON-RPC with one source: it pairs answers with requests, and gives up on late ones. */
export class Peer<Wire extends Transport = Transport> {
  readonly transport: Wire;
  readonly inFlight: InFlight;
  /** Receives the source's requests and notifications, with the request on whose stream they came. */
  onMessage?: (message: JsonObject, via?: Pending) => void;
  onEnded?: ConnectionHost["onEnded"];
  /** Why no more requests can be sent. */
  endedBy: SourceFault | undefined;
  /** Whether `notifications/cancelled` is how this source hears that a request was given up. */
  announcesCancellation = false;

  private readonly host: ConnectionHost;
  private closing: Promise<void> | undefined;

  constructor(host: ConnectionHost, createTransport: (host: TransportHost) => Wire) {
    this.host = host;
    this.inFlight = new InFlight(host.clock, (pending) => {
      const seconds = Math.ceil(pending.options.patienceMs / SECOND);
      pending.fail(timedOut(`The source did not answer within ${seconds} s.`));
    });
    this.transport = createTransport({
      clock: host.clock,
      account: host.account,
      onCredential: (secret) => host.onCredential(secret),
      maxMessageBytes: () => host.limits().resultBytes,
      onFrame: (frame, via) => this.receive(frame, via),
      onEnded: (fault) => this.end(fault),
      onSilenced: (fault) => this.inFlight.failAll(fault),
    });
  }

  /** Never rejects. `params` may depend on the request's id, which serves as its progress token. */
  request(method: string, params: (id: number) => JsonObject, options: RequestOptions): Promise<Delivery> {
    const signal = options.call?.channel.signal;
    const obstacle = signal?.aborted ? CANCELLED : this.endedBy;
    if (obstacle) return Promise.resolve({ kind: "not_sent", fault: obstacle });

    return new Promise((resolve) => {
      const id = this.inFlight.nextId;
      const cancel = () => pending.fail(CANCELLED);
      const pending = new Pending(id, options, (delivery) => {
        signal?.removeEventListener("abort", cancel);
        this.inFlight.remove(pending);
        if (delivery.kind === "lost") this.giveUp(pending, delivery.fault);
        resolve(delivery);
      });
      signal?.addEventListener("abort", cancel);
      this.inFlight.add(pending);
      this.transport.request(stringifyJson({ jsonrpc: "2.0", id, method, params: params(id) }), pending);
    });
  }

  /** Sends a notification or a response. */
  async tell(message: JsonObject): Promise<void> {
    if (!this.closing) await this.transport.tell(stringifyJson({ jsonrpc: "2.0", ...message }));
  }

  close(): Promise<void> {
    this.endedBy ??= CLOSED;
    this.closing ??= this.transport.close();
    this.inFlight.failAll(CLOSED);
    return this.closing;
  }

  private end(fault?: SourceFault): void {
    if (this.endedBy) return;
    this.endedBy = fault ?? SESSION_ENDED;
    this.onEnded?.(fault);
  }

  private giveUp(pending: Pending, fault: SourceFault): void {
    // An answer that could not be used still shows that the source has finished.
    if (fault.code === "SOURCE_MISBEHAVED" || fault.code === "RESULT_TOO_LARGE") return;
    this.inFlight.linger(pending);
    if (this.announcesCancellation && fault.code !== "SOURCE_UNAVAILABLE") {
      void this.tell({ method: "notifications/cancelled", params: { requestId: pending.id } });
    }
  }

  private receive(frame: Frame, via?: Exchange): void {
    const origin = via && this.inFlight.get(via.id);
    // What still comes on a settled request's stream must not be taken for another's.
    if (via && !origin) return;

    for (const message of this.read(frame, origin)) {
      if (typeof message.method === "string") this.onMessage?.(message, origin);
      else if (isResponse(message)) this.addressee(message.id, origin)?.settle(toDelivery(message));
    }
  }

  /** A frame that cannot be read fails the request that it answers. Any other is noise, such as a banner. */
  private read(frame: Frame, origin?: Pending): JsonObject[] {
    const { jsonDepth, resultBytes } = this.host.limits();
    if (typeof frame !== "string") {
      this.addressee(idAnsweredBy(frame), origin)?.fail(tooLarge(resultBytes));
      return [];
    }
    const text = frame.trimStart();
    if (!text.startsWith("{") && !text.startsWith("[")) return [];
    try {
      // The envelope is one level.
      return parseMessages(text, jsonDepth + 1);
    } catch (error) {
      const pending = this.addressee(idAnsweredBy(text), origin);
      if (pending?.options.anyDepth && isTooDeep(error)) return this.readDeep(text, pending);
      pending?.fail(unreadableFault(error, jsonDepth));
      return [];
    }
  }

  private readDeep(text: string, pending: Pending): JsonObject[] {
    try {
      return parseMessages(text, Number.POSITIVE_INFINITY);
    } catch (error) {
      pending.fail(unreadableFault(error, this.host.limits().jsonDepth));
      return [];
    }
  }

  /** A request's own stream can answer no other request. */
  private addressee(id: unknown, origin?: Pending): Pending | undefined {
    const pending = this.inFlight.get(id);
    return pending?.sent && (!origin || pending === origin) ? pending : undefined;
  }
}
