import { type Intent, intentOfNeed } from "./intent";
import type { Postings } from "./postings";
import { NOUNS, PHRASES, synonymsByWord, VERBS } from "./synonyms";
import { pairsOf, stemOf, wordsInOrder } from "./terms";

/** Terms that may stand for a word, each with how well, from 0 to 1. */
type Wordings = Map<string, number>;

/** One word of a need. */
export interface Concept {
  term: string;
  wordings: Wordings;
  /** It is the need's verb. */
  isVerb: boolean;
  /** It could be said of any tool, as `get` and `all` could. */
  isGeneral: boolean;
}

export interface Need {
  concepts: Concept[];
  /** Those of all its concepts. */
  wordings: Wordings;
  intent: Intent;
}

const SYNONYM = 0.8;
const RELATIVE = 0.6;
/** Later in a need, a word that can be a verb seldom is one: "the open orders". */
const SYNONYM_OF_LATE_VERB = 0.3;

const stemAll = (groups: string[][]) => groups.map((group) => group.map(stemOf));
const VERBS_LIKE = synonymsByWord(stemAll(VERBS));
const NOUNS_LIKE = synonymsByWord(stemAll(NOUNS));

export function readNeed(sentence: string, postings: Postings): Need {
  const text = PHRASES.reduce((text, [phrase, plain]) => text.replace(phrase, plain), sentence);
  const intent = intentOfNeed(text);
  const isKnown = (word: string) => postings.countOf(stemOf(word)) > 0;
  const words = wordsInOrder(text, isKnown);
  // Neighbours are also one term where the catalog spells them as one word.
  const terms = new Set([...words, ...pairsOf(words).filter(isKnown)].map(stemOf));

  const concepts = [...terms].map((term) => {
    const isVerb = term === stemOf(intent.verb ?? "");
    const wordings = strongest([
      [term, 1],
      ...weigh(NOUNS_LIKE.get(term), SYNONYM),
      ...weigh(VERBS_LIKE.get(term), isVerb ? SYNONYM : SYNONYM_OF_LATE_VERB),
      ...weigh(postings.relativesOf(term), RELATIVE),
    ]);
    const isGeneral = (isVerb && VERBS_LIKE.has(term)) || wordings.has("all") || term === "which";
    return { term, wordings, isVerb, isGeneral };
  });
  return { concepts, wordings: strongest(concepts.flatMap(({ wordings }) => [...wordings])), intent };
}

function weigh(terms: Iterable<string> | undefined, weight: number): [string, number][] {
  return [...(terms ?? [])].map((term) => [term, weight]);
}

function strongest(wordings: [string, number][]): Wordings {
  return new Map(wordings.toSorted(([, a], [, b]) => a - b));
}
