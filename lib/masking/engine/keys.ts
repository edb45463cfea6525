import { isMask } from "../masks";
import type { Container } from "./container";
import { applyEdits, type Reason } from "./edits";
import { Field } from "./field";
import { findIn } from "./findings";
import type { Pass } from "./pass";
import { STEP, type Steps } from "./steps";
import { editsFor } from "./text";

const PLAIN_KEY = /^[a-z_]{0,24}$/;

/** Whether a key needs no masking. Nearly all need none, and that is worked out once for each. */
export function isPlainKey(pass: Pass, parent: Field, field: Field): boolean {
  if (field.hasPlainKey) return true;
  const { name, meaning } = field;
  const isKnown = Boolean(meaning.type ?? meaning.isBareName ?? meaning.harmless);
  if (parent.claim?.basis === "derived" && !isKnown && !isMask(parent.claim.type, withoutCount(name)))
    return false;
  const holdsNothing = PLAIN_KEY.test(name) && pass.profile.lexicon.isEmpty && !pass.repeated;
  if (!holdsNothing && (name.length > STEP || findIn(pass, new Field(), name).length > 0)) return false;
  field.hasPlainKey = true;
  return true;
}

const withoutCount = (key: string) => key.replace(/ \(\d+\)$/, "");

/** For a key that is itself a sensitive value, or that an SQL expression may have made from one. */
export function* maskKey(
  pass: Pass,
  container: Container,
  name: string,
): Steps<{ shown: string; reason: Reason | undefined }> {
  if (!container.isInRecord) pass.observer?.nextRecord();
  const { field } = container;
  const edits = yield* editsFor(
    pass,
    field.claim?.basis === "derived" ? field : new Field(),
    container,
    name,
  );
  const shown = yield* applyEdits(name, edits);
  return { shown: shown === name ? name : container.distinctKey(shown), reason: edits[0]?.reason };
}
