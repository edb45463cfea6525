/** Lets ordinary changes run together, but none while a guarded one is between its check and its change. */
export class Turns {
  readonly #shared = new Set<Promise<unknown>>();
  #lastExclusive: Promise<unknown> = Promise.resolve();

  shared<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#lastExclusive.then(work);
    const ended: Promise<unknown> = Promise.allSettled([result]).then(() => this.#shared.delete(ended));
    this.#shared.add(ended);
    return result;
  }

  exclusive<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = Promise.all([this.#lastExclusive, ...this.#shared]).then(work);
    this.#lastExclusive = Promise.allSettled([result]);
    return result;
  }
}
