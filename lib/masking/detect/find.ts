import type { Span } from "../data-types";
import { findKoreanAddresses } from "./addresses/korean";
import { findStreetAddresses } from "./addresses/street";
import { findBirthDates } from "./birth-date";
import { findDocumentNumbers } from "./documents";
import { findEmails } from "./email";
import { findIbans } from "./iban";
import { findIpv4, findIpv6 } from "./ip-address";
import { findKoreanNames } from "./names/korean";
import { findLatinNames, findUncapitalisedNames } from "./names/latin";
import { findNumbers } from "./numbers/find-numbers";
import { FOUND } from "./patterns";
import { findAssignedSecrets } from "./secrets/assignment";
import {
  findAuthorizations,
  findCommandPasswords,
  findSessionCookies,
  findUrlPasswords,
  findWebhookPaths,
} from "./secrets/http";
import { findPrivateKeys } from "./secrets/private-key";
import { findProviderKeys } from "./secrets/provider-key";
import { Has, type Survey, survey, toPlain } from "./survey";

/** A detector, and the least that a text must hold for it to match. */
interface Detector {
  find: (text: string) => Span[];
  /** Bits of `Has`, all of which must occur. */
  needs: number;
  length: number;
  digits: number;
}

const SECRETS: Detector[] = [
  { find: findPrivateKeys, needs: Has.upper | Has.space, length: 40, digits: 0 },
  { find: findProviderKeys, needs: 0, length: 20, digits: 0 },
  { find: findUrlPasswords, needs: Has.at | Has.colon, length: 9, digits: 0 },
  { find: findWebhookPaths, needs: Has.dot, length: 44, digits: 1 },
  { find: findAuthorizations, needs: Has.space, length: 18, digits: 0 },
  { find: findSessionCookies, needs: Has.colon, length: 27, digits: 0 },
  { find: findCommandPasswords, needs: Has.space, length: 12, digits: 0 },
  { find: findAssignedSecrets, needs: 0, length: 7, digits: 0 },
];

/** In order of precedence: each sees only what those before it left. */
const EVERYTHING: Detector[] = [
  ...SECRETS,
  { find: findEmails, needs: Has.at | Has.dot, length: 6, digits: 0 },
  { find: findIbans, needs: 0, length: 15, digits: 6 },
  { find: findIpv6, needs: Has.colon, length: 7, digits: 1 },
  { find: findIpv4, needs: Has.dot, length: 7, digits: 4 },
  { find: findDocumentNumbers, needs: 0, length: 9, digits: 4 },
  { find: findNumbers, needs: 0, length: 9, digits: 6 },
  { find: findBirthDates, needs: 0, length: 7, digits: 3 },
  { find: findKoreanAddresses, needs: Has.hangul, length: 5, digits: 1 },
  { find: findStreetAddresses, needs: Has.space, length: 8, digits: 1 },
  { find: findKoreanNames, needs: Has.hangul, length: 3, digits: 0 },
  { find: findLatinNames, needs: Has.upper | Has.space, length: 5, digits: 0 },
  { find: findUncapitalisedNames, needs: Has.lower | Has.space, length: 12, digits: 0 },
];

/** The commonest values in results, which no detector would match: a word, a number, a time, a UUID. */
const PLAINLY_HARMLESS =
  /^(?:[A-Za-z_-]{0,19}|-?\d{1,8}(?:\.\d{1,6})?|1\d{12}|\d{4}-\d\d-\d\d(?:[T ][\d:.]{5,18}(?:Z|[+-][\d:]{2,5})?)?|[\da-f]{8}-[\da-f]{4}-[\da-f]{4}-[\da-f]{4}-[\da-f]{12})$/;

/** Every sensitive value in a text: sorted, and never overlapping. A secret wins an overlap. */
export function findSensitive(text: string): Span[] {
  return find(text, EVERYTHING);
}

/** The secrets alone, as for source code: sorted, and never overlapping. */
export function findSecrets(text: string): Span[] {
  return find(text, SECRETS);
}

function find(text: string, detectors: Detector[]): Span[] {
  if (PLAINLY_HARMLESS.test(text)) return [];

  let rest = text;
  let traits = survey(rest);
  if (traits.has & Has.variant) {
    rest = toPlain(rest);
    traits = survey(rest);
  }

  let found: Span[] = [];
  for (const detector of detectors) {
    if (!canMatch(detector, traits)) continue;
    const spans = detector.find(rest);
    if (spans.length === 0) continue;
    found = joined(found.concat(spans));
    if (found[0]?.start === 0 && found[0].end === text.length) break;
    rest = blankOut(rest, joined(spans));
  }
  return found;
}

function canMatch({ needs, length, digits }: Detector, traits: Survey): boolean {
  return (traits.has & needs) === needs && traits.length >= length && traits.digits >= digits;
}

/** Sorts spans and joins those that overlap, so that no part of either is left out. */
function joined(spans: Span[]): Span[] {
  if (spans.length === 1) return spans;
  const result: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (!last || span.start >= last.end) result.push(span);
    else {
      const winner = span.type === "secret" ? span : last;
      result[result.length - 1] = { ...winner, start: last.start, end: Math.max(last.end, span.end) };
    }
  }
  return result;
}

function blankOut(text: string, spans: Span[]): string {
  let result = "";
  for (const { start, end } of spans) result += text.slice(result.length, start) + FOUND.repeat(end - start);
  return result + text.slice(result.length);
}
