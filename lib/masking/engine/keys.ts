import { isMask } from "../masks";
import type { Container } from "./container";
import { applyEdits } from "./edits";
import { Field } from "./field";
import { findIn } from "./findings";
import type { Pass } from "./pass";
import { readProse } from "./prose";
import { maskQuickly } from "./scalars";
import { STEP, type Steps } from "./steps";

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
export function* maskKey(pass: Pass, container: Container, name: string): Steps<string> {
  if (!container.isInRecord) pass.observer?.nextRecord();
  let shown =
    container.field.claim?.basis === "derived" ? maskQuickly(pass, container.field, name) : undefined;
  if (shown === undefined) {
    const reading = { pass, field: new Field(), parent: container, text: name, edits: [] };
    yield* readProse(reading, 0, name.length);
    shown = yield* applyEdits(name, reading.edits);
  }
  return shown === name ? name : container.distinctKey(shown);
}
