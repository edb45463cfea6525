import { scrapeMetrics } from "@/test/metrics";
import type { Cluster } from "./cluster";

const MEGABYTE = 2 ** 20;
/** Compiled code, caches and the runs of the last 15 minutes take some room. */
const FLAT_WITHIN_MB = 20;

/** Follows the heap of the replica that is never killed. */
export class MemoryWatch {
  readonly #cluster: Cluster;
  readonly #samples: { answered: number; heap: number; resident: number }[] = [];

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  async sample(answered: number): Promise<void> {
    const { replicas, tokens } = this.#cluster;
    const read = await scrapeMetrics(replicas[0].url, tokens.metrics);
    this.#samples.push({
      answered,
      heap: read('nodejs_heap_space_size_used_bytes{space="old"}') / MEGABYTE,
      resident: read("process_resident_memory_bytes") / MEGABYTE,
    });
  }

  /** The least in each quarter of the calls is about what a collection leaves. The first quarter is the warm-up. */
  summary(): { text: string; isFlat: boolean } {
    const total = this.#samples.at(-1)?.answered ?? 0;
    const floors = [1, 2, 3, 4].map((quarter) => {
      const samples = this.#samples.filter(({ answered }) => Math.ceil((4 * answered) / total) === quarter);
      return Math.round(Math.min(...samples.map(({ heap }) => heap)));
    });
    const peak = Math.round(Math.max(...this.#samples.map(({ resident }) => resident)));
    const [, second = 0, , last = Number.NaN] = floors;
    const text = `The old heap's floor in each quarter: ${floors.join(", ")} MB. Resident at most: ${peak} MB.`;
    return { text, isFlat: floors.every(Number.isFinite) && last - second <= FLAT_WITHIN_MB };
  }
}
