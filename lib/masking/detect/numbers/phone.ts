import { ahead, isAt } from "../patterns";
import {
  type Candidate,
  hasDigits,
  isLabelled,
  isPartOfRow,
  looksLikeDate,
  mayBePersonal,
  type NumberForm,
  wholeNumber,
} from "./form";

const EXTENSION = String.raw`(?: ?(?:x|ext\.? ?)\d{1,6})?`;
const LABEL_AFTER = ahead(String.raw`[ (-]{1,3}(?:mobile|cell|fax|phone|office|home|work)\b(?! \w)`, "i");
const DECIMAL_OR_TIME = /^(?:\d+\.\d+|20[0-3]\d[01]\d[0-3]\d|1[5-9]\d{8}(?:\d{3})?)$/;
const SIGNED_DECIMAL = /^\+\d+\.\d{1,7}$/;

function isSaidToBePhone(candidate: Candidate): boolean {
  return isLabelled(candidate, "phone") || isAt(LABEL_AFTER, candidate.text, candidate.end);
}

/** Nine digits are enough only with an area code in brackets, or in four groups or more. */
function hasNationalLength(candidate: Candidate): boolean {
  const least = /^\(|(?: \d+){3}/.test(candidate.written) ? 9 : 10;
  return hasDigits(candidate, least, candidate.written.startsWith("00") ? 15 : 11);
}

export const UNMISTAKABLE_PHONE_FORMS: NumberForm[] = [
  {
    type: "phone",
    why: "has the form of an international phone number",
    pattern: wholeNumber(
      String.raw`(?:\+ ?[1-9]|\(\+[1-9]\d{0,2}\))(?:(?:[ .-]|[ -]?\(|\)[ -]?)?\d){7,14}${EXTENSION}`,
    ),
    accepts: (candidate) =>
      !SIGNED_DECIMAL.test(candidate.written) &&
      !looksLikeDate({ ...candidate, written: candidate.written.replace(/^\+ ?/, "") }) &&
      (candidate.digits.length >= 10 ||
        /^\(?\+\d{1,3}\D/.test(candidate.written) ||
        isSaidToBePhone(candidate)),
  },
  {
    type: "phone",
    why: "has the form of a Korean mobile number",
    pattern: wholeNumber(String.raw`(?:82[ -]?|0)1[016789](?:[ .)-]| - )?\d{3,4}(?:[ .-]| - )?\d{4}`),
    accepts: (candidate) => /^010\D/.test(candidate.written) || mayBePersonal(candidate),
  },
];

export const LOCAL_PHONE_FORMS: NumberForm[] = [
  {
    type: "phone",
    why: "has the form of a North American phone number",
    pattern: wholeNumber(
      String.raw`(?:(?:00)?1[ .-]?)?(?:\(\d{3}\)[ -]?\d{3}[ .-]?|\d{3}-\d{3}-|\d{3}\.\d{3}\.|[2-9]\d\d[ /]\d{3}[ -])\d{4}${EXTENSION}`,
    ),
    accepts: (candidate) =>
      mayBePersonal(candidate) && (/[(-]/.test(candidate.written) || !isPartOfRow(candidate)),
  },
  {
    type: "phone",
    why: "has the form of a Korean phone number",
    pattern: wholeNumber(String.raw`\(?0(?:2|[3-6][1-5]|[78]0|50\d)(?:\) ?|[ .-])\d{3,4}[ .-]\d{4}`),
    accepts: mayBePersonal,
  },
  {
    type: "phone",
    why: "has the form of a national phone number",
    pattern: wholeNumber(
      String.raw`(?:\(0?[1-9]\d{1,3}\) ?|0[1-9]\d{0,3}[ -]|00[1-9]\d{0,2} )\d{2,8}(?:[ -]\d{2,5}){0,3}|0[1-9](?:\.\d\d){4}`,
    ),
    accepts: (candidate) =>
      hasNationalLength(candidate) &&
      mayBePersonal(candidate) &&
      !looksLikeDate(candidate) &&
      !isPartOfRow(candidate),
  },
  {
    type: "phone",
    why: "is a number beside a word for phone",
    pattern: wholeNumber(String.raw`(?:\(\d{1,5}\) ?)?\d{1,12}(?:[ ./-]\d{2,8}){0,5}${EXTENSION}`),
    accepts: (candidate) =>
      hasDigits(candidate, 7, 15) &&
      (isSaidToBePhone(candidate) ||
        (candidate.cue?.kind === "phone" && /\d[ -]\d/.test(candidate.written))) &&
      !looksLikeDate(candidate) &&
      !DECIMAL_OR_TIME.test(candidate.written),
  },
];
