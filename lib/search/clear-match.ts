import type { Hit } from "./tool-index";

/** A runner-up with this share of the best score might be the one that was meant. */
const CLOSE = 0.82;
const LEAST_COVERAGE = 0.6;
const LEAST_EXPLAINED = 0.5;

/**
 * The hits that could be what was meant. Exactly one is a clear match. There are none if even the best
 * leaves much of the need unmet, has a name that the need does not account for, or does another kind of thing.
 */
export function contenders(hits: Hit[]): Hit[] {
  const [best] = hits;
  if (!best || best.conflicts || best.coverage < LEAST_COVERAGE || best.explained < LEAST_EXPLAINED)
    return [];
  return hits.filter(({ score }) => score >= CLOSE * best.score);
}
