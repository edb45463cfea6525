import { hash } from "node:crypto";

/** In each hundred. */
const SHARES = { read: 63, write: 26, pay: 3, forbidden: 3, leak: 3, approved: 1, rejected: 1 };
const INTERFACES = ["rest", "legacy", "modern"] as const;

export type JobKind = keyof typeof SHARES;
export type Interface = (typeof INTERFACES)[number];

/** `n` goes into its calls' arguments, so that the upstream's log can be held against it. */
export interface Job {
  n: number;
  kind: JobKind;
  via: Interface;
}

export const JOB_KINDS = Object.keys(SHARES) as JobKind[];
const DECK = JOB_KINDS.flatMap((kind) => Array<JobKind>(SHARES[kind]).fill(kind));

/** The same seed and label always give the same choice, in whatever order they are asked for. */
export function pick<Choice>(choices: readonly Choice[], seed: number, label: string): Choice {
  const number = Number.parseInt(hash("md5", `${seed} ${label}`).slice(0, 8), 16);
  return choices[number % choices.length] as Choice;
}

export function jobAt(seed: number, n: number): Job {
  return { n, kind: pick(DECK, seed, `kind ${n}`), via: pick(INTERFACES, seed, `via ${n}`) };
}

export function emailOf(n: number): string {
  return `customer${n}@fernmail.net`;
}
