import type { DataType } from "../data-types";
import { behind, eachMatch, endOf, matchAt } from "../detect/patterns";
import { typeOfValue } from "./field-values";
import type { Finding } from "./findings";

/** A vCard's property, its parameters and its value, which may be folded over several lines. */
const PROPERTY =
  /^(?:\w{1,20}\.)?(FN|N|NICKNAME|TEL|ADR|LABEL|BDAY)((?:;(?:[^:"\n]|"[^"]{0,300}"){1,400})?):((?:=\r?\n|\r?\n[ \t]|[^\r\n]){1,1000})/gim;
const TYPES: Record<string, DataType> = {
  TEL: "phone",
  ADR: "address",
  LABEL: "address",
  BDAY: "birth_date",
};
const COMPONENT = /(?:\\.|[^;\\])+/gs;
/** The box, the flat and the street. The town and what follows it stay. */
const STREET_PARTS = /^(?:(?:\\.|[^;\\])*(?:;|$)){1,3}/s;
const ADDRESS_LABEL = /(?<=LABEL=")[^"]+/i;
const IN_A_CARD = /^(?:BEGIN|END):VCARD/im;

/** `"Last, First" <`, the same without quotes in a list of recipients, or a calendar's `CN=First Last:mailto:`. */
const DISPLAY_NAME = behind(
  String.raw`(?:["'][^"\n<>]{3,80}["']|(?<=[:;] )[^\s,:;"<>]{2,30}, [^\n,:;"<>]{2,40}) ?(?:<|&lt;)|(?<=CN=)[^\n:;]{3,80}(?:;[^\n:]{1,200})?:(?:mailto|MAILTO):`,
);
const NAME_IN_DISPLAY = /\p{L}[^"<&(;:]*[\p{L}.]/u;

/** Outside a card, as in a search's matches, a property counts only if it is written as cards write it. */
export function findInContactCards(text: string): Finding[] {
  const findings: Finding[] = [];
  let isCard: boolean | undefined;
  eachMatch(PROPERTY, text, (match) => {
    const [, written = "", parameters = "", value = ""] = match;
    const property = written.toUpperCase();
    const isCardLike =
      written === property && !value.startsWith(" ") && (property !== "N" || value.includes(";"));
    isCard ??= IN_A_CARD.test(text);
    if (!isCard && (!isCardLike || property === "LABEL")) return;

    const type = TYPES[property] ?? "name";
    const add = (start: number, part: string) => {
      const isValue =
        type === "name" ? !/^\d/.test(part) : type === "address" || typeOfValue(type, part, false);
      if (isValue) findings.push({ start, end: start + part.length, type, why: "is in a contact card" });
    };
    const start = endOf(match) - value.length;
    const label = ADDRESS_LABEL.exec(parameters);
    if (label) add(start - 1 - parameters.length + label.index, label[0]);
    const parts = property === "ADR" ? (STREET_PARTS.exec(value)?.[0] ?? value) : value;
    for (const { index, 0: part } of parts.matchAll(COMPONENT)) {
      const scheme = part.startsWith("tel:") ? "tel:".length : 0;
      add(start + index + scheme, part.slice(scheme));
    }
  });
  return findings;
}

/** The names that stand before e-mail addresses in the headers of mail and in calendars. */
export function findDisplayNames(text: string, found: Finding[]): Finding[] {
  const findings: Finding[] = [];
  for (const email of found) {
    const display = email.type === "email" && matchAt(DISPLAY_NAME, text, email.start)?.[1];
    const name = display && NAME_IN_DISPLAY.exec(display);
    if (!name || !typeOfValue("name", name[0], true)) continue;
    const start = email.start - display.length + name.index;
    findings.push({
      start,
      end: start + name[0].length,
      type: "name",
      why: "names an e-mail address's owner",
    });
  }
  return findings;
}
