import type { Hit } from "./tool-index";

/** A runner-up with this share of the best score might be the one that was meant. */
const CLOSE = 0.75;
const LEAST_COVERAGE = 0.5;

/**
 * The hits that could be what was meant. Exactly one is a clear match. There are none if even the best
 * leaves most of the need unexplained.
 */
export function contenders(hits: Hit[]): Hit[] {
  const [best] = hits;
  if (!best || best.coverage < LEAST_COVERAGE) return [];
  return hits.filter(({ score }) => score >= CLOSE * best.score);
}
