import type { Span } from "../../data-types";
import {
  ahead,
  anyOf,
  behind,
  eachMatch,
  endOf,
  isAt,
  LETTER,
  LOWER,
  reach,
  reachBack,
  UPPER,
} from "../patterns";
import {
  BREAK,
  ENGLISH_TYPE,
  FLAT,
  JOINED_TYPE,
  LANDSCAPE_TYPE,
  LEADING_TYPE,
  LINKS,
  NAME,
  NAMES,
  POSTCODE,
  TOWN,
  TRAILING_TYPE,
  UNIT,
} from "./street-parts";

const NUMBER = /\d(?<![\w$€£#+-]\d|\d[.,:/]\d)\d{0,5}(?:[-/]\d{1,4}|[A-Za-z])?(?![\w%]|[.,:/-]\d)/g;
/** A quick test that spares most numbers the rest. */
const BESIDE_A_NAME = ahead(
  String.raw`(?<=(?:[${UPPER}][${UPPER}${LOWER}'’-]{0,40}\.?|${TRAILING_TYPE}|box|n[º°o]\.?),? ?)|[\w/-]{1,12},? (?:[${UPPER}]|\d{1,3}[a-z]{2} |(?:[${LOWER}\d]{2,20} ){0,2}(?:st|r[odu]|a[vl]|b[dlo]|ch|im|qu|ul))`,
);

const STREET_NAME = String.raw`(?:(?:${NAME}|\d{1,3}(?:st|nd|rd|th)) ){1,4}`;
const DIRECTION = String.raw`(?:[NS][EW]?|[EW]|North|South|East|West)\b`;
const FUNCTION_WORD = anyOf("the a an of on in to for and or per by from more other way lane");
const STREET_AFTER = ahead(
  `,? (?:${[
    `${STREET_NAME}${ENGLISH_TYPE}(?!${LETTER})(?<!${anyOf("Hard Flash Disk Google State USB Test Wheel")} Drive)(?: ${DIRECTION})?`,
    `(?:(?!${FUNCTION_WORD} )[a-z\\d]{2,20} ){1,2}${anyOf("street avenue ave boulevard blvd st rd road")}\\b`,
    `(?:bis |ter )?${LEADING_TYPE} ${NAMES}`,
    `rue ${LINKS}[${LOWER}-]{3,30}`,
    "Broadway",
  ].join("|")})`,
);
const STREET_BEFORE = behind(
  `(?<!${LETTER})(?:${[
    `[${UPPER}][${UPPER}${LOWER}-]{2,30}${JOINED_TYPE}`,
    `${NAME}(?: ${NAME})?[ -]${TRAILING_TYPE}`,
    `${LEADING_TYPE} ${NAMES}`,
  ].join("|")}),? (?:n[º°o]\\.? ?)?`,
);
const BOX_BEFORE = behind(
  String.raw`\b(?:P\.? ?O\.? ?Box|Post Office Box|Postfach|Postbus|(?:PSC|Unit) \d{1,5},? Box|[AFD]PO,? A[AEP]) `,
  "i",
);

const LANDSCAPE_AFTER = ahead(` ${STREET_NAME}${LANDSCAPE_TYPE}(?=, ${TOWN})`);
const NAMES_AFTER = ahead(`,? ${NAMES}`);
const NAMES_BEFORE = behind(`(?<!${LETTER})${NAMES},? `);
const NOT_A_STREET = new RegExp(
  `\\b${anyOf(`Jan(?:uary)? Feb(?:ruary)? Mar(?:ch)? Apr(?:il)? May June? July? Aug(?:ust)? Sep(?:tember)? Oct(?:ober)?
    Nov(?:ember)? Dec(?:ember)? Copyright Version Step Page Chapter Section Order Invoice`)}\\b`,
);
const LABEL_BEFORE = behind(
  String.raw`\b(?:(?<!(?:ip|mac|mail|web|memory) )address(?: is)?|(?:lives?|living|lived|resides?|residing|located) (?:at|on))["'*]{0,2}:?[\s"'*]{1,8}`,
  "i",
);
const FLAT_AFTER = ahead(`${BREAK}${FLAT}`);
const PLAIN_POSTCODE = /[A-Z]{2},? \d{5}|\d[A-Z]{2}$|[A-Z]\d$|^[,\s]+\d{4,5} [A-ZÀ-Ž][a-zß-ž]|[a-z], \d{5}$/;

const UNIT_BEFORE = behind(`${UNIT},? `);
const UNITS_AFTER = ahead(String.raw`(?:\.?${BREAK}${UNIT}){1,2}`);
const TOWN_AND_POSTCODE = ahead(
  String.raw`\.?${BREAK}(?:(?:${TOWN}${BREAK}{1,2}){1,3}${POSTCODE}|(?:[A-Z]{1,2}-)?${POSTCODE} ${TOWN})`,
);
const TOWN_ALONE = ahead(String.raw`, ${TOWN}(?:, [A-Z]{2}\b)?`);

/** Every address has a house or box number, so the search starts from numbers and looks both ways. */
export function findStreetAddresses(text: string): Span[] {
  const spans: Span[] = [];
  eachMatch(NUMBER, text, (number) => {
    const street = isAt(BESIDE_A_NAME, text, number.index) && streetAround(text, number.index, endOf(number));
    if (!street) return;
    const start = street.start - reachBack(UNIT_BEFORE, text, street.start);
    const unitsEnd = street.end + reach(UNITS_AFTER, text, street.end);
    const end = unitsEnd + (reach(TOWN_AND_POSTCODE, text, unitsEnd) || reach(TOWN_ALONE, text, unitsEnd));
    spans.push({ start, end, type: "address", why: street.why });
    NUMBER.lastIndex = end;
  });
  return spans;
}

function streetAround(text: string, start: number, end: number): Omit<Span, "type"> | undefined {
  const box = reachBack(BOX_BEFORE, text, start);
  if (box > 0) return { start: start - box, end, why: "is a post office box" };

  const after = reach(STREET_AFTER, text, end) || reach(LANDSCAPE_AFTER, text, end);
  const before = reachBack(STREET_BEFORE, text, start);
  if (after + before > 0)
    return { start: start - before, end: end + after, why: "is a house number and a street" };

  const why = "is a number and a name, within an address";
  const following = end + reach(NAMES_AFTER, text, end);
  if (following > end && isWithinAddress(text, start, following)) return { start, end: following, why };
  const preceding = start - reachBack(NAMES_BEFORE, text, start);
  if (preceding < start && isWithinAddress(text, preceding, end)) return { start: preceding, end, why };
  return undefined;
}

/** With no word for street, a label or the rest of an address has to tell. */
function isWithinAddress(text: string, start: number, end: number): boolean {
  if (NOT_A_STREET.test(text.slice(start, end))) return false;
  if (isAt(LABEL_BEFORE, text, start) || isAt(FLAT_AFTER, text, end)) return true;
  const rest = text.slice(end, end + reach(TOWN_AND_POSTCODE, text, end));
  return /^[,\r\n]/.test(rest) && PLAIN_POSTCODE.test(rest);
}
