import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type Json } from "@/lib/json/value";
import { UnsendableError } from "./guards";
import { isJsonType } from "./media-types";
import type { Placement } from "./route";

/** A name as it is, and a value that is ready for the wire. */
export type Pair = [name: string, value: string];

type Encode = (text: string) => string;

const DELIMITERS: Record<string, string> = { spaceDelimited: " ", pipeDelimited: "|", tabDelimited: "\t" };

/** The reserved characters that cannot end a value or start another: all but `& ; = # +`. */
const HARMLESS_RESERVED = /%(3A|2F|3F|40|24|2C|5B|5D)/g;

export const verbatim: Encode = (text) => text;

export function percentEncode(text: string): string {
  try {
    return encodeURIComponent(text);
  } catch {
    throw new UnsendableError("holds half of a Unicode surrogate pair");
  }
}

/** No style says how to write a value inside a value, so that is JSON. Numbers keep their digits. */
export function textOf(value: Json, mediaType = ""): string {
  return typeof value === "string" && !isJsonType(mediaType) ? value : stringifyJson(value);
}

/** For a path or a header: the `simple`, `label` and `matrix` styles. */
export function writeInline(placement: Placement, value: Json, encode: Encode): string {
  const { style, explode = false, mediaType } = placement;
  if (mediaType) return encode(textOf(value, mediaType));
  if (style === "matrix") {
    const pairs = writePairs({ ...placement, explode }, value, encode);
    return pairs.map(([name, text]) => `;${encode(name)}${text && "="}${text}`).join("");
  }
  const items = itemsOf(value, encode, explode ? "=" : undefined);
  return style === "label" ? `.${items.join(explode ? "." : ",")}` : items.join(delimiterOf(style, encode));
}

/** For a query, a form or a cookie: the `form`, `deepObject` and delimited styles. */
export function writePairs(placement: Placement, value: Json, encodeAll: Encode = percentEncode): Pair[] {
  const { name, style = "form", explode = style === "form", mediaType, allowReserved } = placement;
  const encode: Encode = allowReserved
    ? (text) => encodeAll(text).replace(HARMLESS_RESERVED, decodeURIComponent)
    : encodeAll;

  if (mediaType) return [[name, encode(textOf(value, mediaType))]];
  if (value === null) return [];
  if (style === "deepObject") return writeDeep(name, value, encode);
  if (explode && isJsonObject(value)) {
    return Object.entries(value).flatMap(([key, member]) =>
      itemsOf(Array.isArray(member) ? member : [member], encode).map((item): Pair => [key, item]),
    );
  }
  const items = itemsOf(value, encode);
  if (explode || items.length === 0) return items.map((item) => [name, item]);
  return [[name, items.join(delimiterOf(style, encode))]];
}

export function joinPairs(pairs: Pair[]): string {
  return pairs.map(([name, value]) => `${percentEncode(name)}=${value}`).join("&");
}

function delimiterOf(style: string | undefined, encode: Encode): string {
  const delimiter = DELIMITERS[style ?? ""];
  return delimiter ? encode(delimiter) : ",";
}

/** An object gives its keys and values in turn, or each key joined to its value by `link`. */
function itemsOf(value: Json, encode: Encode, link?: string): string[] {
  if (!isJsonObject(value)) {
    return (Array.isArray(value) ? value : [value]).flatMap((item) =>
      item === null ? [] : encode(textOf(item)),
    );
  }
  return Object.entries(value).flatMap(([key, member]) => {
    if (member === null) return [];
    const entry = [encode(key), encode(textOf(member))];
    return link ? entry.join(link) : entry;
  });
}

function writeDeep(name: string, value: Json, encode: Encode): Pair[] {
  if (value === null) return [];
  if (!isJsonObject(value) && !Array.isArray(value)) return [[name, encode(textOf(value))]];

  return Object.entries(value).flatMap(([key, member]) => {
    // A bracket would let a key pose as a nested value that the schema never saw.
    if (/[[\]]/.test(key)) throw new UnsendableError("has a key with a square bracket");
    return writeDeep(`${name}[${key}]`, member, encode);
  });
}
