import type { Outline } from "../shell/step";

const MOST_READINGS = 64;
const LONGEST_TEXT = 4096;
const VARIABLE = /\$(?:(\w+)|\{(\w+)(?::[-?][^{}]*)?\})/g;
const CHOICE = /(?<!\$)\{([^{},]*,[^{}]*)\}/;

/** Stands for the name that `mktemp` makes up. */
export const FRESH_FOLDER = "/tmp/tmp.XXXXXXXXXX";
const MAKES_FRESH_FOLDER = /^(\$\(|`)mktemp( -[dqt]+)*( [\w.-]+| \/tmp\/[\w.-]+)?[)`]$/;

/** What a text may turn into, given what the command line itself sets. A variable that is not known stays. */
export function expand(text: string, values: Outline["values"]): string[] {
  if (!/[${]/.test(text)) return [text];
  const readings: string[] = [];
  const open = [text];
  for (let work = 0; open.length > 0; work++) {
    const next = open.pop() as string;
    // Such as a variable that is set to itself.
    if (work > MOST_READINGS || next.length > LONGEST_TEXT) return [...readings, "$?"];
    const further = expandOnce(next, values);
    if (further) open.push(...further.slice(0, MOST_READINGS + 1));
    else readings.push(next);
  }
  return readings;
}

function expandOnce(text: string, values: Outline["values"]): string[] | undefined {
  const replacing = ({ 0: found, index }: RegExpExecArray, items: string[]) =>
    items.map((item) => text.slice(0, index) + item + text.slice(index + found.length));

  for (const match of text.matchAll(VARIABLE)) {
    const known = values.get(match[1] ?? match[2] ?? "");
    if (known) return replacing(match, known.slice(0, MOST_READINGS + 1).flatMap(itemsOf));
  }
  const choice = CHOICE.exec(text);
  return choice ? replacing(choice, (choice[1] ?? "").split(",")) : undefined;
}

/** A loop's list, and a value without quotes, are several words. */
function itemsOf(value = "$?"): string[] {
  if (MAKES_FRESH_FOLDER.test(value)) return [FRESH_FOLDER];
  return /`|\$\(/.test(value) ? [value.replace(/(`|\$\().*/s, "$$?")] : value.split(/\s+/);
}
