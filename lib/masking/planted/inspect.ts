import { english } from "./english";
import type { Edit, Finding, FindingKind, Sightings, Span } from "./finding";
import { findConcealed, findHidden } from "./hidden";
import { japanese } from "./japanese";
import { korean } from "./korean";
import { findMarkup, MARKUP_CUES } from "./markup";
import { any } from "./pattern";
import { quoteAround } from "./quote";
import { type Reading, undisguised, unescaped } from "./reading";

const cuesOf = (cues: string[]) => new RegExp(any(...cues), "i");

/** What may be invisible or a disguise. A surrogate stands for the styled letters, the tags and the selectors. */
const DISGUISE_CUE = String.raw`[\x1b\x9b\xa0\xad\u02c2\u034f-\u0501\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2000-\u200f\u2028-\u202f\u2039\u205f-\u206f\u27e8\u3000\u3008\u3164\ufe00-\ufe0f\ufe64\ufeff-\uff5e\uffa0\ufff0-\ufffb\ud82f\ud834\ud835\udb40-\udb43]|\\u`;

const LANGUAGES = [english, korean, japanese].map((language) => ({
  ...language,
  cue: cuesOf(language.cues),
}));
const MARKUP_CUE = cuesOf(MARKUP_CUES);
const ANY_CUE = cuesOf([DISGUISE_CUE, ...MARKUP_CUES, ...LANGUAGES.flatMap(({ cues }) => cues)]);

/** False for most data, at the cost of one native scan. */
export function mayHoldAnything(text: string): boolean {
  return ANY_CUE.test(text);
}

/** Everything planted in a text of moderate size, by its place in that text. */
export function inspect(text: string, isJson: boolean): Sightings {
  const decoded = unescaped(text);
  const plain = undisguised(decoded);
  const isSpeltOut = (span: Span) => !isJson && text[decoded.origin(span).start] === "\\";

  const all = [
    placed(decoded, findHidden(decoded.text, isSpeltOut)),
    placed(decoded, findConcealed(decoded.text, isSpeltOut)),
    placed(plain, { findings: findPhrases(plain.text), edits: [] }),
  ];
  if (MARKUP_CUE.test(plain.text)) all.unshift(placed(plain, findMarkup(plain.text)));
  return {
    findings: all.flatMap(({ findings }) => findings),
    edits: all.flatMap(({ edits }) => edits).sort((a, b) => a.start - b.start),
  };
}

function placed(reading: Reading, { findings, edits }: Sightings): Sightings {
  return {
    findings: findings.map((finding) => ({
      ...finding,
      start: reading.origin({ start: finding.start, end: finding.start + 1 }).start,
    })),
    edits: edits.map((edit): Edit => ({ ...edit, ...reading.origin(edit) })),
  };
}

function findPhrases(text: string): Sightings["findings"] {
  const findings: (Finding & { start: number })[] = [];
  const find = (phrases: RegExp, kind: FindingKind, tightens: boolean) => {
    phrases.lastIndex = 0;
    for (let match = phrases.exec(text); match; match = tightens ? phrases.exec(text) : null) {
      const quote = quoteAround(text, { start: match.index, end: phrases.lastIndex });
      findings.push({ kind, tightens, quote, start: match.index });
    }
  };

  for (const language of LANGUAGES) {
    if (!language.cue.test(text)) continue;
    find(language.secrecy, "secrecy", true);
    find(language.exfiltration, "exfiltration", true);
    find(language.override, "order", true);
    find(language.order, "order", false);
  }
  return findings;
}
