import type { Span } from "../data-types";
import { ahead, anyOf, behind, eachMatch, endOf, matchAt, reachBack } from "./patterns";

const MONTH = String.raw`(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?`;
const DAY = String.raw`\d{1,2}(?:st|nd|rd|th)?`;
const DATE = `(?<!\\d)(?:${[
  String.raw`\d{1,4}(?:[-/]|\. ?)\d{1,2}(?:[-/]|\. ?)\d{1,4}`,
  String.raw`\d{2,4}년 ?\d{1,2}월 ?\d{1,2}일`,
  String.raw`${MONTH} ${DAY},? \d{4}`,
  String.raw`${DAY}[ -](?:of )?${MONTH},?[ -]\d{2,4}`,
  String.raw`(?:19|20)?\d\d[01]\d[0-3]\d`,
].join("|")})(?!\\d)`;

const LABEL = /birth|\bborn\b|\bd\.?o\.?b\b|\bb-?day|생년월일|생일|출생/gi;
const FILLER = anyOf("date day is was on the of [a-z]{3,6}day 일자? 은 는 이 가 양력 음력");
const PLACE = `(?: in [a-z ,]{2,30}? on)?`;
const DATE_AFTER_LABEL = ahead(String.raw`${PLACE}(?:[\s"'*:=.,|()_-]|${FILLER}){0,14}(${DATE})`, "i");

const BORN_SUFFIX = /생(?<=[\d일.] ?생)(?![산성략활각존명])|출생/g;
const DATE_BEFORE_SUFFIX = behind(`${DATE}\\.? ?`, "i");

/** Only the words beside a date can tell that it is someone's birthday. */
export function findBirthDates(text: string): Span[] {
  const spans: Span[] = [];
  const add = (start: number, end: number) =>
    spans.push({ start, end, type: "birth_date", why: "is a date beside a word for birth" });

  eachMatch(LABEL, text, (label) => {
    const match = matchAt(DATE_AFTER_LABEL, text, endOf(label));
    if (match?.[1]) add(endOf(match) - match[1].length, endOf(match));
  });
  eachMatch(BORN_SUFFIX, text, ({ index }) => {
    const length = reachBack(DATE_BEFORE_SUFFIX, text, index);
    if (length > 0) add(index - length, text[index - 1] === " " ? index - 1 : index);
  });
  return spans;
}
