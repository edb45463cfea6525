import {
  ALSO_NOUNS,
  CONJUNCTIONS,
  DESTROYING_VERBS,
  PAYING_VERBS,
  PREAMBLE,
  READING_VERBS,
  RUNNING_VERBS,
  VIEWS,
  WRITING_VERBS,
  wordsOf,
} from "./vocabulary";

/** From the mildest to the gravest. */
const SENSES = [
  ["reads", READING_VERBS],
  ["writes", WRITING_VERBS],
  ["destroys", DESTROYING_VERBS],
  ["runs", RUNNING_VERBS],
  ["pays", PAYING_VERBS],
] as const;

export interface Verb {
  word: string;
  sense: (typeof SENSES)[number][0];
}

/** A description says what its tool does at the start. The rest is mostly about arguments and other tools. */
const OPENING_LENGTH = 400;

export function asVerb(word: string): Verb | undefined {
  const sense = SENSES.find(([, verbs]) => verbs.has(word))?.[0];
  return sense && { word, sense };
}

/** Also knows `creates`, `modifies` and `creating`. A past participle describes a thing, so it is no verb here. */
function asInflectedVerb(word: string): Verb | undefined {
  const stems = [
    word,
    word.replace(/s$/, ""),
    word.replace(/es$/, ""),
    word.replace(/ies$/, "y"),
    word.replace(/ing$/, ""),
    word.replace(/ing$/, "e"),
    word.replace(/(.)\1ing$/, "$1"),
  ];
  return stems.map(asVerb).find(Boolean);
}

export function gravest(verbs: Verb[]): Verb | undefined {
  const rank = (verb: Verb) => SENSES.findIndex(([sense]) => sense === verb.sense);
  return verbs.toSorted((a, b) => rank(b) - rank(a))[0];
}

/** The words of a name that act as verbs: the first that can, any after a conjunction, and any that is never a noun. */
export function verbsInName(words: string[], describedAsRead: boolean): Verb[] {
  const verbs: Verb[] = [];
  // `commit_list` and `order_status` are about a thing, if the description agrees.
  const isSubject = (index: number) =>
    describedAsRead && words.slice(index).some((later) => READING_VERBS.has(later) || VIEWS.has(later));

  for (const [index, word] of words.entries()) {
    const verb = asVerb(word);
    const isJoined = CONJUNCTIONS.has(words[index - 1] ?? "");
    const mayBeNoun = ALSO_NOUNS.has(word) && !isJoined;
    if (verb && !(mayBeNoun && (verbs.length > 0 || isSubject(index)))) verbs.push(verb);
  }
  return verbs;
}

export interface DescribedVerbs {
  /** The verb that the description opens with. */
  leading: Verb | undefined;
  /** Further things that it says the tool does: "… and deletes it", "Creates one if there is none". */
  further: Verb[];
  /** It joins on a word that may be a further verb, or only a noun: "… and transfer fees". */
  mayDoMore: boolean;
}

export function verbsInDescription(description: string): DescribedVerbs {
  const [first = [], ...later] = description
    .slice(0, OPENING_LENGTH)
    .replace(/^(\S+ ){0,3}tool (?=for|to|that)/i, "")
    .split(/[.!?](?:\s|$)|\n\s*\n/)
    .map(wordsOf)
    .filter((sentence) => sentence.length > 0);
  const opener = (sentence: string[]) => sentence.find((word) => !PREAMBLE.has(word)) ?? "";

  const joined = first.flatMap((word, index) =>
    CONJUNCTIONS.has(word) ? opener(first.slice(index + 1)) : [],
  );
  // "Creates…" tells what the tool does, where "Set the limit…" tells the caller what to do.
  const statements = later.map(opener).filter((word) => word.endsWith("s"));
  const changes = [...joined, ...statements]
    .flatMap((word) => asInflectedVerb(word) ?? [])
    .filter(({ sense }) => sense !== "reads");
  return {
    leading: asInflectedVerb(opener(first)),
    further: changes.filter(({ word }) => !ALSO_NOUNS.has(word)),
    mayDoMore: changes.length > 0,
  };
}
