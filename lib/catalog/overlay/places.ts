import type { Narrowing, Overlay, Place } from "./overlay";

/** Undefined takes a setting back. */
export type Patch = Narrowing & Overlay;

/** As people write it: `lines[].sku`. */
export function nameOf([key, ...rest]: Place, before = ""): string {
  if (key === "items") return nameOf(rest, `${before}[]`);
  if (key !== "properties") return before;
  return nameOf(rest.slice(1), before ? `${before}.${rest[0]}` : rest[0]);
}

export function isWithin(place: Place, outer: Place): boolean {
  return outer.every((key, index) => place[index] === key);
}

export function memberOf({ properties = {} }: Narrowing, name: string): Narrowing | undefined {
  return Object.hasOwn(properties, name) ? properties[name] : undefined;
}

export function narrowingAt(narrowing: Narrowing, [key, ...rest]: Place): Narrowing {
  if (key === undefined) return narrowing;
  if (key === "items") return narrowingAt(narrowing.items ?? {}, rest);
  return narrowingAt(memberOf(narrowing, rest[0] ?? "") ?? {}, rest.slice(1));
}

/** A copy with the patch applied at the place, and without what is left empty. */
export function patched(narrowing: Narrowing, [key, ...rest]: Place, patch: Patch): Patch {
  if (key === undefined) return compact({ ...narrowing, ...patch });
  if (key === "items") {
    return compact({ ...narrowing, items: unlessEmpty(patched(narrowing.items ?? {}, rest, patch)) });
  }
  const [name = "", ...below] = rest;
  const member = unlessEmpty(patched(memberOf(narrowing, name) ?? {}, below, patch));
  const properties = compact({ ...narrowing.properties, [name]: member }) as Record<string, Narrowing>;
  return compact({ ...narrowing, properties: unlessEmpty(properties) });
}

/** The patch that takes back every setting. */
export function clearing(narrowing: Narrowing): Patch {
  return Object.fromEntries(Object.keys(narrowing).map((setting) => [setting, undefined]));
}

function compact<Value extends object>(object: Value): Value {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as Value;
}

function unlessEmpty<Value extends object>(object: Value): Value | undefined {
  return Object.keys(object).length > 0 ? object : undefined;
}
