import type { Connection, Delivery, SourceCall } from "@/lib/connectors/connector";
import type { Listing } from "./listing";
import { offerKey, type PinnedOffer } from "./pin";

/** A connection, with the pins that were seen over it and a count of the calls that it carries. */
export class Line {
  readonly connection: Connection;
  readonly openedAt: number;
  #pins = new Map<string, string>();
  #calls = 0;
  #onIdle: (() => void) | undefined;

  constructor(connection: Connection, openedAt: number) {
    this.connection = connection;
    this.openedAt = openedAt;
  }

  remember(listing: Listing): void {
    this.#pins = new Map([...listing.offers].map(([key, offer]) => [key, offer.pin]));
  }

  offers(offer: PinnedOffer): boolean {
    return this.#pins.get(offerKey(offer)) === offer.pin;
  }

  async call(call: SourceCall): Promise<Delivery> {
    this.#calls++;
    const delivery = await this.connection.call(call);
    if (--this.#calls === 0) this.#onIdle?.();
    return delivery;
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
