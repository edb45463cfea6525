import type { Span } from "../data-types";
import { ahead, behind, eachMatch, isAt, matchAt, words } from "./patterns";

/** Each country's code, and the length of its IBANs. */
const LENGTHS = new Map(
  words(`
    AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DJ27 DK18 DO28
    EE20 EG29 ES24 FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 HR21 HU28 IE22 IL23 IQ23 IR26
    IS26 IT27 JO30 KW30 KZ20 LB28 LC32 LI21 LT20 LU20 LV21 LY25 MC27 MD24 ME22 MK19 MN20 MR27 MT31 MU30
    NI28 NL18 NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 SC31 SD18 SE24 SI19 SK24 SM27 SO23
    ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20 YE30
  `).map((entry) => [entry.slice(0, 2), Number(entry.slice(2))]),
);

const COUNTRY_AND_CHECK = /[A-Za-z]{2}\d\d/g;
const ACCOUNT = ahead(String.raw`(?<![a-z\d].{4})(?:[ -]?[a-z\d]){11,31}`, "i");
const UUID = ahead(String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`, "i");
const LABEL = behind(String.raw`iban\W{0,5}(?:(?:is|number|no|code)\W{1,5}){0,2}`, "i");

export function findIbans(text: string): Span[] {
  const spans: Span[] = [];
  eachMatch(COUNTRY_AND_CHECK, text, ({ index: start, 0: head }) => {
    const length = LENGTHS.get(head.slice(0, 2).toUpperCase());
    const account = length && firstCharacters(matchAt(ACCOUNT, text, start + 4)?.[0] ?? "", length - 4);
    if (!account || isAt(UUID, text, start)) return;

    const end = start + 4 + account.length;
    if (/[a-z\d]/i.test(text.charAt(end))) return;
    if (remainder(account.replace(/[ -]/g, "") + head) === 1) {
      spans.push({ start, end, type: "iban", why: "passes the IBAN check" });
    } else if (isAt(LABEL, text, start)) {
      spans.push({ start, end, type: "iban", why: "is labelled as an IBAN" });
    }
  });
  return spans;
}

/** The beginning of a text, up to its `count`th character that is not a separator. */
function firstCharacters(text: string, count: number): string | undefined {
  for (let index = 0, seen = 0; index < text.length; index++) {
    if (text[index] !== " " && text[index] !== "-" && ++seen === count) return text.slice(0, index + 1);
  }
  return undefined;
}

function remainder(characters: string): number {
  let rest = 0;
  for (const character of characters) {
    const value = Number.parseInt(character, 36);
    rest = (rest * (value < 10 ? 10 : 100) + value) % 97;
  }
  return rest;
}
