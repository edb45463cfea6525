import { ABSENT, type Aspect, type Sample } from "./aspects";
import { FEWEST_APPROVALS } from "./schemas";

const FEWEST_FOR_A_VALUE = 3;
const MOST_VALUES = 6;
/** A clause that nothing calls for is added if it keeps this share of the approved calls. */
const WORTH_ADDING = 0.9;
const MOST_CUTS = 20;

export interface Clause {
  cel: string;
  words: string;
  /** It pins the call to places that are named. */
  namesDestination: boolean;
  /** Undefined if that cannot be told. */
  admits(sample: Sample): boolean | undefined;
}

export interface Fit {
  clauses: Clause[];
  approved: Sample[];
}

/** The tightest clauses around as many approved calls as possible that are sure to keep out every refused one. */
export function fitClauses(aspects: Aspect[], approved: Sample[], refused: Sample[]): Fit | undefined {
  const needed = new Set(aspects.filter(({ isRequired }) => isRequired));
  let remaining = approved;
  for (let cuts = 0; cuts <= MOST_CUTS; cuts++) {
    const found = enclose(aspects, needed, remaining);
    if (found.approved.length < FEWEST_APPROVALS) return undefined;
    const intruder = refused.find((sample) => found.clauses.every(({ admits }) => admits(sample) !== false));
    if (!intruder) return found;

    const [best] = aspects
      .map((aspect) => ({ aspect, apart: apartFrom(aspect, intruder, remaining) }))
      .sort((a, b) => b.apart.length - a.apart.length);
    if (!best) return undefined;
    needed.add(best.aspect);
    remaining = best.apart;
  }
  return undefined;
}

function enclose(aspects: Aspect[], needed: Set<Aspect>, samples: Sample[]): Fit {
  const found: Fit = { clauses: [], approved: samples };
  for (const aspect of [...needed, ...aspects.filter((each) => !needed.has(each))]) {
    const clause = clauseAround(aspect, found.approved);
    const admitted = found.approved.filter((sample) => clause?.admits(sample));
    if (!needed.has(aspect) && admitted.length < found.approved.length * WORTH_ADDING) continue;
    if (clause) found.clauses.push(clause);
    found.approved = admitted;
  }
  return found;
}

function clauseAround(aspect: Aspect, samples: Sample[]): Clause | undefined {
  if (aspect.kind === "number") {
    const values = samples.flatMap((sample) => aspect.read(sample) ?? []);
    const [min, max] = [Math.min(0, ...values), Math.max(0, ...values)];
    const admits = (sample: Sample) => test(aspect.read(sample), (value) => value >= min && value <= max);
    return { ...aspect.write(min, max), namesDestination: false, admits };
  }

  const counts = new Map<string, number>();
  for (const sample of samples) {
    for (const value of new Set(aspect.read(sample))) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  const allowed = [...counts]
    .filter(([, count]) => count >= FEWEST_FOR_A_VALUE)
    .sort(([, a], [, b]) => b - a)
    .slice(0, MOST_VALUES)
    .map(([value]) => value)
    .sort();
  if (allowed.length === 0) return undefined;
  return {
    ...aspect.write(allowed),
    namesDestination: aspect.isDestination === true && !allowed.includes(ABSENT),
    admits: (sample) => test(aspect.read(sample), (values) => values.every((each) => allowed.includes(each))),
  };
}

function test<Value>(reading: Value | null | undefined, check: (value: Value) => boolean) {
  return reading === undefined ? undefined : reading !== null && check(reading);
}

/** The most samples that a clause on this aspect could admit without the intruder. */
function apartFrom(aspect: Aspect, intruder: Sample, samples: Sample[]): Sample[] {
  if (aspect.kind === "number") {
    const limit = aspect.read(intruder);
    if (limit === undefined || limit === 0) return [];
    const isNearerZero = (value: number) => limit === null || value / limit < 1;
    return samples.filter((sample) => test(aspect.read(sample), isNearerZero));
  }

  const values = aspect.read(intruder);
  if (values === undefined) return [];
  const without = (value?: string) =>
    samples.filter((sample) => test(aspect.read(sample), (own) => !own.some((each) => each === value)));
  return (values ?? [undefined]).map(without).sort((a, b) => b.length - a.length)[0] ?? [];
}
