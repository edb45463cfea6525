import { isExactNumber, type Json, type JsonObject, setMember } from "@/lib/json/value";
import { Container, settleByLooks, siblingsNamed } from "./container";
import type { Field } from "./field";
import { isPlainKey, maskKey } from "./keys";
import type { Pass } from "./pass";
import { maskNumber, maskQuickly } from "./scalars";
import { finish, STEP, type Steps } from "./steps";
import { maskString, maskText } from "./text";

const COST_OF_A_MEMBER = 16;

/** Masks parsed JSON. Whatever holds nothing to mask is returned as it is, not copied. */
export function* maskJson(pass: Pass, field: Field, parent: Container | undefined, value: Json): Steps<Json> {
  if (typeof value === "string") return yield* maskString(pass, field, parent, value);
  if (!isContainer(value)) return maskScalar(pass, field, value) ?? value;

  const isList = Array.isArray(value);
  const container = new Container(pass, field, parent, isList);
  const keys = isList ? undefined : Object.keys(value);
  const members = isList ? value : Object.values(value);
  let shownKeys = keys;
  let shownMembers = members;
  const show = (index: number, shown: Json) => {
    if (shown === members[index]) return;
    if (shownMembers === members) shownMembers = members.slice();
    shownMembers[index] = shown;
  };

  for (let index = 0; index < members.length; index++) {
    const member = members[index] as Json;
    const key = keys?.[index];
    const child = key === undefined ? container.item() : container.member(key);
    if (keys && key !== undefined && !isPlainKey(pass, field, child)) {
      const { shown: shownKey } = yield* maskKey(pass, container, key);
      if (shownKey !== key && shownKeys === keys) shownKeys = keys.slice();
      (shownKeys as string[])[index] = shownKey;
    }
    const length = typeof member === "string" ? member.length : 0;
    if (typeof member === "string") container.hear(child, member);

    if (isContainer(member)) {
      const own =
        keys && child.holdsBareName ? settleByLooks(child, siblingsNamed(pass, keys).evidence) : child;
      show(index, yield* maskJson(pass, own, container, member));
    } else if (child.settle && length < STEP) {
      container.defer(child, (settled) => show(index, maskAtOnce(pass, settled, container, member)));
    } else {
      const own = typeof member === "string" ? container.fieldOfText(child) : child;
      const shown = maskScalar(pass, own, member);
      show(index, shown !== undefined ? shown : yield* maskText(pass, own, container, member as string));
    }
    if (pass.pace.isDueAfter(length + COST_OF_A_MEMBER)) yield;
  }
  container.close();

  if (shownMembers === members && shownKeys === keys) return value;
  if (!shownKeys) return shownMembers;
  const object: JsonObject = {};
  for (let index = 0; index < shownKeys.length; index++) {
    setMember(object, shownKeys[index] as string, shownMembers[index] as Json);
    if (pass.pace.isDueAfter(1)) yield;
  }
  return object;
}

export function isContainer(value: Json): value is Json[] | JsonObject {
  return typeof value === "object" && value !== null && !isExactNumber(value);
}

function maskAtOnce(pass: Pass, field: Field, parent: Container, value: Json): Json {
  const shown = maskScalar(pass, field, value);
  return shown !== undefined ? shown : finish(maskText(pass, field, parent, value as string));
}

/** Undefined for a string that must be read as a text. */
function maskScalar(pass: Pass, field: Field, value: Json): Json | undefined {
  if (typeof value === "string") return maskQuickly(pass, field, value);
  if (typeof value !== "number" && !isExactNumber(value)) return value ?? null;
  const digits = String(value);
  const shown = maskNumber(pass, field, digits);
  return shown === digits ? value : Number(shown);
}
