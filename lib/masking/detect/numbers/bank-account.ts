import { ahead, isAt } from "../patterns";
import { type Candidate, hasDigits, isLabelled, looksLikeDate, type NumberForm, wholeNumber } from "./form";

const CURRENCY_AFTER = ahead(" ?(?:원|won|KRW|USD|EUR|GBP|dollars|euros)");
const BANK_AFTER = ahead(String.raw` ?\(?[가-힣A-Z]{0,6}(?:은행|뱅크|농협|계좌)`);
const PHONE = /^0\d{1,2}-\d{3,4}-\d{4}$|^1[5-8]\d\d-\d{4}$/;

/** Accounts have no common form or check digit, so only the words beside one can tell. */
export const BANK_ACCOUNT_FORMS: NumberForm[] = [
  {
    type: "bank_account",
    why: "is a number beside a bank's name or a word for account",
    pattern: wholeNumber(String.raw`\d{2,17}(?:-\d{1,10}){1,4}|\d{2,6}(?: \d{2,7}){1,4}|\d{6,18}`),
    accepts: (candidate) =>
      hasDigits(candidate, 6, 20) &&
      (isLabelled(candidate, "bank_account") || isGroupedNearBank(candidate)) &&
      !looksLikeDate(candidate) &&
      !PHONE.test(candidate.written) &&
      !isAt(CURRENCY_AFTER, candidate.text, candidate.end),
  },
];

function isGroupedNearBank(candidate: Candidate): boolean {
  const { text, end, written, cue } = candidate;
  if (!written.includes("-") || !hasDigits(candidate, 11, 14)) return false;
  return cue?.kind === "bank_account" || (!cue?.direct && isAt(BANK_AFTER, text, end));
}
