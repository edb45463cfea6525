import type { Span } from "../../data-types";
import { ahead, eachMatch, endOf, reach } from "../patterns";

const BEGIN = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
const END = ahead("-----END [A-Z\\d ]{0,30}-----");
/** What may lie between a key's lines, also when it is quoted in JSON, in source code or in a diff. */
const BREAK = String.raw`(?:[\s"'\x60,+>#*-]|\\{1,2}[nr]){0,80}?`;
const HEADERS = ahead(String.raw`(?:${BREAK}(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}){0,4}`);
const FIRST_LINE = ahead(String.raw`${BREAK}[A-Za-z\d+/]{16}[A-Za-z\d+/=]*`);
const NEXT_LINE = ahead(String.raw`${BREAK}(?:\\/)?[A-Za-z\d+/]{16}[A-Za-z\d+/=]*`);
const SHORT_LINES = ahead(String.raw`(?:[\s"'\x60,>#*\\]|[A-Za-z\d+/=]|-(?!---)){0,200}(?=-----END )`);

/** A block that was cut off is hidden as far as it goes. Markers with no key between them are no secret. */
export function findPrivateKeys(text: string): Span[] {
  const spans: Span[] = [];
  eachMatch(BEGIN, text, (begin) => {
    const body = endOf(begin) + reach(HEADERS, text, endOf(begin));
    const firstLine = reach(FIRST_LINE, text, body);
    const lines = skipAll(NEXT_LINE, text, body + firstLine);
    const closing = lines + reach(SHORT_LINES, text, lines);
    const end = closing + reach(END, text, closing);
    if (firstLine === 0 && !/^(?:\s|\\n)+MII/.test(text.slice(body, body + 20))) return;
    spans.push({ start: begin.index, end, type: "secret", why: "is a private key block" });
    BEGIN.lastIndex = end;
  });
  return spans;
}

function skipAll(pattern: RegExp, text: string, from: number): number {
  let position = from;
  for (let length = reach(pattern, text, position); length > 0; length = reach(pattern, text, position)) {
    position += length;
  }
  return position;
}
