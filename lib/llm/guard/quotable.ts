import { hash } from "node:crypto";
import type { DataType } from "@/lib/masking/data-types";
import { Lexicon } from "@/lib/masking/lexicon";
import type { Place } from "@/lib/masking/masks";
import type { Quotable } from "@/lib/models/quotable";

/** A shorter text is too short to be cut, and taking out each use of it would break up what should be. */
const SHORTEST_PASSAGE = 32;
const MARK = /^(#{1,6})[ \t]+(.{1,200})$|<(\/?)([\w -]{1,60})>/gm;

const evenlySpaced = (text: string) => text.toLowerCase().replace(/\s+/g, " ").trim();
const nameOf = (written: string) => evenlySpaced(written.replace(/[^\p{L}\p{N}]+/gu, " "));

/** The admin's lists, ready for use. A section is a passage of a prompt, or names one of its headings or tags. */
export class Quotations {
  readonly digest: string;
  readonly #contacts: Lexicon;
  readonly #names: Set<string>;
  readonly #passages: string[];
  readonly #texts: string[];

  constructor({ sections, contacts }: Quotable) {
    this.digest = hash("sha256", JSON.stringify([sections, contacts]), "base64url");
    this.#contacts = new Lexicon({ patterns: [], dictionaries: [], exceptions: contacts });
    this.#names = new Set(sections.map(nameOf));
    this.#texts = [...sections, ...contacts];
    this.#passages = this.#texts.map(evenlySpaced).filter(({ length }) => length >= SHORTEST_PASSAGE);
  }

  /** Whether a personal value is the company's own: a contact, or within a passage or one of these `sections`. */
  allow(type: DataType, raw: string, sections: string[]): boolean {
    const holdsIt = (text: string) => holdsWhole(text, raw);
    return this.#contacts.isException(type, raw) || this.#texts.some(holdsIt) || sections.some(holdsIt);
  }

  /** The sections of a prompt that are quotable by their names. */
  sectionsOf(prompt: string): string[] {
    return this.#placesIn(prompt).map(({ start, end }) => prompt.slice(start, end));
  }

  /** The stretches of a prompt that are not to be repeated, in any spacing and case. */
  restOf(prompt: string): string[] {
    let rest: string[] = [];
    let position = 0;
    for (const { start, end } of this.#placesIn(prompt).sort((a, b) => a.start - b.start)) {
      rest.push(prompt.slice(position, start));
      position = Math.max(position, end);
    }
    rest.push(prompt.slice(position));
    if (this.#passages.length > 0) rest = rest.map(evenlySpaced);
    for (const passage of this.#passages) rest = rest.flatMap((stretch) => stretch.split(passage));
    return rest;
  }

  /** A heading's section ends at the next heading of its level or above. A tag that never closes marks nothing. */
  #placesIn(prompt: string): Place[] {
    if (this.#names.size === 0) return [];
    const places: Place[] = [];
    const openTags = new Map<string, number>();
    let heading: { place: Place; level: number } | undefined;

    for (const { index, 0: mark, 1: hashes, 2: title, 3: closes, 4: tag } of prompt.matchAll(MARK)) {
      const name = nameOf(title ?? tag ?? "");
      if (heading && hashes && hashes.length <= heading.level) {
        heading.place.end = index;
        heading = undefined;
      }
      if (!this.#names.has(name)) continue;
      if (hashes && !heading) {
        heading = { place: { start: index, end: prompt.length }, level: hashes.length };
        places.push(heading.place);
      } else if (closes) {
        places.push({ start: openTags.get(name) ?? index, end: index + mark.length });
        openTags.delete(name);
      } else if (tag) {
        openTags.set(name, index);
      }
    }
    return places;
  }
}

/** `ann@acme.com` is not in a text that holds `joann@acme.com`. */
export function holdsWhole(text: string, value: string): boolean {
  for (let start = text.indexOf(value); start !== -1; start = text.indexOf(value, start + value.length)) {
    if (!/[A-Za-z\d]/.test(text.charAt(start - 1) + text.charAt(start + value.length))) return true;
  }
  return false;
}
