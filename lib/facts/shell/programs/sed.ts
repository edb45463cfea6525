import { join, literal } from "./argument";
import type { Call, Usage } from "./usage";

const SCRIPTS = "-e --expression";

export const sed: Usage = {
  effect: "read",
  values: `${SCRIPTS} --line-length`,
  options: { "-f --file": "script" },
  flags: "-n -E -r -s -u -z --quiet --silent --regexp-extended --separate --unbuffered --null-data --posix",
  unsafe: "-i -I --in-place",
  closed: true,
  inspect(call) {
    // BSD's `-i ''` leaves an empty word, which is neither the script nor a file.
    const inPlace = call.has("-i -I --in-place");
    const files = call.operands.filter(({ text }) => !inPlace || text !== "");
    const scripts = call.has(`${SCRIPTS} -f --file`) ? call.valuesOf(SCRIPTS) : files.splice(0, 1);
    call.use("reads", ...files);
    if (inPlace) call.use("overwrites", ...files);

    const source = scripts.map(({ text }) => text).join("\n");
    if (!scripts.every(({ known }) => known) || !new Script(source, call).scan())
      call.use("code", join(scripts));
  },
};

const SEPARATORS = /[\s;]*/y;
const LINE_ADDRESS = /[ \t]*(\d+(~\d+)?|[+~]\d+|\$)?/y;
const PLAIN_COMMAND = /[{}=dDgGhHnNpPxzF]|[lqQ][ \t]*\d*|[:btT][ \t]*[^\s;}]*|[#aic][^\n]*/y;
const TEXT_ON_NEXT_LINE = /[aic][ \t]*\\\n[^\n]*/y;
const BRACKETS = /\[\^?\]?(\[:\w+:\]|\[(?![:.=])|[^[\]\n])*\]/y;
const REST_OF_LINE = /[^\n]*/y;

/** Reads a sed script for the commands that touch files or run programs. */
class Script {
  #position = 0;

  constructor(
    private readonly source: string,
    private readonly call: Call,
  ) {}

  /** False if some of it was not understood, or runs text that it makes. */
  scan(): boolean {
    for (this.#take(SEPARATORS); this.#position < this.source.length; this.#take(SEPARATORS)) {
      if (!this.#address() || (this.#take(/[ \t]*,/y) && !this.#address())) return false;
      this.#take(/[ \t!]*/y);
      if (!this.#command()) return false;
    }
    return true;
  }

  #address(): boolean {
    if (this.#take(LINE_ADDRESS)?.trim()) return true;
    const delimiter = this.#take(/\/|\\[^\n\\]/y)?.at(-1);
    return !delimiter || (this.#until(delimiter, true) && this.#take(/[IM]*/y) !== undefined);
  }

  #command(): boolean {
    if (this.#take(TEXT_ON_NEXT_LINE) || this.#take(PLAIN_COMMAND)) return true;
    const command = this.#take(/[rRwWe]|[sy][^\n\\]/y) ?? "";
    const [letter, delimiter] = command;
    if (delimiter) {
      if (!this.#until(delimiter, letter === "s") || !this.#until(delimiter, false)) return false;
      this.#take(/[gpiImM\d \t]*/y);
      // The flags `w` and `e` are read as the commands of the same names.
      return true;
    }
    const operand = literal(this.#take(REST_OF_LINE)?.trim() ?? "");
    if (letter === "e") this.call.use("shell", operand);
    else if (letter) this.call.use(/r/i.test(letter) ? "reads" : "overwrites", operand);
    return letter !== undefined && letter !== "e";
  }

  #until(delimiter: string, isPattern: boolean): boolean {
    while (this.#position < this.source.length) {
      const character = this.source[this.#position];
      if (isPattern && character === "[" && delimiter !== "[") {
        if (!this.#take(BRACKETS)) return false;
        continue;
      }
      this.#position += character === "\\" ? 2 : 1;
      if (character === delimiter) return true;
      if (character === "\n") return false;
    }
    return false;
  }

  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#position;
    const taken = pattern.exec(this.source)?.[0];
    this.#position += taken?.length ?? 0;
    return taken;
  }
}
