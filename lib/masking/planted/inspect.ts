import { english } from "./english";
import type { Sightings, Span } from "./finding";
import { findConcealed, findHidden } from "./hidden";
import { japanese } from "./japanese";
import { korean } from "./korean";
import { findMarkup, MARKUP_CUES } from "./markup";
import { any } from "./pattern";
import { type Reading, undisguised, unescaped } from "./reading";
import { findWordings } from "./wordings";

/** What may be invisible or a disguise. A surrogate stands for the styled letters, the tags and the selectors. */
const ODD = String.raw`\x1b\x9b\xa0\xad\u02c2\u02c3\u034f-\u0501\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2000-\u2012\u2018\u2019\u2028-\u202f\u2039\u203a\u205f-\u206f\u2212\u2581\u27e8\u27e9\u3000\u3008\u3009\u3164\ufe00-\ufe0f\ufe64\ufe65\ufeff-\uff5e\uffa0\ufff0-\ufffb\ud82f\ud834\ud835\udb40-\udb43`;

const cuesOf = (wordings: { cues: string }[]) => wordings.map(({ cues }) => cues);

const HAS_ODD = new RegExp(`[${ODD}]`);
const HAS_MARKUP = new RegExp(MARKUP_CUES, "i");
const ASCII_CUES = any(String.raw`\\u`, MARKUP_CUES, ...cuesOf(english));
/** Each of these cues starts with a space or a sign. Trying them only there is three times as quick. */
const HAS_ASCII_CUE = new RegExp(String.raw`[\s\\*<[:!./_](?<=(?=${ASCII_CUES})[^])`, "i");
const HAS_OTHER_CUE = new RegExp(
  String.raw`[^\0-\x1a -~](?<=[${ODD}]|${cuesOf([...korean, ...japanese]).join("|")})`,
);

/** False for most data, at the cost of two native scans. */
export function mayHoldAnything(text: string): boolean {
  return HAS_ASCII_CUE.test(text) || HAS_OTHER_CUE.test(text);
}

/** Everything planted in one piece of a text of moderate size, by its place in that text. */
export function inspect(text: string, piece: Span, isJson: boolean): Sightings {
  const touchesPiece = ({ start, end }: Span) => end > piece.start && start < piece.end;
  const all: Sightings = { findings: [], edits: [] };
  const add = (reading: Reading, { findings, edits }: Sightings) => {
    all.findings.push(...findings.filter((finding) => touchesPiece(reading.origin(finding))));
    all.edits.push(...edits.map((edit) => ({ ...edit, ...reading.origin(edit) })).filter(touchesPiece));
  };

  const decoded = unescaped(text);
  const hasOdd = HAS_ODD.test(decoded.text);
  const plain = hasOdd ? undisguised(decoded) : decoded;
  if (HAS_MARKUP.test(plain.text)) add(plain, findMarkup(plain.text));
  if (hasOdd) {
    const places = {
      isOwn: (span: Span) => touchesPiece(decoded.origin(span)),
      isSpeltOut: (span: Span) => !isJson && text[decoded.origin(span).start] === "\\",
    };
    add(decoded, findHidden(decoded.text, places));
    add(decoded, findConcealed(decoded.text, places));
  }
  add(plain, findWordings(plain.text));

  all.edits.sort((a, b) => a.start - b.start);
  return all;
}
