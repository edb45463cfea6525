import type { Span } from "../../data-types";
import { ahead, anyOf, behind, eachMatch, endOf, isAt, LETTER, LOWER, matchAt, UPPER } from "../patterns";
import { type Evidence, evidenceFor, followsTitle, isIntroduced, NAMING, TITLES } from "./latin-context";
import { describeWord, isCommonWord, isPlace, PARTICLES, type Word } from "./latin-words";

const CAPITALISED = `(?:Ma?c|[ODL]['’]|D[ei]|L[ae])?[${UPPER}][${LOWER}]{1,24}(?:-${LETTER}[${LOWER}]{1,24})?`;
const IN_CAPITALS = `[${UPPER}]{2,20}(?= [${UPPER}]{2})|(?<=[${UPPER}]{2} )[${UPPER}]{2,20}`;
const WORD = String.raw`(?:${CAPITALISED}|${IN_CAPITALS})(?!${LETTER}|[\d_]|\*{3})`;
const INITIALS = String.raw`(?:[${UPPER}](?:\.(?:[${UPPER}]\.)?)? ){0,2}`;
const CAPITAL = new RegExp(`[${UPPER}]+`, "g");
const PHRASE = ahead(
  String.raw`(?<!(?<!\\)${LETTER}|[\d_])(?![AI] )${INITIALS}${WORD}(?: (?:${anyOf(PARTICLES)} ){0,2}${INITIALS}${WORD}){0,7}`,
);
const TITLE = new RegExp(`^${anyOf(TITLES)}$`);
const IN_SENTENCE_BEFORE = behind("[a-z],? ");
const IN_SENTENCE_AFTER = ahead(`(?:['’]s|,)? [a-z]|: ?["“]?[A-Z][a-z']* `);
const GIVEN_AFTER_COMMA = ahead(`, (${CAPITALISED})(?!${LETTER}| [${UPPER}])`);
const MOST_WORDS = 6;

const NAME = /name/gi;
const AFTER_NAMING = ahead(
  String.raw`(?<=${NAMING})(?: is|'s|["'*]{0,2} ?:)[ "'*]{1,4}(${LETTER}{2,20}(?: ${LETTER}{2,20}){0,2})(?!\w|[.(]\w)`,
  "i",
);

export function findLatinNames(text: string): Span[] {
  const spans: Span[] = [];
  eachMatch(CAPITAL, text, ({ index }) => {
    const phrase = matchAt(PHRASE, text, index);
    if (!phrase) return;
    CAPITAL.lastIndex = endOf(phrase);
    // Most capitals only open a sentence.
    if (isCommonWord(phrase[0]) && !isIntroduced(text, index)) return;

    const words = wordsOf(phrase[0], phrase.index);
    for (const [first, word] of words.entries()) {
      const found = word.start >= (spans.at(-1)?.end ?? 0) && nameFrom(text, words, first);
      if (found) spans.push(found);
    }
  });
  return spans;
}

/** In chat and in forms people write names in one case. Only an outright "my name is" tells then. */
export function findUncapitalisedNames(text: string): Span[] {
  const spans: Span[] = [];
  eachMatch(NAME, text, (word) => {
    const match = matchAt(AFTER_NAMING, text, endOf(word));
    if (!match?.[1]) return;
    const words = wordsOf(match[1], endOf(match) - match[1].length);
    const stop = words.findIndex((word) => word.common || !(word.given || word.family));
    const name = stop < 0 ? words : words.slice(0, stop);
    if (name.length > 0) spans.push(spanOf(name, "is given as someone's name"));
  });
  return spans;
}

function wordsOf(phrase: string, start: number): Word[] {
  let position = start;
  return phrase.split(" ").map((written) => {
    const word = describeWord(written, position);
    position = word.end + 1;
    return word;
  });
}

function nameFrom(text: string, words: Word[], first: number): Span | undefined {
  const head = words[first] as Word;
  if (head.particle) return undefined;
  if (head.common && !head.given && !head.family && !followsTitle(text, head.start)) return undefined;
  if (TITLE.test(text.slice(head.start, head.end))) return undefined;
  const name = longestName(words, first);
  const before = words[first - 1];
  const after = words[first + name.length];
  const last = name.at(-1) as Word;
  if (last.initial) return undefined;

  const evidence = evidenceFor(text, head.start, last.end);
  if (evidence === "title") return spanOf(name, "follows a title");
  if (after?.endsThing || head.endsThing || head.startsThing || before?.startsThing) return undefined;
  if (evidence === "strong") return spanOf(name, "is introduced as a person");
  if (name.length > 1) {
    if (isPlace(text.slice(head.start, last.end))) return undefined;
    return isFullName(name, evidence) ? spanOf(name, "reads as a given name and a family name") : undefined;
  }
  const given = head.family && matchAt(GIVEN_AFTER_COMMA, text, head.end)?.[1];
  if (given && !head.common && !head.thing && !head.given) {
    const word = describeWord(given, head.end + 2);
    if (word.plainlyGiven) return spanOf([head, word], "reads as a family name and a given name");
  }
  return !after && isLoneName(text, head, evidence, before) ? spanOf(name, "is a known name") : undefined;
}

/** The first word, and those after it that could belong to the same name. */
function longestName(words: Word[], first: number): Word[] {
  let end = first + 1;
  for (let next = end; next < Math.min(words.length, first + MOST_WORDS); next++) {
    const word = words[next] as Word;
    if (word.initial || word.particle) continue;
    if (word.endsThing || (word.common && !word.family && !words[next - 1]?.initial)) break;
    end = next + 1;
  }
  return words.slice(first, end);
}

function isFullName(name: Word[], evidence: Evidence): boolean {
  const head = name[0] as Word;
  const last = name.at(-1) as Word;
  if (head.initial) return last.family && !last.common && evidence !== "against";
  if (name.some((word) => word.initial))
    return head.plainlyGiven || ((!head.common || head.given) && (last.family || !last.common));
  if (head.common && evidence === "weak") return head.given;
  if (head.common) return head.englishGiven && last.family && !(last.common && evidence === "against");
  if ((head.given && last.family) || (head.comesFirst && !last.thing)) return true;
  if (evidence === "against" || (head.thing && !head.given)) return false;
  if (evidence === "weak") return true;
  return (
    head.plainlyGiven ||
    (head.given && !head.thing && !last.thing) ||
    // Many given names are places too, as Sofia and Austin are.
    (head.englishGiven && !last.thing && !last.common) ||
    (last.family && !last.common && !last.thing)
  );
}

function isLoneName(text: string, word: Word, evidence: Evidence, before: Word | undefined): boolean {
  if (evidence === "weak") return !word.common && !word.thing && (word.given || word.family);
  if (evidence === "against" || !(word.plainlyGiven || word.plainlyFamily) || (before && !before.common))
    return false;
  return isAt(IN_SENTENCE_BEFORE, text, word.start) || isAt(IN_SENTENCE_AFTER, text, word.end);
}

function spanOf(name: Word[], why: string): Span {
  return { start: (name[0] as Word).start, end: (name.at(-1) as Word).end, type: "name", why };
}
