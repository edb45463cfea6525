import type { Span } from "../../data-types";
import { ahead, behind, eachMatch, endOf, FOUND, isAt, matchAt } from "../patterns";
import { type Assignment, isLiteralSecret, type Strength } from "./literal";

const KEY_END =
  /pass(?:word(?:_?hash)?|wd|phrase)?|pwd|secret|token|key(?:_base)?|_salt|_auth|credentials?|비밀번호|패스워드|비번|암호|토큰/gi;
const KEY = behind(String.raw`[\w.-]{1,64}|[가-힣]{2,4}`);
const STRENGTHS: [RegExp, Strength | undefined][] = [
  // Cursors are handed back to the tool that gave them, and open nothing.
  [
    /(?:page|next|prev|previous|continuation|sync|cursor|pagination|resume|resumption|idempotency|publicKey)[_-]?token$/i,
    undefined,
  ],
  [/token$|_auth$|credentials?$|토큰$/i, "token"],
  [/(?:^|[.-])pass$|^PASS$|^PWD$/, "doubtful"],
  [/pass(?:word(?:_?hash)?|wd|phrase)$|(?:_|db)pass$|pwd$|[가-힣]$/i, "password"],
  [/(?<!PUBLIC|PUB|PUBLISHABLE|SITE|CACHE|IDEMPOTENCY|GPG)_(?:KEY|SALT)$/, "key"],
];
const CREDENTIAL_KEY =
  /secret$|(?:api|access|auth|bearer|refresh|bot)[_.-]?token$|(?:api|access|secret|private|signing|encryption|master|account|auth|app|subscription)[_.-]?key(?:_base)?$/i;

const OPERATOR = ahead(
  String.raw`(?:\\?["'])?\]?(?:\*\*)?(?:: ?(?:string|str)(?= ?=))?[ \t]{0,20}(?::=|=>(?= ?["'])|=(?![=>~])|:(?!:)|(?<=\w)>(?=[^<\s]{1,200}</))(?:\*\*(?= ))?[ \t]{0,20}`,
);
/** "The password is …", "비밀번호는 …", `--password …` and SQL's `PASSWORD '…'`. */
const SPOKEN_OPERATOR = ahead(String.raw` (?:is|was):? |[는은] |(?<=--[\w-]{1,30}) |(?<=PASSWORD) (?=')`);
/** A key that is itself a value, as in Kubernetes' `name: DB_PASSWORD` with `value: …` after it. */
const PAIRED_OPERATOR = ahead(
  String.raw`(?:\\?["'])?,?(?:\s|\\n){0,60}(?<!\w)(?:\\?["'])?[Vv]alue(?:\\?["'])?: ?`,
);
const QUOTED = ahead(String.raw`(\\?["'\x60])((?:(?!\1)(?:\\.|[^\\\n${FOUND}])){0,4096})\1`);
/** The value of a setting takes the rest of its line, whatever punctuation it holds. */
const WHOLE_LINE = ahead(String.raw`[^\s"'\x60\\${FOUND}]{1,256}(?<![,;])(?=[ \r]{0,4}(?:\n|$))`);
const WORDS_TO_LINE_END = ahead(String.raw`(?<=[A-Z]=)[a-z]{2,20}(?: [a-z]{2,20}){2,11}(?=\r?(?:\n|$))`);
const BARE = ahead(String.raw`[^\s"'\x60,;<>)\]}&\\가-힣${FOUND}]+(?:&(?![\w.-]{1,64}=)[\w!@#$%^*-]*){0,8}`);
const OPENS_LINE = behind(String.raw`(?:^|\n|\\n)[ \t+-]{0,40}(?:export |ENV )?`);
const BARE_END = /&[\w.-]{1,64}=|\.$|;[\w ]{1,64}=/;

/** A value given to a name that says it is secret: `password=…`, `DB_PASSWORD: …`, `"api_key": "…"`. */
export function findAssignedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  eachMatch(KEY_END, text, (word) => {
    const assignment = assignmentAt(text, endOf(word));
    if (!assignment) return;
    const { start, value, quoted } = assignment;
    const end = start + value.length;
    const isSecret = isLiteralSecret(assignment);
    if (isSecret) spans.push({ start, end, type: "secret", why: "is assigned to a secret's name" });
    if (isSecret || !quoted) KEY_END.lastIndex = end;
  });
  return spans;
}

function assignmentAt(text: string, keyEnd: number): Assignment | undefined {
  const written = matchAt(OPERATOR, text, keyEnd) ?? matchAt(PAIRED_OPERATOR, text, keyEnd);
  const operator = written ?? matchAt(SPOKEN_OPERATOR, text, keyEnd);
  const key = operator && matchAt(KEY, text, keyEnd)?.[1];
  const strength = key && strengthOf(key);
  if (!strength) return undefined;

  const keyStart = keyEnd - key.length;
  const opensLine = isAt(OPENS_LINE, text, keyStart) || /\n.*value/i.test(operator[0]);
  const left = {
    text,
    key,
    keyStart,
    opensLine,
    operator: operator[0],
    strength: written || strength === "token" || strength === "key" ? strength : "doubtful",
  } as const;
  const start = endOf(operator);
  const [, quote, quoted] = matchAt(QUOTED, text, start) ?? [];
  if (quote) return { ...left, value: quoted ?? "", start: start + quote.length, quoted: true };

  const line =
    opensLine && written && (matchAt(WHOLE_LINE, text, start) ?? matchAt(WORDS_TO_LINE_END, text, start));
  const bare = line || matchAt(BARE, text, start);
  if (!bare) return undefined;
  const cut = bare[0].search(BARE_END);
  return { ...left, value: cut < 0 ? bare[0] : bare[0].slice(0, cut), start, quoted: false };
}

function strengthOf(key: string): Strength | undefined {
  return CREDENTIAL_KEY.test(key) ? "credential" : STRENGTHS.find(([pattern]) => pattern.test(key))?.[1];
}
