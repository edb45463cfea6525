import { setImmediate as yieldToCalls } from "node:timers/promises";
import type { Offer } from "@/lib/connectors/connector";
import { offerKey, type PinnedOffer, pinOffer } from "./pin";
import { reasonToWithhold } from "./withhold";

const MAX_OWN_NAME_LENGTH = 256;
const UNSTORABLE = /[\0\p{Surrogate}]/gu;

/** What a source offered at one moment, pinned. */
export class Listing {
  readonly offers = new Map<string, PinnedOffer>();
  readonly #reasons = new Map<string, string | undefined>();

  constructor(offers: Offer[]) {
    for (const offered of offers) {
      const name = storable(offered.name.slice(0, MAX_OWN_NAME_LENGTH)) || "unnamed";
      const offer = pinOffer({ ...offered, name });
      const key = offerKey(offer);
      const twin = this.offers.get(key);

      if (name !== offered.name) {
        this.#reasons.set(key, `Its name is empty, malformed or over ${MAX_OWN_NAME_LENGTH} characters.`);
      } else if (twin && twin.pin !== offer.pin) {
        this.#reasons.set(key, "The source offers two different definitions under this name.");
        // Matches no accepted pin, since nobody can say which of the two a call would reach.
        offer.pin = `ambiguous:${offer.pin}`;
      } else if (offered.withheld) {
        this.#reasons.set(key, storable(offered.withheld));
      }
      this.offers.set(key, offer);
    }
  }

  /** Compiles the offer's schemas the first time that it is asked. */
  async reasonToWithhold(offer: PinnedOffer): Promise<string | undefined> {
    const key = offerKey(offer);
    if (!this.#reasons.has(key)) {
      await yieldToCalls();
      const reason = await reasonToWithhold(offer);
      this.#reasons.set(key, reason && storable(reason));
    }
    return this.#reasons.get(key);
  }
}

function storable(text: string): string {
  return text.replace(UNSTORABLE, "\uFFFD");
}
