// Browser code may import this file.

import { codeAt } from "@/lib/core/code-at";
import { type DataType, personalTypes } from "./data-types";

/** The markers are spelled so that no ordinary text or source code holds them by chance. */
export const HIDDEN_SECRET = "[hidden:secret]";
export const REDACTED = "[hidden:personal]";
/** Stands for a value, or the rest of one, of which nothing useful can be shown. */
const LEFT_OUT = "[***]";

export interface Place {
  start: number;
  end: number;
}

/** Shows enough of a value to tell it from its neighbours. Masking a mask gives the same mask. */
export function partialMask(type: DataType, raw: string): string {
  switch (type) {
    case "secret":
      return HIDDEN_SECRET;
    case "name":
      return maskName(raw);
    case "email":
      return maskEmail(raw);
    case "phone":
      return maskPhone(raw);
    case "address":
      return maskAddress(raw);
    case "birth_date":
      return `${/(?<!\d)(?:19|20)\d\d(?=\D|$|\d{4}$)/.exec(raw)?.[0] ?? "****"}-**-**`;
    case "ip_address":
      return maskIpAddress(raw);
    case "card":
    case "bank_account":
    case "ssn":
      return starOut(raw, 0, 4);
    case "iban":
      return starOut(raw, 2, 4);
    case "resident_number":
      return starOut(raw, 2, 0);
    case "passport":
    case "licence":
      return starOut(raw, 1, 2);
    default:
      return initialOf(raw, 0) || LEFT_OUT;
  }
}

/** A number stays a number: its last four digits where the partial mask shows them, and otherwise zero. */
export function partialNumber(type: DataType, digits: string): string {
  const showsEnd = type === "phone" || type === "card" || type === "bank_account" || type === "ssn";
  return showsEnd && /^\d{8,}$/.test(digits) ? String(Number(digits.slice(-4))) : "0";
}

const SPACE = 0x20;
const STAR = 0x2a;
const FIRST_CJK = 0x2e80;
const LETTER = /^\p{L}/u;
const MOST_INITIALS = 4;

const isDigit = (code: number) => code >= 0x30 && code <= 0x39;
const isAsciiLetter = (code: number) => (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;

/** The count of stars is fixed, so that it does not give the length away. Empty if no letter is at `index`. */
function initialOf(raw: string, index: number): string {
  const code = codeAt(raw, index);
  const initial = raw.charAt(index);
  if (!isAsciiLetter(code) && !LETTER.test(initial)) return "";
  return code >= FIRST_CJK ? `${initial}**` : `${initial}***`;
}

function maskName(raw: string): string {
  let mask = initialOf(raw, 0);
  if (codeAt(raw, 0) >= FIRST_CJK) return mask || LEFT_OUT;
  let space = raw.indexOf(" ");
  for (let words = 1; space !== -1 && words < MOST_INITIALS; words++) {
    const initial = initialOf(raw, space + 1);
    if (initial) mask = mask ? `${mask} ${initial}` : initial;
    space = raw.indexOf(" ", space + 1);
  }
  return mask || LEFT_OUT;
}

function maskEmail(raw: string): string {
  const at = raw.indexOf("@");
  if (at < 1) return LEFT_OUT;
  const first = codeAt(raw, 0);
  return `${at > 1 && (isAsciiLetter(first) || isDigit(first)) ? raw.charAt(0) : ""}***${raw.slice(at)}`;
}

const THREE_GROUPS = /^\d{2,3}-\d{4}-\d{4}$/;

function maskPhone(raw: string): string {
  if (THREE_GROUPS.test(raw)) return `${raw.slice(0, -9)}****${raw.slice(-5)}`;
  return starOut(raw, /^\D{0,2}(\d{1,3})/.exec(raw)?.[1]?.length ?? 0, 4);
}

const KOREAN_PROVINCE =
  /^(?:서울|부산|대구|인천|광주|대전|울산|세종|경기|강원|충[청북남]|전[라북남]|경[상북남]|제주)[가-힣]{0,4}[시도]? /;

function maskAddress(raw: string): string {
  if (codeAt(raw, 0) < FIRST_CJK) return LEFT_OUT;
  return (KOREAN_PROVINCE.exec(raw)?.[0] ?? "") + LEFT_OUT;
}

function maskIpAddress(raw: string): string {
  const network = /^\d{1,3}\.\d{1,3}\./.exec(raw)?.[0];
  if (network) return `${network}***.***`;
  return `${/^[\da-f]{1,4}(?=:)/i.exec(raw)?.[0] ?? "0"}:****:****`;
}

const LONGEST_NUMBER = 48;
const FEWEST_HIDDEN = 3;

/** Keeps the separators, and the first and last characters as far as enough is hidden between them. */
function starOut(raw: string, head: number, tail: number): string {
  if (raw.length > LONGEST_NUMBER) return LEFT_OUT;
  const isSeparator = (code: number) => code >= SPACE && code < 0x30 && code !== STAR;
  let length = 0;
  for (let index = 0; index < raw.length; index++) if (!isSeparator(codeAt(raw, index))) length++;
  if (length - tail < FEWEST_HIDDEN || raw === LEFT_OUT) return LEFT_OUT;

  const firstHidden = length - tail - head >= FEWEST_HIDDEN ? head : 0;
  let mask = "";
  for (let index = 0, seen = 0; index < raw.length; index++) {
    const isKept = isSeparator(codeAt(raw, index)) || ++seen <= firstHidden || seen > length - tail;
    mask += isKept ? raw.charAt(index) : "*";
  }
  return mask;
}

const PSEUDONYM_DIGITS = 16;
const LONGEST_PSEUDONYM = 48;
const PSEUDONYM =
  /pii_(?:([a-z\d]{16})@masked\.invalid|[a-z]{2,12}(?:_[a-z]{2,12})?_([a-z\d]{16})(?![a-z\d]))/gi;

/** `digest` is hex or base32, of which 16 characters are used. The result needs no quoting in SQL, JSON or a URL. */
export function formatPseudonym(type: DataType, digest: string): string {
  const id = digest.slice(0, PSEUDONYM_DIGITS).toLowerCase();
  if (type === "email") return `pii_${id}@masked.invalid`;
  return `pii_${type.startsWith("custom:") ? "custom" : type}_${id}`;
}

/** `pseudonym` is spelled as `formatPseudonym` spells it, whatever letter case the text uses. */
export function findPseudonyms(text: string): (Place & { pseudonym: string })[] {
  if (!/pii_/i.test(text)) return [];
  return Array.from(text.matchAll(PSEUDONYM), ({ index, 0: found }) => ({
    start: index,
    end: index + found.length,
    pseudonym: found.toLowerCase(),
  }));
}

/** An admin's types all have one spelling, so their names cannot be told. */
export function typeOfPseudonym(pseudonym: string): DataType {
  if (pseudonym.includes("@")) return "email";
  const type = pseudonym.slice("pii_".length, -PSEUDONYM_DIGITS - 1);
  return personalTypes.find((personal) => personal === type) ?? "custom:value";
}

/** The end of `pii_passport_…` reads as a labelled number. */
export function isInPseudonym(text: string, start: number, end: number): boolean {
  if (end - start > LONGEST_PSEUDONYM) return false;
  const from = Math.max(0, end - LONGEST_PSEUDONYM);
  const around = findPseudonyms(text.slice(from, start + LONGEST_PSEUDONYM));
  return around.some((place) => from + place.start <= start && from + place.end >= end);
}

/** Whether the whole of a value is a marker, a pseudonym or a partial mask of its type. */
export function isMask(type: DataType, value: string): boolean {
  if (value.startsWith("[hidden"))
    return value === HIDDEN_SECRET || value === REDACTED || value === "[hidden]";
  if (value.startsWith("pii_")) return findPseudonyms(value)[0]?.pseudonym === value;
  return value.includes("*") && (value === LEFT_OUT || partialMask(type, value) === value);
}

export { findMasks } from "./mask-shapes";
