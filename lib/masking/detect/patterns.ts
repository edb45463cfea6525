/**
 * Helpers for the detectors' regular expressions. Detection is linear in time because every repeat
 * is either bounded or consumed by its match, so that no stretch is read again from each position.
 */

/**
 * Capital and small letters of the Latin script, for use within a character class. Past `ÿ` the cases alternate,
 * and both classes take them all: a class of many ranges is several times slower.
 */
export const UPPER = "A-ZÀ-ÖØ-ÞĀ-ț";
export const LOWER = "a-zß-öø-ț\\u0300-\\u036f\\u1ea0-\\u1ef9";
export const LETTER = `[${UPPER}${LOWER}]`;

/** Stands in for each character of a value that an earlier detector found. */
export const FOUND = "\u0001";

export function words(list: string): string[] {
  return list.trim().split(/\s+/);
}

/** A group that matches any of the space-separated patterns, the longest first. `~` stands for a space. */
export function anyOf(list: string): string {
  const longestFirst = words(list).sort((a, b) => b.length - a.length);
  return `(?:${longestFirst.join("|").replaceAll("~", "\\x20")})`;
}

/** Every match of a global pattern that cannot match the empty string. `matchAll` would copy the pattern. */
export function eachMatch(pattern: RegExp, text: string, visit: (match: RegExpExecArray) => void): void {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) visit(match);
}

export function endOf(match: RegExpExecArray): number {
  return match.index + match[0].length;
}

/** The match of a sticky pattern at one position, or of a global pattern from there on. */
export function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

export function isAt(pattern: RegExp, text: string, position: number): boolean {
  pattern.lastIndex = position;
  return pattern.test(text);
}

/** A sticky pattern for what comes just after a position. */
export function ahead(source: string, flags = ""): RegExp {
  return new RegExp(source, `y${flags}`);
}

/** A sticky pattern for what comes just before a position. Its first group holds that text. */
export function behind(source: string, flags = ""): RegExp {
  return new RegExp(`(?<=(${source}))`, `y${flags}`);
}

/** How far a pattern made by `behind` reaches back from a position: 0 where it does not match. */
export function reachBack(pattern: RegExp, text: string, position: number): number {
  return matchAt(pattern, text, position)?.[1]?.length ?? 0;
}

/** How far a pattern made by `ahead` reaches from a position: 0 where it does not match. */
export function reach(pattern: RegExp, text: string, position: number): number {
  return isAt(pattern, text, position) ? pattern.lastIndex - position : 0;
}
