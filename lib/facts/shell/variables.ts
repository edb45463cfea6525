import type { Ledger } from "./ledger";
import { type Argument, literal } from "./programs/argument";

/** Variables that the shell acts on, or that are usually exported already and steer what programs load or run. */
const STEERS = new RegExp(
  `^(${[
    "\\w*(PATH|PAGER|EDITOR|PROXY|OPTS|OPTIONS|CONFIG|HOME|COMMAND)",
    "(LD|DYLD|GIT|SSH|XDG|BASH|LESS|MAN|HIST|DOCKER|NODE|NPM|PIP|PYTHON|PERL|SYSTEMD|POSIX|GLIBC|GCONV|MALLOC)\\w*",
    "ENV|IFS|PS\\d|PWD|OLDPWD|SHELL|VISUAL|BROWSER|TMPDIR|ZDOTDIR|TAPE|GZIP|MORE|UNZIP|\\w+IGNORE|\\w*NULLCMD",
    "f?path|cdpath|\\w+_proxy|npm_\\w+",
  ].join("|")})$`,
);

/** Only these are known to be harmless in a program's environment. */
const HARMLESS =
  /^(LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|COLUMNS|LINES|NO_COLOR|FORCE_COLOR|CLICOLOR|CI|IFS|[a-z][a-z\d_]*)$/;
const HOLDS_A_COMMAND = /^(\w*(PAGER|EDITOR|_COMMAND|_ASKPASS)|VISUAL|BROWSER|GIT_SSH|GIT_EXTERNAL_DIFF)$/;
const HOLDS_CODE = /^(PS[0-4]|BASH_ENV|ENV|LESSOPEN|LESSCLOSE|BASH_(FUNC_.*|ALIASES|CMDS)|GIT_CONFIG_\w+)$/;
const ALWAYS_NUMERIC = /^([#?$!]|RANDOM|SECONDS|LINENO|UID|EUID|PPID|EPOCHSECONDS)$/;
const ONE_VARIABLE = /^\$(?:(\w+)|\{(\w+)\})$/;
const PLAIN_WORDS = /^[\w@%+=:,./-][\w@%+=:,./ -]{0,255}$/;

/** Whether it lasts in the shell, also reaches programs, or reaches only the one command that it precedes. */
export type Reach = "shell" | "exported" | "command";

/** Follows variables just far enough to tell when setting or evaluating one could run something. */
export class Variables {
  readonly #numeric = new Set<string>();
  /** The shell fills these in by itself. */
  readonly #textual = new Set(["_", "REPLY", "OPTARG", "MAPFILE", "BASH_REMATCH"]);
  readonly #evaluated = new Set<string>();
  readonly #downloaded = new Set<string>();
  /** The values that are plain words, and the variables among them that were run as a command. */
  readonly #plain = new Map<string, string>();
  readonly #run = new Set<string>();

  constructor(
    private readonly ledger: Ledger,
    private readonly readShell: (code: Argument) => void,
  ) {}

  /** No `value` means that it is not known. */
  assign(name: string, value: Argument | undefined, reach: Reach): void {
    // A subscript in a name is evaluated.
    if (!/^\w+$/.test(name) || HOLDS_CODE.test(name)) this.ledger.mark("opaque");
    this.ledger.add("variables", name);
    const { values } = this.ledger.outline;
    if (!values.has(name)) values.set(name, []);
    values.get(name)?.push(value?.text);
    (value?.numeric ? this.#numeric : this.#textual).add(name);
    if (value?.known && reach !== "command" && PLAIN_WORDS.test(value.text))
      this.#plain.set(name, value.text);
    if (value?.downloaded) this.#downloaded.add(name);
    // The shell itself evaluates what these are given.
    if (/^(RANDOM|SRANDOM|SECONDS|OPTIND|HISTCMD)$/.test(name)) this.#evaluated.add(name);

    if (name.endsWith("PAGER") && value?.known && /^(cat)?$/.test(value.text)) return;
    if (name === "IFS" && reach === "command") return;
    if (value && HOLDS_A_COMMAND.test(name)) this.readShell(value);
    if (STEERS.test(name) || (reach !== "shell" && !HARMLESS.test(name))) this.ledger.raise("destructive");
  }

  expand(name: string): void {
    if (this.#downloaded.has(name)) this.ledger.downloads++;
  }

  /** The words that `$PY` stands for after `PY=python3`. Undefined for anything less plain. */
  commandIn({ text, known, words }: Argument): Argument[] | undefined {
    if (known) return undefined;
    const [, bare, braced] = ONE_VARIABLE.exec(text) ?? [];
    const name = bare ?? braced ?? "";
    const value = this.#plain.get(name);
    if (value === undefined) return undefined;
    this.#run.add(name);
    return (words === "one" ? [value] : value.trim().split(/ +/)).map(literal);
  }

  isAlwaysNumeric(name: string): boolean {
    return ALWAYS_NUMERIC.test(name);
  }

  /** Arithmetic evaluates a variable's text, and text such as `a[$(reboot)]` runs a command. */
  evaluate(name: string): void {
    if (!this.isAlwaysNumeric(name)) this.#evaluated.add(name);
  }

  /** Call last: in a loop, a variable may be set after the place that evaluates it. */
  checkEvaluated(): void {
    const { values } = this.ledger.outline;
    for (const name of this.#run) {
      if (values.get(name)?.length !== 1 || values.has("IFS")) this.ledger.hide(`$${name}`);
    }
    for (const name of this.#evaluated) {
      if (this.#textual.has(name) || !this.#numeric.has(name)) this.ledger.mark("opaque");
    }
  }
}
