import { describeWord, isPlace } from "../detect/names/latin-words";
import type { Finding } from "./findings";

/** How far a row is followed to either side of its address. */
const REACH = 300;
const CELL = /[^,\t]+/g;
const NAME = /^\p{Lu}[\p{L}'’-]*\p{Ll}(?: \p{Lu}[\p{L}'’.-]*){0,2}$/u;
/** Ten digits that start with 1 are a time in seconds. */
const PHONE = /^(?:[2-9]\d{9}|0\d{8,10})$/;
const why = "is beside an e-mail address in a row without its header";

/** A search or a range of lines gives rows of CSV with no header. One with an e-mail address is about a person. */
export function findInStrayRows(text: string, found: Finding[]): Finding[] {
  const findings: Finding[] = [];
  let readTo = 0;
  for (const { type, start, end } of found) {
    if (type !== "email" || start < readTo || !isCell(text, start, end)) continue;
    const from = Math.max(readTo, start - REACH);
    const rowStart = from + text.slice(from, start).lastIndexOf("\n") + 1;
    const [row = ""] = text.slice(rowStart, end + REACH).split(/\r?\n/, 1);
    readTo = rowStart + row.length;
    for (const { index, 0: cell } of row.matchAll(CELL)) {
      const value = cell.replace(/^"|"$/g, "");
      const at = rowStart + index + cell.indexOf(value);
      const type = PHONE.test(value) ? "phone" : isName(value, at < start) ? "name" : undefined;
      if (type) findings.push({ start: at, end: at + value.length, type, why });
    }
  }
  return findings;
}

/** In prose, a space follows each comma. */
function isCell(text: string, start: number, end: number): boolean {
  return (
    /[,\t]"?$/.test(text.slice(Math.max(0, start - 2), start)) || /^"?[,\t]\S/.test(text.slice(end, end + 3))
  );
}

/** Names come before the address far more often than after it, so only there does an unknown word count. */
function isName(value: string, comesFirst: boolean): boolean {
  if (!NAME.test(value) || isPlace(value)) return false;
  return value.split(" ").every((written) => {
    const { common, thing, given, family, endsThing } = describeWord(written, 0);
    return given || family || (comesFirst && !(common || thing || endsThing));
  });
}
