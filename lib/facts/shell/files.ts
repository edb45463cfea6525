import { normalisePath } from "../path/read";
import type { Ledger } from "./ledger";
import { MOST_FOLDERS } from "./limits";
import type { Argument } from "./programs/argument";

export type FileUse = "reads" | "creates" | "appends" | "overwrites" | "deletes" | "deletesTree" | "script";

const NOT_A_FILE = /^\/dev\/(null|stdout|stderr|tty|fd\/[12])$/;
const STANDARD_INPUT = /^(-?|\/dev\/stdin|\/dev\/fd\/0)$/;
const UNKNOWN_FOLDER = "$PWD";

/** Adding a line to one of these, such as `~/.bashrc` or `.git/config`, can change what runs later. */
const CONFIGURES = /^[~$]|^\/(?!tmp\/)|(^|\/)\.(?!gitignore$|$)/;

/** The folder above a variable's is as unknown as that one, so `..` does not undo it. */
function normalise(path: string): string {
  const end = path.indexOf("/");
  if (!path.startsWith("$") || end < 0) return normalisePath(path);
  const rest = normalisePath(`.${path.slice(end)}`);
  return rest === "." ? path.slice(0, end) : `${path.slice(0, end)}/${rest}`;
}

/** Notes what is done to files, following `cd`. */
export class Files {
  /** Every folder that the shell may be in, relative to where it started. */
  folders = ["."];
  readonly #downloaded = new Set<string>();
  readonly #texts = new Map<string, string[]>();

  constructor(private readonly ledger: Ledger) {}

  /** `holdsDownload` says that what is written comes from a host. */
  use(use: FileUse, file: Argument, holdsDownload = false): void {
    if (!this.ledger.spend(file.text.length)) return;
    if (file.known && STANDARD_INPUT.test(file.text)) {
      // To most programs `-` is a stream. To some, and to the shell, it is a file.
      if (use !== "reads") this.ledger.raise("destructive");
      return;
    }
    if (file.known && NOT_A_FILE.test(file.text) && !use.startsWith("deletes")) return;
    // A process substitution is a pipe, and what it runs has been noted.
    if (file.pipe) return;
    if (!file.known && !file.anchored) this.ledger.mark("unresolvedPaths");

    for (const path of this.#resolve(file.text)) {
      if (use === "reads" || use === "script") {
        this.ledger.add(use === "reads" ? "reads" : "scripts", path);
        if (!this.#downloaded.has(path)) continue;
        this.ledger.downloads++;
        if (use === "script") this.ledger.mark("runsDownload");
        continue;
      }
      this.ledger.add("writes", path);
      if (use.startsWith("deletes")) this.ledger.add("deletes", path);
      if (use === "deletesTree") this.ledger.add("deletesTrees", path);
      if (holdsDownload) this.#downloaded.add(path);

      const onlyAdds = use === "creates" || (use === "appends" && file.known && !CONFIGURES.test(path));
      this.ledger.raise(onlyAdds ? "write" : "destructive");
    }
  }

  /** Notes a text that the command line itself puts into a file. */
  fill(file: Argument, text: string): void {
    for (const path of this.#resolve(file.text)) {
      const texts = this.#texts.get(path) ?? [];
      texts.push(text);
      this.#texts.set(path, texts);
    }
  }

  /** Each is given out once, so that a script which runs itself is not read without end. */
  takeTextsIn(file: Argument): string[] {
    if (this.#texts.size === 0) return [];
    return this.#resolve(file.text).flatMap((path) => this.#texts.get(path)?.splice(0) ?? []);
  }

  enter(folder: Argument): void {
    const isSure = (folder.known || folder.anchored) && folder.text !== "-";
    this.folders = isSure ? this.#resolve(folder.text) : [UNKNOWN_FOLDER];
  }

  /** For code that may fail or be skipped: afterwards the shell may also be where it was. */
  perhaps<Result>(read: () => Result): Result {
    const before = this.folders;
    const result = read();
    if (this.folders === before) return result;
    const all = [...new Set([...before, ...this.folders])];
    this.folders = all.length > MOST_FOLDERS ? [".", UNKNOWN_FOLDER] : all;
    return result;
  }

  /** For code that runs in another process: afterwards the shell is where it was. */
  apart<Result>(read: () => Result): Result {
    const before = this.folders;
    const result = read();
    this.folders = before;
    return result;
  }

  #resolve(text: string): string[] {
    if (/^[/~$]/.test(text)) return [normalise(text)];
    if (this.folders.includes(UNKNOWN_FOLDER)) this.ledger.mark("unresolvedPaths");
    return this.folders
      .filter((folder) => this.ledger.spend(folder.length))
      .map((folder) => normalise(`${folder}/${text}`));
  }
}
