import type { Hit } from "./tool-index";

/** A runner-up this near the best score might be the one that was meant. */
const CLOSE = 3;
const LEAST_COVERAGE = 0.7;
const LEAST_OF_NAME = 0.5;

/** The hits that could be what was meant. Exactly one is a clear match. There are none if even the best fits badly. */
export function contenders(hits: Hit[]): Hit[] {
  const [best] = hits;
  return best && fits(best) ? hits.filter(({ score }) => score > best.score - CLOSE) : [];
}

/** A lead proves little, since the tool that was meant may not be in the catalog. */
function fits({ signals, wordsMet }: Hit): boolean {
  const meetsNeed = wordsMet > 0.5 && signals.coverage >= LEAST_COVERAGE;
  return meetsNeed && signals.name >= LEAST_OF_NAME && !signals.conflict;
}
