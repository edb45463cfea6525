import { setOf } from "../shell/programs/usage";
import { hasArgument, type Step } from "../shell/step";
import { type Expander, FRESH_FOLDER } from "./expander";
import { isWithin, type Places } from "./places";
import { FOUND, type StepPaths } from "./step-paths";

const FINDS = setOf("find gfind");
const LISTS_FILES = setOf("find gfind fd fdfind ls git grep rg");
const FILTERS_BY_NAME = /^-(i?(name|path|regex|wholename)|empty|xtype)$/;
/** `*`, `.*` and a variable may each be all that their folder holds. */
const EVERYTHING = /^(\.?\*+|\.\[[!^]\.\]\*|\$.*)$/;
const UNKNOWN = "$?";
const MOST_FOLDERS = 32;

/** Whether it deletes anything but a part of the project, or something temporary. What is moved is not lost. */
export function deletesOutside(steps: Step[], paths: StepPaths): boolean {
  const deleting = steps.filter(({ program, deletes }) => deletes.length > 0 && program !== "mv");
  if (deleting.length === 0) return false;

  const { places, expander } = paths;
  const made = foldersMadeBy(steps, paths).filter((folder) => places.isTemporary(folder));
  const listed = foldersListedBy(steps, paths);
  const findsEverything = steps.some(listsEverything);

  function locate(step: Step, path: string, found: string): string[] {
    if (path.startsWith(FOUND)) return listed.map((folder) => `${folder}/${found}`);
    return paths.locate(step, [path]).map((each) => each.replace(/\{\}$/, found));
  }

  return deleting.some((step) => {
    const named = new Set(recurses(step, expander) ? step.deletesTrees : []);
    const trees = [...named]
      .map((path) => (FINDS.has(step.program) ? `${path}/${FOUND}` : path))
      .flatMap((path) => locate(step, path, findsEverything ? "*" : FOUND));
    const files = step.deletes
      .filter((path) => !named.has(path))
      .flatMap((path) => locate(step, path, FOUND));
    return (
      trees.some((path) => !isDisposableTree(path, places, made)) ||
      files.some((path) => !isDisposableFile(path, places))
    );
  });
}

function isDisposableTree(path: string, places: Places, made: string[]): boolean {
  const end = path.lastIndexOf("/");
  const whole = EVERYTHING.test(path.slice(end + 1)) ? path.slice(0, Math.max(end, 0)) : path;
  if (isWithin(whole, `${places.root}/.git`)) return !/\/\.git(\/objects|\/refs)?$/.test(whole);
  return places.isInProject(whole) || made.some((folder) => isWithin(whole, folder));
}

function isDisposableFile(path: string, places: Places): boolean {
  return path.startsWith("$") || isWithin(path, places.root) || places.isTemporary(path);
}

/** Shell facts take any variable given to `rm` for a possible `-r`. Only one that is set to an option is that. */
function recurses({ program, args }: Step, expander: Expander): boolean {
  if (program !== "rm") return true;
  return args.flatMap(({ text }) => expander.expand(text)).some((text) => /^(-[a-z]*r|--r)/i.test(text));
}

function listsEverything(step: Step): boolean {
  if (FINDS.has(step.program)) return !hasArgument(step, FILTERS_BY_NAME);
  return step.program === "ls" && step.words.length === 0;
}

/** Where the names that `xargs` is given may come from. */
function foldersListedBy(steps: Step[], paths: StepPaths): string[] {
  const folders = steps
    .filter(({ program }) => LISTS_FILES.has(program))
    .flatMap((step) => paths.locate(step, step.reads.length > 0 ? step.reads : step.folders));
  return folders.length === 0 || folders.length > MOST_FOLDERS ? [UNKNOWN] : folders;
}

function foldersMadeBy(steps: Step[], paths: StepPaths): string[] {
  const makers = steps.filter(({ program, subcommand }) => program === "mkdir" || subcommand === "clone");
  return [FRESH_FOLDER, ...makers.flatMap((step) => paths.locate(step, step.writes)).slice(0, MOST_FOLDERS)];
}
