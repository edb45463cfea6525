import type { DataType, Span } from "../data-types";
import { findSecrets, findSensitive } from "../detect/find";
import { isInPseudonym, isMask } from "../masks";
import { findDisplayNames } from "./contacts";
import { type Escaping, IN_FREE_TEXT, moveToRaw, unescaped } from "./escapes";
import type { Field } from "./field";
import { isExplainedBy, isInUuid } from "./field-values";
import { findLabelled } from "./labels";
import type { Pass } from "./pass";
import { findSqlLiterals } from "./sql-literals";
import { finish } from "./steps";
import { findInStrayRows } from "./stray-rows";

export interface Finding extends Span {
  /** The value, if the text spells it with escapes. */
  value?: string;
  /** The field that a label in the text names. */
  field?: Field;
}

const MAY_HAVE_ESCAPES = /\\[unrt]|%[\dA-Fa-f]{2}|&#/;

/** Everything sensitive in a piece of free text, in order and apart. The caller keeps the piece short. */
export function findIn(pass: Pass, field: Field, text: string): Finding[] {
  let found = detect(pass, text);
  if (!pass.secretsOnly) {
    if (found.length > 0)
      found = [...found, ...findInStrayRows(text, found), ...findDisplayNames(text, found)];
    const labelled = findLabelled(pass, field, text);
    if (labelled.length > 0) found = [...labelled, ...found];
    const literals = findSqlLiterals(pass, text);
    if (literals.length > 0) found = [...literals, ...found];
  }
  if (MAY_HAVE_ESCAPES.test(text)) found = [...detectEscaped(pass, text, IN_FREE_TEXT), ...found];
  return found.length === 0 ? found : tidy(field, text, found);
}

/** For JSON that is not read as JSON, in which a finding must not cut through an escape. */
export function findInEscaped(pass: Pass, field: Field, text: string, escaping: Escaping): Finding[] {
  return tidy(field, text, detectEscaped(pass, text, escaping));
}

function detect({ secretsOnly, profile: { lexicon }, repeated, known }: Pass, text: string): Finding[] {
  const found = secretsOnly ? findSecrets(text) : findSensitive(text);
  if (lexicon.isEmpty && !repeated && !known) return found;
  return lexicon.find(text, secretsOnly).concat(found, repeated?.find(text) ?? [], known?.find(text) ?? []);
}

function detectEscaped(pass: Pass, raw: string, escaping: Escaping): Finding[] {
  const text = finish(unescaped(raw, escaping));
  const found = withoutOverlaps(detect(pass, text)).map((span) => ({
    ...span,
    value: text.slice(span.start, span.end),
  }));
  finish(moveToRaw(raw, escaping, found));
  return found;
}

function tidy(field: Field, text: string, found: Finding[]): Finding[] {
  const mayHavePseudonyms = text.includes("pii_");
  const isReal = ({ type, start, end, value = text.slice(start, end) }: Finding) =>
    !isMask(type, value) &&
    !(mayHavePseudonyms && isInPseudonym(text, start, end)) &&
    !isExplainedBy(field, type, value) &&
    !(isNumbered(type) && isInUuid(text, start, end));
  return withoutOverlaps(found.filter(isReal));
}

/** A secret or an admin's pattern may well be a UUID. */
const isNumbered = (type: DataType) => type !== "secret" && !type.startsWith("custom:");

/** A secret swallows whatever it touches. Of other findings the first is whole, and the next keeps what is left. */
function withoutOverlaps(found: Finding[]): Finding[] {
  if (found.length < 2) return found;
  const apart: Finding[] = [];
  for (const finding of found.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = apart.at(-1);
    if (!last || finding.start >= last.end) {
      apart.push(finding);
    } else if (last.type === "secret" || finding.type === "secret") {
      const { why } = last.type === "secret" ? last : finding;
      apart[apart.length - 1] = {
        type: "secret",
        why,
        start: last.start,
        end: Math.max(last.end, finding.end),
      };
    } else if (finding.end > last.end) {
      apart.push({ ...finding, start: last.end, value: undefined });
    }
  }
  return apart;
}
