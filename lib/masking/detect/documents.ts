import type { Span } from "../data-types";
import { cueBefore, isInKorean } from "./numbers/cues";
import { ahead, anyOf, eachMatch, endOf, matchAt } from "./patterns";

const LABEL =
  /(passport|여권)|driv(?:er'?’?s?|ing)[ _-]?licen[cs]e|licen[cs]e(?=[ _-]?(?:number|no\b|#))|\bDL(?=[ #:])|면허증?/gi;
const FILLER = anyOf("number num no id is was reads of 번호 는 은 가 이");
const NUMBER_AFTER_LABEL = ahead(
  String.raw`(?:[\s"'*:=#.,|()_-]|${FILLER}){0,12}((?:[가-힣]{2} ?)?(?=[a-z -]{0,6}\d)(?:[a-z]{1,2} (?=\d))?[a-z\d]{1,18}(?:-[a-z\d]{1,8}| \d{2,7}\b){0,4})(?![\w*]|-\*)`,
  "i",
);
const DATE = /^\d{4}-\d\d-\d\d$|^\d\d-\d\d-\d{4}$/;

/** Passports issued since 2021 have a letter in the middle. */
const KOREAN_PASSPORT = /\b[MSRODG]\d{3}[\dA-Z]\d{4}\b/g;

/** Passports and driving licences, whose numbers may hold letters. */
export function findDocumentNumbers(text: string): Span[] {
  const spans: Span[] = [];
  eachMatch(LABEL, text, (label) => {
    const match = matchAt(NUMBER_AFTER_LABEL, text, endOf(label));
    const number = match?.[1];
    if (!number || number.replace(/\D/g, "").length < 5 || DATE.test(number)) return;
    const end = endOf(match);
    const type = label[1] ? "passport" : "licence";
    spans.push({ start: end - number.length, end, type, why: `is labelled as a ${type} number` });
  });
  eachMatch(KOREAN_PASSPORT, text, (match) => {
    const start = match.index;
    if (text[start - 1] === "-" || text[endOf(match)] === "-") return;
    if (!isInKorean(text, start) || cueBefore(text, start)?.kind === "other") return;
    spans.push({
      start,
      end: endOf(match),
      type: "passport",
      why: "has the form of a Korean passport number",
    });
  });
  return spans;
}
