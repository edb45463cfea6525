import { type Clock, MINUTE } from "@/lib/core/clock";
import type { Quotable } from "@/lib/models/quotable";
import { Quotations } from "./quotable";

/** In characters, for each of the two generations. */
const CAPACITY = 16 * 1024 * 1024;
const WEIGHT_OF_AN_ENTRY = 256;
const GENERATION_LASTS = 15 * MINUTE;

/**
 * What this process has already worked out, so that a conversation's history is not read again on every turn. No
 * answer depends on it. Keys name their run, and an entry that a whole generation did not use is dropped.
 */
export class GuardCache {
  /** Counts the changes of settings. It belongs in keys, since a request may finish after a change. */
  era = 0;
  readonly #clock: Pick<Clock, "now">;
  readonly #quotations = new WeakMap<Quotable, Quotations>();
  #young = new Map<string, { value: unknown; weight: number }>();
  #old = new Map<string, { value: unknown; weight: number }>();
  #weight = 0;
  #bornAt = 0;
  #settings: object | undefined;

  constructor(clock: Pick<Clock, "now">) {
    this.#clock = clock;
  }

  /** Forgets what was worked out under other settings, or long ago. */
  keepFor(settings: object): void {
    const age = this.#clock.now() - this.#bornAt;
    const isVoid = settings !== this.#settings || age > 2 * GENERATION_LASTS;
    if (isVoid) this.#young.clear();
    if (isVoid || age > GENERATION_LASTS) this.#turnOver();
    if (settings !== this.#settings) this.era++;
    this.#settings = settings;
  }

  quotationsOf(quotable: Quotable): Quotations {
    const quotations = this.#quotations.get(quotable) ?? new Quotations(quotable);
    this.#quotations.set(quotable, quotations);
    return quotations;
  }

  get<Value>(key: string): Value | undefined {
    const young = this.#young.get(key);
    const entry = young ?? this.#old.get(key);
    if (entry && !young) this.set(key, entry.value, entry.weight);
    return entry?.value as Value | undefined;
  }

  set(key: string, value: unknown, weight = 0): void {
    if (weight > CAPACITY) return;
    if (this.#weight + weight > CAPACITY) this.#turnOver();
    this.#young.set(key, { value, weight });
    this.#weight += weight + WEIGHT_OF_AN_ENTRY;
  }

  #turnOver(): void {
    this.#old = this.#young;
    this.#young = new Map();
    this.#weight = 0;
    this.#bornAt = this.#clock.now();
  }
}
