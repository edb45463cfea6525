import type { Outline } from "../shell/step";

const MOST_READINGS = 64;
/** In characters, over one command line. */
const MOST_WORK = 200_000;
const VARIABLE = /\$(?:(\w+)|\{(\w+)(?::[-?][^{}]*)?\})/g;
const CHOICE = /(?<!\$)\{([^{},]*,[^{}]*)\}/;
const UNKNOWN = "$?";

/** Stands for the name that `mktemp` makes up. */
export const FRESH_FOLDER = "/tmp/tmp.XXXXXXXXXX";
const MAKES_FRESH_FOLDER = /^(\$\(|`)mktemp( -[dqt]+)*( [\w.-]+| \/tmp\/[\w.-]+)?[)`]$/;

/** Tells what a text may turn into, given what the command line itself sets. A variable that is not known stays. */
export class Expander {
  readonly #items = new Map<string, string[]>();
  #work = 0;

  constructor(values: Outline["values"], projectRoot: string) {
    this.#items.set("TMPDIR", ["/tmp"]).set("CLAUDE_PROJECT_DIR", [projectRoot]);
    for (const [name, given] of values) this.#items.set(name, [...new Set(given.flatMap(itemsOf))]);
  }

  /** Some texts were given up on. */
  get isExhausted(): boolean {
    return this.#work > MOST_WORK;
  }

  expand(text: string): string[] {
    if (!/[${]/.test(text)) return [text];
    const readings: string[] = [];
    const open = [text];
    for (let turn = 0; open.length > 0; turn++) {
      // Such as a variable that is set to itself.
      if (turn > MOST_READINGS || this.isExhausted) return [...readings, UNKNOWN];
      const next = open.pop() as string;
      const further = this.#expandOnce(next);
      if (further) open.push(...further);
      else readings.push(next);
    }
    return readings;
  }

  #expandOnce(text: string): string[] | undefined {
    const replacing = ({ 0: found, index }: RegExpExecArray, items: string[]) =>
      items.slice(0, MOST_READINGS + 1).map((item) => {
        this.#work += text.length + item.length;
        return text.slice(0, index) + item + text.slice(index + found.length);
      });

    for (const match of text.matchAll(VARIABLE)) {
      const items = this.#items.get(match[1] ?? match[2] ?? "");
      if (items) return replacing(match, items);
    }
    const choice = CHOICE.exec(text);
    return choice ? replacing(choice, (choice[1] ?? "").split(",")) : undefined;
  }
}

/** A loop's list, and a value without quotes, are several words. */
function itemsOf(value = UNKNOWN): string[] {
  if (MAKES_FRESH_FOLDER.test(value)) return [FRESH_FOLDER];
  const command = value.search(/`|\$\(/);
  return command < 0 ? value.split(/\s+/) : [value.slice(0, command) + UNKNOWN];
}
