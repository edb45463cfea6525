import fc from "fast-check";
import { type Growing, growing, mutated } from "./inputs";
import { faultOf, type Target } from "./target";

/** Eight times the input takes 8 times as long if time is linear, and 64 times if it is quadratic. */
const MOST_GROWTH = 28;
/** Less than this cannot be told from a collection or a compilation. */
const NOISE_MS = 40;

/** Each distinct fault, with the shortest input that showed it. */
export type Faults = Map<string, string>;

export interface Rounds {
  seed: number;
  numRuns: number;
}

export async function findFaults(target: Target, rounds: Rounds): Promise<Faults> {
  const faults: Faults = new Map();
  const inputs = [...target.samples, ...fc.sample(mutated(target), rounds)];
  for (const input of inputs.sort((a, b) => b.length - a.length)) {
    const fault = await faultOf(target, input);
    if (fault) faults.set(fault, input);
  }
  return faults;
}

/** Inputs that overflow the stack, or whose time grows faster than they do. */
export async function findGrowth(target: Target, rounds: Rounds, size: number): Promise<Faults> {
  const faults: Faults = new Map();

  async function isTooSteep(grow: Growing, from: number): Promise<string | undefined> {
    const times: number[] = [];
    for (const length of [from, 8 * from]) {
      const input = grow(length);
      const before = process.cpuUsage();
      const fault = await faultOf(target, input);
      const { user, system } = process.cpuUsage(before);
      times.push((user + system) / 1000);
      if (fault) faults.set(`${fault}, when grown`, grow(40));
    }
    const [small = 0, large = 0] = times;
    if (large > NOISE_MS && large > small * MOST_GROWTH)
      return `${small.toFixed(1)} ms became ${large.toFixed(1)} ms at eight times the size`;
  }

  for (const grow of fc.sample(growing(target), rounds)) {
    // The second measurement rules out a fluke.
    const fault = (await isTooSteep(grow, size)) && (await isTooSteep(grow, 2 * size));
    if (fault) faults.set(fault, grow(40));
  }
  return faults;
}
