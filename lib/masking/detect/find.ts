import type { DataType, Span } from "../data-types";

const EMAIL = /(?<![\w.+-])[\w.+-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){0,8}\.[a-z]{2,24}\b/gi;
const PHONE =
  /(?<![\w-])(?:01\d-\d{3,4}-\d{4}|\(\d{3}\) ?\d{3}-?\d{4}|\d{3}-\d{3}-\d{4}|\+\d(?:[ -]?\d){7,14})(?![\w-])/g;
const RESIDENT_NUMBER = /(?<![\w-])\d{6}-[1-8]\d{6}(?![\w-])/g;
const PROVIDER_KEY = /\b(?:AKIA[A-Z\d]{16}|gh[pousr]_\w{36,255}|sk-[\w-]{32,255})/g;

function matches(text: string, pattern: RegExp, type: DataType, why: string): Span[] {
  return [...text.matchAll(pattern)].map(({ index, 0: value }) => ({
    start: index,
    end: index + value.length,
    type,
    why,
  }));
}

/** Every sensitive value in a text: sorted, and never overlapping. A secret wins an overlap. */
export function findSensitive(text: string): Span[] {
  const kept: Span[] = [];
  for (const span of [
    ...findSecrets(text),
    ...matches(text, EMAIL, "email", "has the form of an e-mail address"),
    ...matches(text, RESIDENT_NUMBER, "resident_number", "has the form of a resident number"),
    ...matches(text, PHONE, "phone", "has the form of a phone number"),
  ].sort((a, b) => a.start - b.start)) {
    if (span.start >= (kept.at(-1)?.end ?? 0)) kept.push(span);
  }
  return kept;
}

/** The secrets alone, as for source code: sorted, and never overlapping. */
export function findSecrets(text: string): Span[] {
  return matches(text, PROVIDER_KEY, "secret", "starts like a provider's key");
}
