import type { Effect } from "@/lib/db/generated/enums";
import { noteHost, noteUrl } from "./hosts";
import { type Argument, literal, type Stream, slice } from "./programs/argument";
import type { Parsed } from "./programs/options";
import { type Call, type Mark, namesIn, type Role } from "./programs/usage";
import type { Session } from "./session";
import { readWrittenScript } from "./written-scripts";

/** Turns what a program is said to do with its arguments into findings. */
export class ProgramCall implements Call {
  readonly operands: Argument[];
  readonly unsure: boolean;
  /** An option moved it to another folder, which ends with the program. */
  workedElsewhere = false;
  readonly #downloadsBefore: number;

  constructor(
    private readonly session: Session,
    private readonly parsed: Parsed,
    readonly input: Stream,
    readonly run: (argv: Argument[]) => void,
  ) {
    this.operands = parsed.operands;
    this.unsure = parsed.unsure;
    this.#downloadsBefore = session.ledger.downloads;
  }

  has(options: string): boolean {
    const names = namesIn(options);
    return this.parsed.options.some(({ name }) => names.includes(name));
  }

  valuesOf(options: string): Argument[] {
    const names = namesIn(options);
    return this.parsed.options.flatMap(({ name, value }) => (value && names.includes(name) ? [value] : []));
  }

  use(role: Role, ...args: Argument[]): void {
    for (const argument of args) this.#use(role, argument);
  }

  runInput(role: "shell" | "code"): void {
    const { text, written, downloaded } = this.input;
    // A command can consume the start of the next line, and the shell then runs what is left of it.
    if (text?.trim().includes("\n")) this.raise("destructive");
    if (text && /\b(read|head|dd)\b/.test(text)) this.mark("opaque");
    this.use(role, { ...literal(text ?? written ?? ""), known: text !== undefined, downloaded });
  }

  changeFolder(folder: Argument): void {
    this.session.files.enter(folder);
  }

  raise(effect: Effect): void {
    this.session.ledger.raise(effect);
  }

  mark(mark: Mark): void {
    this.session.ledger.mark(mark);
  }

  #use(role: Role, argument: Argument): void {
    const { ledger, files, variables } = this.session;
    switch (role) {
      case "text":
      case "argv":
      case "line":
        break;
      case "url":
        noteUrl(ledger, argument);
        break;
      case "host":
        noteHost(ledger, argument);
        break;
      case "sends":
        files.use("reads", argument);
        ledger.mark("uploads");
        break;
      case "folder":
        files.enter(argument);
        this.workedElsewhere = true;
        break;
      case "variable":
        variables.assign(argument.text, undefined, "shell");
        break;
      case "environment":
        this.#export(argument);
        break;
      case "alias":
        this.session.aliases.add(argument.text);
        ledger.raise("destructive");
        break;
      case "program":
        ledger.raise("destructive");
        this.run([argument, { text: "{}", known: false, start: "", words: "any" }]);
        break;
      case "shell":
        this.session.readShell(argument, {
          supplied: this.input.supplied,
          downloaded: this.input.downloaded,
        });
        break;
      case "code":
        ledger.step.code.push(argument.text);
        ledger.mark("opaque");
        if (argument.downloaded) ledger.mark("runsDownload");
        break;
      case "script":
        this.#runScript(argument);
        break;
      default:
        files.use(role, argument, this.input.downloaded || ledger.downloads > this.#downloadsBefore);
    }
  }

  #export(setting: Argument): void {
    if (setting.assigned) return;
    const equals = setting.text.indexOf("=");
    const name = equals < 0 ? setting.text : setting.text.slice(0, equals);
    const value = equals < 0 ? undefined : slice(setting, equals + 1);
    // `declare 'a=(…)'` expands the list that it is given as text.
    if (value?.text.startsWith("(")) this.mark("opaque");
    this.session.variables.assign(name, value, "exported");
  }

  #runScript(file: Argument): void {
    this.raise("destructive");
    this.session.files.use("script", file);
    readWrittenScript(this.session, file);
    const isStream = file.pipe || /^\/(dev|proc)\//.test(file.text);
    const isNamed = file.known || (file.words === "one" && /\/[\w.+-]+$/.test(file.text.slice(-255)));
    if (file.pipe) this.session.ledger.hide(file.text);
    if (isStream || !isNamed)
      this.use("code", { ...file, downloaded: file.downloaded || this.input.downloaded });
  }
}
