// Browser code may import this file.

type Place = { start: number; end: number };

const SHAPES = new RegExp(
  [
    /\[(?:hidden:secret|hidden:personal|\*\*\*)\]/,
    // A source's own credential. Elsewhere the word is a CSS selector or an attribute.
    /(?<=[=:]["']?|: ["']|Bearer )\[hidden\]/,
    /(?<![A-Za-z\d*])[A-Za-z\d]?\*\*\*@[\p{L}\d-]{1,63}(?:\.[\p{L}\d-]{1,63}){1,8}/u,
    /(?<![\d*])(?:\d{4}|\*{4})-\*\*-\*\*(?!\*?\d)/,
    /(?<!\d)\d{1,3}\.\d{1,3}\.\*{3}\.\*{3}|[\da-f]{1,4}:\*{4}:\*{4}/,
    /(?<![\d*])\d\d\*{4}[ -]?\*{7}/,
    /(?<number>(?<![A-Za-z\d*])(?!\*\* )(?:\+?\(?\d{1,3}\)?[ .-]{0,2}\(?|[A-Z]{1,2}[ -]?)?\*(?:[ ().-]{0,2}\*){2,40}(?:[ ().-]{0,2}\d){2,4}(?!\d))/,
    /(?<initial>(?<![\p{L}\d])\p{L}\*\*)/u,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gu",
);

/** How far emphasis is followed to either side, which keeps the time linear. */
const REACH = 200;
const FIRST_CJK = 0x2e80;

/** Where a text holds masks, told by their shape from Markdown emphasis, globs and rules. Pseudonyms are not among them. */
export function findMasks(text: string): Place[] {
  if (!text.includes("**") && !text.includes("[hidden")) return [];
  const places: Place[] = [];
  for (const { index: start, 0: found, groups } of text.matchAll(SHAPES)) {
    const end = groups?.initial ? endOfInitial(text, start) : start + found.length;
    if (end === undefined || (groups?.number && !isMaskedNumber(text, start, found))) continue;
    const last = places.at(-1);
    if (groups?.initial && last?.end === start - 1 && text[last.end] === " ") last.end = end;
    else places.push({ start, end });
  }
  return places;
}

/** `***2024***` is emphasis, and `* * * 12` a schedule. */
function isMaskedNumber(text: string, start: number, found: string): boolean {
  if (!found.includes("**")) return false;
  const end = start + found.length;
  if (/^\*{3}\d+$/.test(found)) return /\d{4}$/.test(found) && !restOfLine(text, end).includes("***");
  return !/^\*+ \d/.test(found);
}

/** One letter and its stars, unless they only close emphasis, as in `**제 1 장**`. */
function endOfInitial(text: string, start: number): number | undefined {
  const wanted = text.charCodeAt(start) >= FIRST_CJK ? 2 : 3;
  const [, stars = "", after = ""] = /^(\*+)(.*)/.exec(restOfLine(text, start + 1)) ?? [];
  if (/^[\d/]/.test(after)) return undefined;
  const open = openEmphasis(text, start);
  const isClosedLater = /^[^*]*[^\s*]\*/.test(after);
  const closing = open > 0 && (stars.length > wanted || !isClosedLater) ? open : 0;
  return stars.length - closing === wanted ? start + 1 + wanted : undefined;
}

/** How many stars opened the emphasis that `index` lies in, or 0. */
function openEmphasis(text: string, index: number): number {
  const before = text.slice(Math.max(0, index - REACH), index + 1);
  const line = before.slice(before.lastIndexOf("\n") + 1);
  return /(?:^|[\s(["'>|])(\*{2,3})[\p{L}\d"'`([][^*]*$/u.exec(line)?.[1]?.length ?? 0;
}

function restOfLine(text: string, index: number): string {
  return text.slice(index, index + REACH).split("\n", 1)[0] ?? "";
}
