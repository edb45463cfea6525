import type {
  CallerChannel,
  Connection,
  Delivery,
  ProposedCall,
  SourceCall,
} from "@/lib/connectors/connector";
import { noPreview, type Preview } from "@/lib/connectors/preview";
import type { CredentialMask } from "@/lib/masking/credential-mask";
import { Listing } from "./listing";
import { offerKey, type PinnedOffer } from "./pin";

type Mask = Pick<CredentialMask, "isEmpty" | "hideIn">;

/** A connection, with the pins that were seen over it. Nothing that comes back through it holds its credentials or a receipt. */
export class Line {
  readonly connection: Connection;
  readonly credentials: CredentialMask;
  readonly openedAt: number;
  #pins = new Map<string, string>();
  #calls = 0;
  #onIdle: (() => void) | undefined;

  constructor(connection: Connection, credentials: CredentialMask, openedAt: number) {
    this.credentials = credentials;
    this.connection = connection;
    this.openedAt = openedAt;
  }

  async list(): Promise<Listing> {
    const listing = new Listing(this.credentials.hideInDefinitions(await this.connection.list()));
    this.#pins = new Map([...listing.offers].map(([key, offer]) => [key, offer.pin]));
    return listing;
  }

  offers(offer: PinnedOffer): boolean {
    return this.#pins.get(offerKey(offer)) === offer.pin;
  }

  async call(call: SourceCall): Promise<Delivery> {
    this.#calls++;
    const { receipts } = call;
    const credentials: Mask = receipts
      ? { isEmpty: false, hideIn: (value) => this.credentials.hideIn(receipts.hideIn(value)) }
      : this.credentials;
    const delivery = await this.connection.call(
      credentials.isEmpty ? call : { ...call, channel: maskedChannel(call.channel, credentials) },
    );
    if (--this.#calls === 0) this.#onIdle?.();

    if (delivery.kind === "answered") return { ...delivery, result: credentials.hideIn(delivery.result) };
    return delivery.kind === "refused"
      ? { ...delivery, error: credentials.hideIn(delivery.error) }
      : delivery;
  }

  async preview(call: ProposedCall): Promise<Preview> {
    const preview = await this.connection.preview?.(call);
    if (!preview) return noPreview("This source cannot tell what a call would do without running it.");
    // A guard holds only digests, which must come back as they are.
    const { guard, ...shown } = preview;
    return { ...this.credentials.hideIn(shown), ...(guard && { guard }) };
  }

  /** Cutting a call short would leave its outcome unknown. */
  async closeWhenIdle(): Promise<void> {
    if (this.#calls > 0) {
      await new Promise<void>((resolve) => {
        this.#onIdle = resolve;
      });
    }
    await this.connection.close();
  }
}

function maskedChannel(channel: CallerChannel, credentials: Mask): CallerChannel {
  const { signal, capabilities, onProgress, onLog, ask } = channel;
  return {
    signal,
    capabilities,
    onProgress: onProgress && ((progress) => channel.onProgress?.(credentials.hideIn(progress))),
    onLog: onLog && ((message) => channel.onLog?.(credentials.hideIn(message))),
    ask: ask && ((questions) => ask.call(channel, credentials.hideIn(questions))),
  };
}
