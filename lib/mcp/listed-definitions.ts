import type { Offer } from "@/lib/connectors/connector";
import { stringifyJson } from "@/lib/json/stringify";
import type { Era } from "./client";
import { portableTool } from "./portable-schemas";

interface Listed {
  /** The definition's JSON from its second member on. Its name depends on the source, and is written apart. */
  afterName: string;
  bytes: number;
}

/** Each pinned definition as a client of each era is shown it, written once for as long as it is in the catalog. */
export class ListedDefinitions {
  readonly #written = { legacy: new WeakMap<Offer, Listed>(), modern: new WeakMap<Offer, Listed>() };

  get(offer: Offer, era: Era): Listed {
    let listed = this.#written[era].get(offer);
    if (!listed) {
      const { name: _, ...rest } =
        offer.kind === "tool" ? portableTool(offer.definition, era) : offer.definition;
      const text = stringifyJson(rest);
      listed = { afterName: text === "{}" ? "}" : `,${text.slice(1)}`, bytes: Buffer.byteLength(text) };
      this.#written[era].set(offer, listed);
    }
    return listed;
  }
}
