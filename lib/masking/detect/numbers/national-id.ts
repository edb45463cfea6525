import { isInKorean } from "./cues";
import {
  type Candidate,
  isLabelled,
  looksLikeTimestamp,
  mayBePersonal,
  type NumberForm,
  wholeNumber,
} from "./form";

const BIRTH_DATE = String.raw`\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])`;
const RESIDENT_WEIGHTS = [2, 3, 4, 5, 6, 7, 8, 9, 2, 3, 4, 5];

export const NATIONAL_ID_FORMS: NumberForm[] = [
  {
    type: "resident_number",
    why: "is labelled as a resident or foreigner number",
    pattern: wholeNumber(String.raw`\d{6} ?-? ?\d{7}`),
    accepts: (candidate) =>
      isLabelled(candidate, "resident_number") ||
      (candidate.cue?.kind === "resident_number" && candidate.written.includes("-")),
  },
  {
    type: "resident_number",
    why: "has the form of a resident or foreigner number",
    pattern: wholeNumber(String.raw`${BIRTH_DATE}(?: ?- ?\d| [1-8])\d{6}`),
    accepts: (candidate) => mayBePersonal(candidate) || hasIdLabel(candidate),
  },
  {
    type: "resident_number",
    why: "has the form of a resident or foreigner number",
    // A slip in the date still leaves the rest of someone's number.
    pattern: wholeNumber(String.raw`\d{6}-[1-8]\d{6}`),
    accepts: (candidate) => !candidate.cue?.direct && isInKorean(candidate.text, candidate.start),
  },
  {
    type: "resident_number",
    why: "has the form of a resident or foreigner number",
    pattern: wholeNumber(String.raw`${BIRTH_DATE}[1-8]\d{6}`),
    accepts: (candidate) =>
      !candidate.cue?.direct &&
      !looksLikeTimestamp(candidate) &&
      (isInKorean(candidate.text, candidate.start) || hasCheckDigit(candidate.digits)),
  },
  {
    type: "ssn",
    why: "has the form of a US Social Security number",
    pattern: wholeNumber(String.raw`(?!000)\d{3}-(?!00)\d\d-(?!0000)\d{4}`),
    accepts: (candidate) => mayBePersonal(candidate) || hasIdLabel(candidate),
  },
  {
    type: "ssn",
    why: "is labelled as a US Social Security number",
    pattern: wholeNumber(String.raw`\d{3}[ .-]?\d\d[ .-]?\d{4}`),
    accepts: ({ cue }) => cue?.kind === "ssn",
  },
  {
    type: "licence",
    why: "has the form of a Korean driving licence number",
    pattern: wholeNumber(
      String.raw`[12]\d-\d\d-\d{6}-\d\d|(?<=(?:서울|부산|경기|강원|[충전경][북남]|제주|대구|인천|광주|대전|울산)[ -]?)\d\d-\d{6}-\d\d`,
    ),
    accepts: (candidate) => !candidate.cue?.direct,
  },
];

/** "ID" before one of these forms means a person's identity, not a row's key. */
function hasIdLabel({ text, start }: Candidate): boolean {
  return /id\W*(?:(?:number|no|is)\W+)*$/i.test(text.slice(Math.max(0, start - 20), start));
}

/** Numbers issued since October 2020 have no check digit, so it can only ever be evidence in favour. */
function hasCheckDigit(digits: string): boolean {
  const sum = RESIDENT_WEIGHTS.reduce((total, weight, index) => total + weight * Number(digits[index]), 0);
  return (11 - (sum % 11)) % 10 === Number(digits[12]);
}
