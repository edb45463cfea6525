import type { DataType } from "../data-types";
import { findSecrets } from "../detect/find";
import { isMask, partialNumber } from "../masks";
import type { MaskAction } from "../settings";
import type { Claim, Field } from "./field";
import { isInert, typeOfValue } from "./field-values";
import { findIn } from "./findings";
import type { Pass } from "./pass";

/** A longer text in a field named for a type is no single value of that type, unless it is a secret. */
const LONGEST_VALUE = 300;
const LONGEST_REMEMBERED = 80;
const MOST_REMEMBERED = 256;
const LONG_NUMBER = /^\d{8}/;
const CARD_NUMBER = /^[3-6]\d{14,15}$/;
const MAY_HAVE_STRUCTURE = /[\n{[(]/;

/**
 * What the agent gets for a string, if that takes no reading as a text: its field says what it is, or it is
 * short and holds nothing. This is the path that nearly every cell of a large result takes.
 */
export function maskQuickly(pass: Pass, field: Field, value: string): string | undefined {
  if (value === "") return value;
  const shown = field.claim ? maskClaimed(pass, field, field.claim, value) : undefined;
  if (shown !== undefined) return shown;
  if (pass.secretsOnly && field.meaning.type === "secret") return maskAssigned(pass, field, value);
  if (value.length > LONGEST_REMEMBERED || !isClean(pass, field, value)) return undefined;
  pass.observer?.text(value);
  return value;
}

function isClean(pass: Pass, field: Field, value: string): boolean {
  if (pass.profile.lexicon.isEmpty && isInert(value)) return true;
  if (field.cleanValues?.has(value)) return true;
  if (MAY_HAVE_STRUCTURE.test(value) || findIn(pass, field, value).length > 0) return false;
  if (field.harmless !== "label") pass.repeats.addText(value);
  if (field.name === "") return true;
  field.cleanValues ??= new Set();
  if (field.cleanValues.size < MOST_REMEMBERED) field.cleanValues.add(value);
  return true;
}

function maskClaimed(
  pass: Pass,
  field: Field,
  { type, basis, why }: Claim,
  value: string,
): string | undefined {
  const isGuess = basis === "likely" || basis === "possible";
  if (isGuess && value.length > LONGEST_VALUE && type !== "secret") return undefined;
  const raw = value.trim();
  if (isGuess ? !typeOfValue(type, raw, basis === "possible") : raw === "") return undefined;
  if (isMask(type, raw)) {
    pass.observer?.text(value);
    return value;
  }
  const action = actionOn(pass, field, type, raw);
  const shown = pass.show(type, raw, action);
  pass.record(type, raw, shown, action, why);
  if (action === "keep") return value;
  if (!isHiddenWhole(field)) pass.repeats.addValue(type, raw);
  return shown;
}

const isHiddenWhole = ({ claim }: Field) => claim?.basis === "derived" || claim?.basis === "row";

export function actionOn(pass: Pass, field: Field, type: DataType, raw: string): MaskAction {
  if (pass.keeps(type, raw)) return "keep";
  const chosen = field.claim?.type === type ? field.action : pass.profile.actionFor(type, field.keys);
  return isHiddenWhole(field) && (chosen === "partial" || chosen === "pseudonym") ? "redact" : chosen;
}

/** In code a key such as `password` often holds a label or a type, so it counts as it would in a file's text. */
function maskAssigned(pass: Pass, field: Field, value: string): string | undefined {
  if (value.length > LONGEST_VALUE || findSecrets(JSON.stringify({ [field.name]: value })).length === 0)
    return undefined;
  return maskClaimed(
    pass,
    field,
    { type: "secret", basis: "declared", why: "is assigned to a secret's name" },
    value,
  );
}

/** Takes a number as it is spelled, and gives another number. */
export function maskNumber(pass: Pass, field: Field, digits: string): string {
  const claim = field.claim ?? cardClaim(pass, field, digits);
  if (!claim || digits === "0" || !numberFits(claim, digits)) return digits;
  const { type, basis, why } = claim;
  const action = actionOn(pass, field, type, digits);
  const isPartial = action === "partial" || action === "pseudonym";
  const shown =
    action === "keep" ? digits : isPartial && basis !== "declared" ? partialNumber(type, digits) : "0";
  pass.record(type, digits, shown, action, why);
  return shown;
}

function numberFits({ type, basis }: Claim, digits: string): boolean {
  if (basis === "declared" || basis === "derived") return true;
  if (basis === "row") return LONG_NUMBER.test(digits);
  if (basis === "possible" || type === "name" || type === "address" || type === "email") return false;
  // `mobile` and `births` count things too.
  if (type === "phone") return /^\d{7}/.test(digits);
  if (type === "birth_date") return /^-?\d{3}/.test(digits);
  return type === "secret" || /^\d{5}/.test(digits);
}

/** Only a card has the checksum and the prefix to be told from other numbers without its field's help. */
function cardClaim(pass: Pass, field: Field, digits: string): Claim | undefined {
  if (digits.length < 15 || field.harmless || pass.secretsOnly || !CARD_NUMBER.test(digits)) return undefined;
  const card = findIn(pass, field, digits).find(({ type }) => type === "card");
  return card && { type: "card", basis: "likely", why: card.why };
}
