import type { DataType } from "../data-types";
import { describeWord } from "../detect/names/latin-words";
import type { Field } from "./field";

const ONE_ADDRESS = /^[^\s@,;<>"]{1,64}@[\p{L}\d.-]{1,255}$/u;
const ONE_ASCII_ADDRESS = /^[\w.+-]{1,64}@[\w.-]{1,255}$/;
const FIVE_DIGITS = /^(?:\D{0,24}\d){5}/;
const SEVEN_DIGITS = /^(?:\D{0,24}\d){7}/;
const IP_ADDRESS = /^(?:\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{0,4}(?::[\da-f]{0,4}){2,7})$/i;
const NOBODYS_IP_ADDRESS = /^(?:127\.|0\.0\.0\.0|::1?$)/;
const NO_VALUE =
  /^(?:n\/?a|none|null|nil|unknown|undefined|anonymous|true|false|string|없음|미상|[^\p{L}\d]*)$/iu;
const LONGEST_NO_VALUE = 9;
/** A URL, a host, a path, a wallet, a range of cells: one token, with what no street or person is called. */
const TECHNICAL = /^(?:0x|[^\s가-힣]*?[/:@!_\d]|[a-z\d-]+\.[a-z])/;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
const UUID_LENGTH = 36;
const TIMESTAMP = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d(?::?\d\d)?)?)?$/;
const CAPITALISED_WORDS =
  /^\p{Lu}[\p{L}'’.-]{0,30}(?:,? (?:\p{Lu}[\p{L}'’.-]{0,30}|van|von|der?|da|del|bin|al)){1,3}$/u;
const KOREAN_NAME = /^[가-힣]{2,4}$/;
const NOT_A_PERSON =
  /\b(?:inc|ltd|llc|corp|co|gmbh|team|group|bot|support|admin|system|services?|desktop|code|actions)\b|(?:팀|부|사|자|실|센터|고객|회원|없음)$/i;
const TOKEN = /^(?:(?:Bearer|Basic) \S{8,}|(?![/~])(?=\S*\d)\S{12,}|\w+=\S{8,}.*)$/;

/** The type of a value in a field that is named for `type`. Undefined if it is something else, such as `n/a`. */
export function typeOfValue(type: DataType, value: string, isWeak: boolean): DataType | undefined {
  if (value.length <= LONGEST_NO_VALUE && NO_VALUE.test(value)) return undefined;
  switch (type) {
    case "email":
      return ONE_ASCII_ADDRESS.test(value) || ONE_ADDRESS.test(value) ? type : undefined;
    case "name":
      if (isWeak) return looksLikeName(value) ? type : undefined;
      return isWords(value) ? type : undefined;
    case "address":
      return isWords(value) ? type : undefined;
    case "secret":
      return !isWeak || TOKEN.test(value) ? type : undefined;
    case "ip_address":
      return IP_ADDRESS.test(value) && !NOBODYS_IP_ADDRESS.test(value) ? type : undefined;
    case "birth_date":
      return /\d/.test(value) ? type : undefined;
    default:
      return (type === "phone" ? SEVEN_DIGITS : FIVE_DIGITS).test(value) &&
        !(value.length === UUID_LENGTH && UUID.test(value))
        ? type
        : undefined;
  }
}

function isWords(value: string): boolean {
  if (value.includes(" ")) return !value.startsWith("{") && !value.startsWith('["');
  return !TECHNICAL.test(value);
}

function looksLikeName(value: string): boolean {
  if (NOT_A_PERSON.test(value)) return false;
  return KOREAN_NAME.test(value) || (CAPITALISED_WORDS.test(value) && !value.split(" ").every(isOnlyAWord));
}

/** As both are in `Platform Engineering`. */
function isOnlyAWord(written: string): boolean {
  const { common, given, family } = describeWord(written, 0);
  return common && !given && !family;
}

/** A timestamp or a UUID, in which no detector need look. */
export function isInert(value: string): boolean {
  return TIMESTAMP.test(value) || (value.length === UUID_LENGTH && UUID.test(value));
}

/** Now and then a part of a UUID passes a checksum. */
export function isInUuid(text: string, start: number, end: number): boolean {
  if (end - start > UUID_LENGTH) return false;
  return UUID.test(text.slice(Math.max(0, end - UUID_LENGTH), start + UUID_LENGTH));
}

/** Whether what a detector found is better explained by the field that holds it. */
export function isExplainedBy({ harmless, meaning }: Field, type: DataType, found: string): boolean {
  // A song may be called after a street, but a `city` that holds one is an address.
  if (harmless === "label") return type === "name" || (type === "address" && !meaning.harmless);
  if (harmless === "version") return type === "ip_address" || type === "phone";
  const isPlainNumber =
    /^[1-9][\d.]*$/.test(found) && (type === "phone" || type === "card" || type === "bank_account");
  return harmless === "identifier" && isPlainNumber;
}
