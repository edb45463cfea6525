const NAMES_LISTED = 3;

export const numeral = (count: number) => count.toLocaleString("en-US");

/** "1 row", "1,247 rows". */
export const counted = (count: number, noun: string) => `${numeral(count)} ${noun}${count === 1 ? "" : "s"}`;

/** "a", "a and b", "a, b, c and 4 more". */
export function listed(names: string[]): string {
  const more = names.length - NAMES_LISTED;
  const items = more > 1 ? [...names.slice(0, NAMES_LISTED), `${numeral(more)} more`] : names;
  return items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items.join("");
}

export const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** Cuts between words where it can, because masking would not recognise half an address or number. */
export function shortened(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const lastBreak = text.slice(0, maxLength + 1).search(/(?<!\d)[\s,"][^\s,"]*$/);
  const kept = text.slice(0, lastBreak > maxLength / 2 ? lastBreak : maxLength);
  return `${kept.replace(/\p{Surrogate}$/u, "")}… [the rest is left out]`;
}
