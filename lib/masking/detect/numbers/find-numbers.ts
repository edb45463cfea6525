import type { Span } from "../../data-types";
import { eachMatch, reach } from "../patterns";
import { BANK_ACCOUNT_FORMS } from "./bank-account";
import { CARD_FORMS } from "./card";
import { type Cue, cueBefore } from "./cues";
import { NATIONAL_ID_FORMS } from "./national-id";
import { LOCAL_PHONE_FORMS, UNMISTAKABLE_PHONE_FORMS } from "./phone";

/** The first form that accepts a number names its type. */
const FORMS = [
  ...UNMISTAKABLE_PHONE_FORMS,
  ...NATIONAL_ID_FORMS,
  ...BANK_ACCOUNT_FORMS,
  ...CARD_FORMS,
  ...LOCAL_PHONE_FORMS,
];

/** The first character of six or more digits that do not continue an id, a decimal, an amount or a mask. */
const NUMBER_START =
  /[+(\d](?<!(?:(?<!\\)\w|\\[^nrt]|[$€£₩¥+]|\d[.-]|(?:[A-Z]|\*\*)-|\w\*\*\*)\d|\d[+(])(?=(?:[ ()./+-]{0,3}\d){5})/g;

/** Phones, cards, accounts and national numbers: everything written in digits alone. */
export function findNumbers(text: string): Span[] {
  const spans: Span[] = [];
  eachMatch(NUMBER_START, text, ({ index }) => {
    const span = numberAt(text, index);
    if (!span) return;
    spans.push(span);
    NUMBER_START.lastIndex = span.end;
  });
  return spans;
}

function numberAt(text: string, start: number): Span | undefined {
  let context: { cue: Cue | undefined } | undefined;
  for (const { type, why, pattern, accepts } of FORMS) {
    const end = start + reach(pattern, text, start);
    if (end === start) continue;
    context ??= { cue: cueBefore(text, start) };
    const written = text.slice(start, end);
    const digits = written.replace(/\D/g, "");
    if (accepts({ text, start, end, written, digits, cue: context.cue })) return { start, end, type, why };
  }
  return undefined;
}
