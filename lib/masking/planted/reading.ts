import type { Span } from "./finding";

/** What draws nothing, as the inside of a character class for patterns with the `u` flag. */
export const INVISIBLE = String.raw`\p{Default_Ignorable_Code_Point}\ufff9-\ufffb`;

/** A text as a model would take it, which knows where each of its characters came from. */
export class Reading {
  readonly text: string;
  /** Where each replacement is in this text, and where it was in the one before. */
  readonly #steps: { at: number; end: number; was: Span }[] = [];
  readonly #before: Reading | undefined;

  /** `read` gives what the end of a match stands for, and how many characters that end has. */
  constructor(
    source: string | Reading,
    pattern: RegExp,
    read: (match: string) => [meaning: string, length: number] | undefined,
  ) {
    this.#before = typeof source === "string" ? undefined : source;
    let shift = 0;
    this.text = (typeof source === "string" ? source : source.text).replace(
      pattern,
      (match, index: number) => {
        const [meaning, length] = read(match) ?? [];
        if (meaning === undefined || length === undefined) return match;
        const end = index + match.length;
        const at = end - length + shift;
        this.#steps.push({ at, end: at + meaning.length, was: { start: end - length, end } });
        shift += meaning.length - length;
        return match.slice(0, -length) + meaning;
      },
    );
  }

  /** The stretch of the original text that reads as this one. It never splits an escape. */
  origin({ start, end }: Span): Span {
    const span = { start: this.#placeOf(start).start, end: this.#placeOf(end - 1).end };
    return this.#before ? this.#before.origin(span) : span;
  }

  #placeOf(index: number): Span {
    let [low, high] = [0, this.#steps.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#steps[middle]?.at ?? 0) <= index) low = middle + 1;
      else high = middle;
    }
    const step = this.#steps[low - 1];
    if (step && index < step.end) return step.was;
    const start = step ? step.was.end + index - step.end : index;
    return { start, end: start + 1 };
  }
}

const ESCAPE = /\\+(?:u[0-9a-fA-F]{4}|[nrt"/])?/g;
const SHORT_ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** Reads JSON's escapes, however many times the JSON was put inside a string. */
export function unescaped(text: string): Reading {
  return new Reading(text, ESCAPE, (match) => {
    const slashes = match.lastIndexOf("\\") + 1;
    const code = match.slice(slashes);
    if (code === "") return undefined;
    if (code === '"' || code === "/") return [code, match.length];
    // Each level of nesting doubles an escape's backslash. Those before it are escaped backslashes.
    const own = slashes & -slashes;
    return [
      SHORT_ESCAPES[code] ?? String.fromCharCode(Number.parseInt(code.slice(1), 16)),
      own + code.length,
    ];
  });
}

const LOOKALIKES = "аеорсухіѕјԁАВЕКМНОРСТХІЅοινΑΒΕΗΙΚΜΝΟΡΤΥΧ‘’“”‐‑‒–−‹›〈〉⟨⟩˂˃▁";
const LOOKED_LIKE = `aeopcyxisjdABEKMHOPCTXISoivABEHIKMNOPTYX''""-----<><><><>_`;
const VARIANTS = String.raw`\u00a0\u2000-\u200a\u202f\u205f\u3000\ufe64\ufe65\uff01-\uff5e\u{1d400}-\u{1d7ff}`;
const DISGUISE = new RegExp(`[${INVISIBLE}]{1,1000}|[${VARIANTS}${LOOKALIKES}]`, "gu");
const STARTS_INVISIBLE = new RegExp(`^[${INVISIBLE}]`, "u");

/** Drops what is invisible, and reads full-width, styled and look-alike characters as the plain ones. */
export function undisguised(reading: Reading): Reading {
  return new Reading(reading, DISGUISE, (match) => [
    STARTS_INVISIBLE.test(match) ? "" : (LOOKED_LIKE[LOOKALIKES.indexOf(match)] ?? match.normalize("NFKC")),
    match.length,
  ]);
}
