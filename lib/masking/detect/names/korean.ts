import type { Span } from "../../data-types";
import { ahead, behind, eachMatch, endOf, FOUND, isAt } from "../patterns";
import {
  CLOSING_SYLLABLES,
  FREQUENT_FAMILY,
  HONORIFICS,
  LABELS,
  OPENING_SYLLABLES,
  ORDINARY_WORDS,
  OTHER_FAMILY,
  PARTICLES,
  TELLING_SYLLABLES,
  TWO_SYLLABLE_FAMILY,
} from "./korean-words";
import { koreanGivenNames } from "./lists";

const FAMILY_NAME = new RegExp(
  `(?<![가-힣])(?:${TWO_SYLLABLE_FAMILY}(?=[가-힣]{2})|[${FREQUENT_FAMILY}${OTHER_FAMILY}])(?=[가-힣])`,
  "g",
);
const WORD_ENDS = ahead(`(?<=[가-힣])(?:${HONORIFICS}님?)?${PARTICLES}?(?![가-힣])`);
const HONORIFIC_AFTER = ahead(`(?: ?${HONORIFICS}[님분]?| [군양])${PARTICLES}?(?![가-힣])`);
const RESPECT_AFTER = ahead(` ?[님씨]${PARTICLES}?(?![가-힣])`);
/** An age, a sex, a seal or other personal data. */
const DETAILS_AFTER = ahead(
  String.raw` ?\((?:만 ?)?(?:\d{1,3}세|[남여][,/)성]|인\)|서명|${FOUND})|[ ,/|]{1,3}${FOUND}`,
);
const FIELD_BEFORE = behind(
  String.raw`(?:${LABELS}|성 {1,3}명)(?:\([가-힣]{1,4}\))?["'*\]]{0,2} ?[:=|)][\s"'*]{0,4}`,
);
const ROLE_BEFORE = behind(`(?:${LABELS}|${HONORIFICS})[은는]? `);
/** Most Korean words for a person's role end in one of these syllables. */
const ROLE_FIELD_BEFORE = behind(String.raw`(?:[가-힣][자인원관주]명?|${HONORIFICS})\)? ?: ?`);
const FIELD_ENDS = ahead(String.raw` ?(?:$|[\n\r(,/|"'])`);
const COMPANY_BEFORE = behind(String.raw`(?:\(주\)|㈜|주식회사) ?`);

interface Candidate {
  text: string;
  start: number;
  end: number;
  family: string;
  given: string;
}

export function findKoreanNames(text: string): Span[] {
  const spans: Span[] = [];
  eachMatch(FAMILY_NAME, text, ({ index: start, 0: family }) => {
    for (const length of [2, 1]) {
      const end = start + family.length + length;
      if (!isAt(WORD_ENDS, text, end)) continue;
      const candidate = { text, start, end, family, given: text.slice(end - length, end) };
      const why = length === 2 ? reasonForUsualName(candidate) : reasonForShortName(candidate);
      if (!why) continue;
      if (ORDINARY_WORDS.has(text.slice(start, end)) || isAt(COMPANY_BEFORE, text, start)) return;
      spans.push({ start, end, type: "name", why });
      return;
    }
  });
  return spans;
}

/** Whether the words around this one could make a name of it. */
export function mayHoldKoreanName(word: string): boolean {
  let isPossible = false;
  eachMatch(FAMILY_NAME, word, (family) => {
    const given = endOf(family);
    const isShort = FREQUENT_FAMILY.includes(family[0]) && CLOSING_SYLLABLES.has(word.charAt(given));
    const isUsual =
      OPENING_SYLLABLES.has(word.charAt(given)) || CLOSING_SYLLABLES.has(word.charAt(given + 1));
    isPossible ||=
      (isUsual && isAt(WORD_ENDS, word, given + 2)) || (isShort && isAt(WORD_ENDS, word, given + 1));
  });
  return isPossible;
}

function reasonForUsualName({ text, start, end, family, given }: Candidate): string | undefined {
  const closing = given.charAt(1);
  const opens = OPENING_SYLLABLES.has(given.charAt(0));
  const closes = CLOSING_SYLLABLES.has(closing);
  if (!opens && !closes) return undefined;

  const frequent = family.length === 2 || FREQUENT_FAMILY.includes(family);
  const listed = koreanGivenNames().has(given);
  // "이상은" is more often a noun and its particle than a person.
  const nameLike = listed || (opens && closes && !"은이의만".includes(closing));
  const labelled = isAt(FIELD_BEFORE, text, start);

  if (nameLike && (isAt(HONORIFIC_AFTER, text, end) || isAt(DETAILS_AFTER, text, end))) {
    return "is followed by a title or by personal details";
  }
  if (nameLike && (labelled || isAt(ROLE_FIELD_BEFORE, text, start) || isAt(ROLE_BEFORE, text, start)))
    return "follows a word for a person";
  if (labelled && isAt(FIELD_ENDS, text, end) && !"팀부과실명".includes(closing))
    return "follows a word for a person";
  if (!frequent) return undefined;
  if (isAt(RESPECT_AFTER, text, end) && !isAt(HONORIFIC_AFTER, text, end - 2))
    return "is followed by an honorific";
  const telling = listed || TELLING_SYLLABLES.has(closing) || "김박곽".includes(family);
  return nameLike && telling ? "reads as a Korean family name and given name" : undefined;
}

/** Most words of two syllables are not names, so only a label or an honorific counts. */
function reasonForShortName({ text, start, end, family, given }: Candidate): string | undefined {
  if (!FREQUENT_FAMILY.includes(family) || !CLOSING_SYLLABLES.has(given)) return undefined;
  const labelled = isAt(FIELD_ENDS, text, end) && isAt(FIELD_BEFORE, text, start);
  const addressed = text[end] === " " && isAt(RESPECT_AFTER, text, end);
  const isTitle = isAt(HONORIFIC_AFTER, text, start);
  return (labelled || addressed) && !isTitle ? "is labelled or addressed as a person" : undefined;
}
