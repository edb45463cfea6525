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
    const headers = { authorization: `Bearer ${tokens.metrics}` };
    const text = await (await fetch(`${replicas[0].url}/api/metrics`, { headers })).text();
    const megabytes = (name: string) => Number(new RegExp(`^${name} (\\d+)`, "m").exec(text)?.[1]) / MEGABYTE;
    this.#samples.push({
      answered,
      heap: megabytes('nodejs_heap_space_size_used_bytes\\{space="old"\\}'),
      resident: megabytes("process_resident_memory_bytes"),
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
    return { text, isFlat: last - second <= FLAT_WITHIN_MB };
  }
}
