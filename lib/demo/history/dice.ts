import { createHash } from "node:crypto";

/** Chance that is the same every time. */
export class Dice {
  #throws = 0;

  /** From 0 up to 1. */
  readonly random = (): number =>
    createHash("sha256")
      .update(`throw ${this.#throws++}`)
      .digest()
      .readUInt32BE() /
    2 ** 32;

  between(least: number, most: number): number {
    return least + this.random() * (most - least);
  }

  whole(least: number, most: number): number {
    return Math.floor(this.between(least, most + 1));
  }

  oneOf<Item>(items: readonly Item[]): Item {
    return items[this.whole(0, items.length - 1)] as Item;
  }
}
