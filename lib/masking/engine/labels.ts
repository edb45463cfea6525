import { Evidence } from "../detect/fields";
import { behind, eachMatch, matchAt } from "../detect/patterns";
import { findInContactCards } from "./contacts";
import { settleByLooks } from "./container";
import type { Claim, Field } from "./field";
import { typeOfValue } from "./field-values";
import type { Finding } from "./findings";
import type { Pass } from "./pass";
import type { Reading } from "./prose";

/** `Name: `, `- **Name:** `, `name | `, `"name": ` or `<name>`, at the start of a line or after another pair. */
const LABEL =
  /(?:^[ \t>*|•-]{0,40}|[,;|{\t] ?)["']?(\p{L}[\p{L}\d_.-]{0,40}(?: [\p{L}\d_]{1,20}){0,3})["'*]{0,2}[ \t]{0,60}([:|=])(?:\*\*(?= ))?[ \t]{0,60}|<(?:\w{1,20}:)?(\p{L}[\p{L}\d_-]{0,40})(?: [^<>\n]{0,120}["'])?>(?:<!\[CDATA\[)?/gmu;
/** A parameter of a URL, a pair in a log line, or PostgreSQL's `Key (surname)=(…)`. Matched from the rarer `=`. */
const PARAMETER =
  /=(?<=[ &?(](\p{L}[\p{L}\d_.-]{0,40})\)?=)(?:"([^"\n]{1,300})"|(?<=\)=)\(([^()\n]{1,300})\)|([^\s&"'<>(),;]{1,300}))/gu;
const HAS_SEPARATOR = /[:|=>]/;
const VALUE = /"([^"\n]{1,300})"|'([^'\n]{1,300})'(?!\w)|[^\n\r|<\t]{1,300}/y;
/** YAML's `[a, b]`, `{S: a}`, or a list on the lines below. */
const WRAPPED =
  /\[[^[\]\n]{1,2000}\]|\{ ?(?:[SN]|value): [^{}\n]{1,300}\}|(?:\r?\n[ \t]{0,40}- [^\n:]{1,300}(?![^\n])){1,200}|\r?\n[ \t]{1,40}[SN]: [^\n]{1,300}/y;
const WRAPPED_VALUE = /(?<=[[,] ?|- |: )["']?([^\s"',[\]{}:](?:[^\r\n",[\]{}:]*[^\s"',[\]{}:])?)/g;
const LABEL_BEFORE = behind(String.raw`(?<![\w.-])(\w[\w.-]{0,40})["']?[:=] ?`);
const NEXT_PAIR = /[,;] ?["']?\p{L}[\p{L}\d_ ]{0,30}["']?[:=]|[,;\s]+$|\]\]>/u;
const LEADING_NUMBER = /^[A-Z]{0,2}[\d+(](?:[\d ().+-]|[A-Z](?![a-z]))*\d(?![\d*-]| \*)/;
const CAPITALISED =
  /^[\p{Lu}\p{Lo}][\p{L}'’.-]*(?: (?:[\p{Lu}][\p{L}'’.-]*|van|von|der?|da|del))*(?![\p{L}\d*_(])/u;
/** Databases quote the value that they could not convert. */
const QUOTED_IN_ERROR = /(?<=: |value )(["'])([^\n]{1,2000})\1/g;

interface Pair {
  field: Field;
  start: number;
  value: string;
  isWrapped?: boolean;
  /** Shared by the pairs of one block of lines. */
  siblings?: { evidence: number; count: number };
}

/** Values that follow their field's name in free text: YAML, XML, forms, and rows printed one column to a line. */
export function findLabelled(pass: Pass, parent: Field, text: string): Finding[] {
  const findings: Finding[] = pass.isError ? quotedInError(pass, text) : [];
  if (!HAS_SEPARATOR.test(text)) return findings;
  for (const pair of [...pairsIn(pass, parent, text), ...parametersIn(pass, text)]) {
    const settled = (pair.siblings && pair.field.settle?.(pair.siblings, 0)) ?? pair.field;
    const field = pair.isWrapped ? settleByLooks(settled) : settled;
    const value = field.claim && claimedPart(field.claim, pair.value);
    if (!field.claim || !value) continue;
    findings.push({
      start: pair.start,
      end: pair.start + value.length,
      type: field.claim.type,
      why: field.claim.why,
      field,
    });
  }
  return findings.concat(findInContactCards(text));
}

/** The field of JSON that begins within a text: that of the label before it, as in `phone: ["…"]`, if it tells. */
export function fieldLabelledAt({ pass, field, text }: Reading, start: number): Field {
  const label = start > 0 && !field.sqlLevel && !field.claim && matchAt(LABEL_BEFORE, text, start)?.[2];
  const labelled = label ? settleByLooks(pass.fields.member(field, label)) : field;
  return labelled.claim ? labelled : field;
}

function pairsIn(pass: Pass, parent: Field, text: string): Pair[] {
  const pairs: Pair[] = [];
  let siblings = { evidence: Evidence.none as number, count: -1 };
  let lastEnd = 0;
  for (const { index, 0: label, 1: key, 2: separator, 3: tag } of text.matchAll(LABEL)) {
    const name = key ?? tag ?? "";
    const field = pass.fields.member(parent, name);
    if (/\n\s*\n/.test(text.slice(Math.max(lastEnd, index - 8), index)))
      siblings = { evidence: Evidence.none, count: -1 };
    siblings.evidence |= field.meaning.evidence;
    lastEnd = index + label.length;
    if (!field.claim && !field.settle) continue;
    // Beside rows, `Note: …` is no output that lineage failed to follow.
    if (
      field.claim?.basis === "derived" &&
      separator !== "|" &&
      parent.sqlLevel &&
      !pass.fields.sql?.named(name)
    )
      continue;

    const wrapped = matchAt(WRAPPED, text, lastEnd)?.[0];
    if (wrapped) {
      for (const { index, 0: written, 1: value = "" } of wrapped.matchAll(WRAPPED_VALUE))
        pairs.push({
          field,
          siblings,
          value,
          start: lastEnd + index + written.length - value.length,
          isWrapped: true,
        });
      if (field.claim?.basis !== "declared" && field.claim?.basis !== "derived") continue;
    }
    VALUE.lastIndex = lastEnd;
    const match = VALUE.exec(text);
    if (!match) continue;
    const quoted = match[1] ?? match[2];
    const value = quoted ?? match[0].split(NEXT_PAIR, 1)[0] ?? "";
    pairs.push({ field, siblings, value, start: lastEnd + (quoted ? 1 : 0) });
  }
  return pairs;
}

function parametersIn(pass: Pass, text: string): Pair[] {
  const pairs: Pair[] = [];
  eachMatch(PARAMETER, text, ({ index, 1: name = "", 2: quoted, 3: bracketed, 4: bare }) => {
    const field = pass.fields.named(name);
    if (field.claim)
      pairs.push({ field, value: quoted ?? bracketed ?? bare ?? "", start: index + (bare ? 1 : 2) });
  });
  return pairs;
}

/** A label in prose is weaker evidence than a key, since a sentence may follow it. */
function claimedPart({ type, basis }: Claim, text: string): string | undefined {
  if (basis !== "likely" && basis !== "possible") return text;
  if (type === "secret" || type === "email" || type === "ip_address" || text.includes("**")) return undefined;
  const value = leadingValue(type, text);
  return value && typeOfValue(type, value, basis === "possible") ? value : undefined;
}

function leadingValue(type: Claim["type"], text: string): string | undefined {
  if (type === "name") return CAPITALISED.exec(text)?.[0];
  if (type === "address")
    return /\d/.test(text) && /\p{L}{2}/u.test(text) && !/[:=]/.test(text) ? text : undefined;
  if (type === "birth_date") return text.length <= 32 ? text : undefined;
  return LEADING_NUMBER.exec(text)?.[0];
}

function quotedInError(pass: Pass, text: string): Finding[] {
  const type = pass.fields.sql?.claim?.type;
  if (!type) return [];
  const why = "is quoted by the error of a statement that reads a sensitive column";
  return Array.from(text.matchAll(QUOTED_IN_ERROR), ({ index, 0: quoted }) => ({
    start: index + 1,
    end: index + quoted.length - 1,
    type,
    why,
    field: pass.fields.derived(type, why),
  }));
}
