import {
  type Candidate,
  isLabelled,
  isPartOfRow,
  looksLikeTimestamp,
  mayBePersonal,
  type NumberForm,
  wholeNumber,
} from "./form";

/** The first digits and the lengths that the card networks issue. */
const ISSUED =
  /^(?:4\d{12}(?:\d{3}){0,2}|(?:5[0-8]|2[2-7]|35|6\d|9\d)\d{14}|(?:3[47]|50|1800|2131)\d{11,13}(?<=^\d{15})|3[0689]\d{12})$/;
const CARD_WORD = /card|\bcc\b|credit|debit|\bvisa\b|amex|charge|payment|billing|카드/i;
const CARD_WORD_REACH = 80;

const IN_GROUPS = String.raw`\d{4}([ .-])(?:\d{4}\1\d{4}\1\d{1,4}|\d{6}\1\d{4,5})`;
const UNBROKEN = String.raw`\d{12,19}`;

export const CARD_FORMS: NumberForm[] = [
  {
    type: "card",
    why: "passes the card check",
    pattern: wholeNumber(String.raw`\d{4}([ -])\d{4}\1\d{4}\1\d{4}\1\d{3}`),
    accepts: (candidate) => passesLuhn(candidate.digits) && isPlausible(candidate),
  },
  {
    type: "card",
    why: "passes the card check",
    pattern: wholeNumber(`${IN_GROUPS}|${UNBROKEN}`),
    accepts: (candidate) => passesLuhn(candidate.digits) && isPlausible(candidate),
  },
  {
    type: "card",
    why: "is labelled as a card number",
    pattern: wholeNumber(String.raw`${IN_GROUPS}|${UNBROKEN}|\d{4}[ -]\d{4}[ -]\d{4}`),
    accepts: (candidate) => isLabelled(candidate, "card") && !looksLikeTimestamp(candidate),
  },
  {
    type: "card",
    why: "is grouped like a card number",
    pattern: wholeNumber(String.raw`\d{4}([ -])\d{4}\1\d{4}\1\d{4}|3[47]\d\d([ -])\d{6}\2\d{5}`),
    accepts: (candidate) =>
      (/^[3-69]|^(?!19|20)\d{4}-/.test(candidate.written) || candidate.cue?.kind === "card") &&
      mayBePersonal(candidate) &&
      !isPartOfRow(candidate),
  },
];

function isPlausible(candidate: Candidate): boolean {
  if (looksLikeTimestamp(candidate) || !mayBePersonal(candidate)) return false;
  const { text, start, end, digits } = candidate;
  if (ISSUED.test(digits)) return !(digits.startsWith("9") && isPartOfRow(candidate));
  return CARD_WORD.test(text.slice(Math.max(0, start - CARD_WORD_REACH), end + CARD_WORD_REACH));
}

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const value = Number(digits[digits.length - 1 - place]) * (1 + (place % 2));
    sum += value > 9 ? value - 9 : value;
  }
  return sum > 0 && sum % 10 === 0;
}
