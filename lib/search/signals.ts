/** What speaks for or against a tool. Each is from 0 to 1, so a score means the same in a catalog of any size. */
export interface Signals {
  /** Its BM25F score, as a share of the most that the need could give. */
  text: number;
  /** The share of the need's known words that it has at all, the rarer ones counting for more. */
  coverage: number;
  /** Like `text`, for the tools of its source taken together. */
  sourceText: number;
  /** The share of its name that the need accounts for. */
  name: number;
  /** The same for its description's first sentence. */
  opening: number;
  /** And for its source's name. */
  sourceName: number;
  likeVerb: number;
  /** Its verb is of another kind than the need's. */
  conflict: number;
  /** It is about one thing and the need about several, or the reverse. */
  otherNumber: number;
}

/** Fitted to the tuning requests and rounded. A lead of 1 makes a tool about e times as likely to be the one meant. */
const WEIGHTS: Signals = {
  text: 7,
  coverage: 5.5,
  sourceText: 3,
  name: 1.5,
  opening: 3,
  sourceName: 3,
  likeVerb: 1.25,
  conflict: -3,
  otherNumber: -0.75,
};
const NAMES = Object.keys(WEIGHTS) as (keyof Signals)[];

export function scoreOf(signals: Signals): number {
  return NAMES.reduce((score, name) => score + WEIGHTS[name] * signals[name], 0);
}
