import { setOf } from "../shell/programs/usage";
import { hasArgument, type Step } from "../shell/step";
import { type Expander, FRESH_FOLDER } from "./expander";
import { isWithin, type Places } from "./places";
import {
  holdsCredentials,
  isCredential,
  isFolderOfHookSettings,
  isHookSetting,
  isMachineSetting,
} from "./sensitive-files";

/** What `find` or `xargs` supplies. */
const FOUND = "{}";
const LISTS_FILES = setOf("find gfind fd fdfind ls git grep rg");
/** These tell that a file is there, and nothing of what it holds. */
const SHOWS_NO_CONTENT = setOf("find gfind fd fdfind ls dir tree stat du df wc file readlink realpath");
const TAKES_WHOLE_FOLDERS = setOf("grep egrep fgrep rg tar gtar bsdtar zip cp rsync scp");
/** These hand a project's settings to a program without showing them. */
const LOADS_SETTINGS = setOf("source . dotenv direnv");
const FILTERS_BY_NAME = /^-(i?(name|path|regex|wholename)|empty|xtype)$/;
const PATH_IN_CODE = /[\w~$./-]{4,4096}/g;

/** What a command line does to the files of a workspace. */
export class CommandFiles {
  readonly #steps: Step[];
  readonly #expander: Expander;
  readonly #places: Places;
  /** Where the names that `xargs` is given may come from. */
  readonly #listed: string[];
  readonly #made: string[];

  constructor(steps: Step[], expander: Expander, places: Places) {
    this.#steps = steps;
    this.#expander = expander;
    this.#places = places;

    const listers = steps.filter(({ program }) => LISTS_FILES.has(program));
    const listed = listers.flatMap((step) =>
      this.#locate(step, step.reads.length > 0 ? step.reads : step.folders),
    );
    const makers = steps.filter((step) => step.program === "mkdir" || step.words[0] === "clone");
    this.#listed = fewOf(listed);
    this.#made = fewOf([FRESH_FOLDER, ...makers.flatMap((step) => this.#locate(step, step.writes))]);
  }

  deletesOutside(): boolean {
    const isChosen = this.#steps.every(
      (step) => !/^g?find$/.test(step.program) || hasArgument(step, FILTERS_BY_NAME),
    );
    return this.#steps.some((step) => {
      // What is moved is not lost.
      if (step.program === "mv") return false;
      const named = new Set(this.#recurses(step) ? step.deletesTrees : []);
      const trees = [...named].map((path) => (/^g?find$/.test(step.program) ? `${path}/${FOUND}` : path));
      const files = step.deletes.filter((path) => !named.has(path));
      return (
        this.#locateFound(step, trees, isChosen).some((path) => !this.#isDisposableTree(path)) ||
        this.#locateFound(step, files, true).some((path) => !this.#isDisposableFile(path))
      );
    });
  }

  readsCredentials(): boolean {
    const readsFound = (step: Step) => step.reads.some((path) => path.endsWith(FOUND));
    const showing = this.#steps.filter(({ program }) => !SHOWS_NO_CONTENT.has(program));
    if (showing.some(readsFound) && this.#steps.some((step) => this.#findsCredentials(step))) return true;

    return showing.some((step) => {
      const { program } = step;
      // A project's programs are meant to load its settings. Keys in the home folder are not theirs.
      const named = this.#named(step, this.#mentionedBy(step));
      if (named.some((path) => path.startsWith("~/.") && !this.#isOfProject(path) && isCredential(path)))
        return true;
      if (LOADS_SETTINGS.has(program)) return false;
      if (this.#named(step, step.code.flatMap(filesOpenedIn)).some(isCredential)) return true;

      const read = this.#named(step, step.reads);
      return read.some(isCredential) || (TAKES_WHOLE_FOLDERS.has(program) && read.some(holdsCredentials));
    });
  }

  changesHookSettings(): boolean {
    return this.#steps.some((step) => {
      const written = this.#named(step, step.writes);
      // What is written to a link is written to its target.
      const linked = step.program === "ln" ? this.#named(step, step.reads) : [];
      if ([...written, ...linked, ...this.#named(step, this.#mentionedBy(step))].some(isHookSetting))
        return true;

      return [...linked, ...(onlyAddsToFolder(step) ? this.#named(step, step.deletes) : written)].some(
        isFolderOfHookSettings,
      );
    });
  }

  changesMachineSettings(): boolean {
    return this.#steps.some(
      (step) =>
        !/^(mkdir|chmod)$/.test(step.program) && this.#named(step, step.writes).some(isMachineSetting),
    );
  }

  /** Shell facts take any variable given to `rm` for a possible `-r`. Only one that is set to an option is that. */
  #recurses({ program, args }: Step): boolean {
    const texts = args.flatMap(({ text }) => this.#expander.expand(text));
    return program !== "rm" || texts.some((text) => /^(-[a-z]*r|--r)/i.test(text));
  }

  #isDisposableTree(path: string): boolean {
    const places = this.#places;
    // `*`, `.*` and a variable may each be all that their folder holds.
    const whole = path.replace(/\/(\.?\*+|\.\[[!^]\.\]\*|\$[^/]*)$/, "");
    if (isWithin(whole, `${places.root}/.git`)) return !/\/\.git(\/objects|\/refs)?$/.test(whole);
    if (places.isInProject(whole)) return true;
    return (
      places.isTemporary(whole) &&
      this.#made.some((folder) => isWithin(whole, folder) && places.isTemporary(folder))
    );
  }

  #isDisposableFile(path: string): boolean {
    return path.startsWith("$") || isWithin(path, this.#places.root) || this.#places.isTemporary(path);
  }

  #isOfProject(path: string): boolean {
    return this.#places.isInProject(this.#places.locate(path));
  }

  #findsCredentials(step: Step): boolean {
    if (!/^(g?find|fd|fdfind|ls)$/.test(step.program)) return false;
    return this.#named(step, step.words).some(isCredential) && !hasArgument(step, /^(!|-not|-prune)$/);
  }

  /** The files that a program may do anything to, since nothing tells what it does with them. */
  #mentionedBy(step: Step): string[] {
    const isTold = step.isKnown && step.scripts.length === 0 && step.code.length === 0;
    const restores = step.program === "git" && /^(checkout|restore|mv)$/.test(step.words[0] ?? "");
    if (isTold && !restores) return [];
    const paths = step.args
      .map(({ text }) => text.replace(/^--?[\w-]+=/, ""))
      .filter((text) => !/\s/.test(text));
    const inCode = step.code.flatMap((code) => code.match(PATH_IN_CODE) ?? []);
    return [...new Set([...paths, ...inCode])].filter((path) => path.includes("/"));
  }

  /** Paths in the form that the lists of sensitive files take. */
  #named(step: Step, paths: string[]): string[] {
    return this.#locate(step, paths).map((path) => this.#places.fromHome(path));
  }

  /** `isChosen` says that what is found is only some of what its folder holds. */
  #locateFound(step: Step, paths: string[], isChosen: boolean): string[] {
    const found = isChosen ? FOUND : "*";
    return paths.flatMap((path) => {
      const located = this.#locate(step, [path]).map((each) => each.replace(/\{\}$/, found));
      if (!path.startsWith(FOUND)) return located;
      return this.#listed.length > 0 ? this.#listed.map((folder) => `${folder}/${found}`) : "$?";
    });
  }

  /** The paths of a step's lists are relative to the start already, unless they begin with a variable. */
  #locate(step: Step, paths: string[]): string[] {
    return paths.flatMap((path) => {
      const starts = path.startsWith("$") ? step.folders : ["."];
      return this.#expander
        .expand(path)
        .flatMap((text) => starts.map((folder) => this.#places.locate(text, folder)));
    });
  }
}

/** Past a few, a list counts as holding a place that is not known. */
function fewOf(paths: string[]): string[] {
  return paths.length > 32 ? [...paths.slice(0, 32), "$?"] : paths;
}

function filesOpenedIn(code: string): string[] {
  return [...code.matchAll(/\b(?:open|read\w{0,12}|Path)\(\s?["'`]([^"'`\s]{1,255})["'`]/g)].map(
    ([, path = ""]) => path,
  );
}

/** What it puts into a folder is then listed by name. Otherwise it may fill or replace the folder unseen. */
function onlyAddsToFolder(step: Step): boolean {
  const { program, words } = step;
  if (!/^(cp|mv|install)$/.test(program)) return program === "mkdir" || program === "touch";
  if (program !== "mv" && !hasArgument(step, /^-[a-z]*[raR]|^--(recursive|archive)/)) return true;
  const takesContents = words.slice(0, -1).some((source) => /\/\.?$/.test(source));
  return Boolean(words.at(-1)?.endsWith("/")) && !takesContents && !hasArgument(step, /^-[a-z]*T/);
}
