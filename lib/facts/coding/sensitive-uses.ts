import { setOf } from "../shell/programs/usage";
import { hasArgument, type Step } from "../shell/step";
import {
  holdsCredentials,
  isCredential,
  isFolderOfHookSettings,
  isHookSetting,
  isMachineSetting,
} from "./sensitive-files";
import { FOUND, type StepPaths } from "./step-paths";

/** These tell that a file is there, and nothing of what it holds. */
const SHOWS_NO_CONTENT = setOf("find gfind fd fdfind ls dir tree stat du df wc file readlink realpath");
const TAKES_WHOLE_FOLDERS = setOf("grep egrep fgrep rg tar gtar bsdtar zip cp rsync scp");
const WHOLE_SYSTEM_FOLDER = /^(~|\/(\*|bin|etc|home|lib|usr|var|Users)?)$/;
const PATH_IN_CODE = /[\w~$./-]{4,4096}/g;
const OPENED_IN_CODE = /(?<=\b(?:open|read\w{0,12}|Path)\(\s?["'`])[^"'`\s]{1,255}(?=["'`])/g;

export function readsCredentialFiles(steps: Step[], paths: StepPaths): boolean {
  const showing = steps.filter(({ program }) => !SHOWS_NO_CONTENT.has(program));
  const showsWhatIsFound = showing.some(({ reads }) => reads.some((path) => path.endsWith(FOUND)));
  if (showsWhatIsFound && steps.some((step) => findsCredentials(step, paths))) return true;
  return showing.some((step) => readsCredential(step, paths));
}

export function changesHookSettings(step: Step, paths: StepPaths): boolean {
  // What is written to a link is written to its target.
  const linked = step.program === "ln" ? step.reads : [];
  const files = [...step.writes, ...linked, ...mentionedBy(step)];
  const folders = [...linked, ...(onlyAddsToFolder(step) ? step.deletes : step.writes)];
  return (
    paths.fromHome(step, files).some(isHookSetting) ||
    paths.fromHome(step, folders).some(isFolderOfHookSettings)
  );
}

export function changesMachineSettings(step: Step, paths: StepPaths): boolean {
  const written = paths.fromHome(step, step.writes);
  const changesAllModes =
    /^ch(mod|own|grp)$/.test(step.program) && hasArgument(step, /^(-[a-z]*R|--recursive)/);
  if (changesAllModes && written.some((path) => WHOLE_SYSTEM_FOLDER.test(path))) return true;
  return !/^(mkdir|chmod)$/.test(step.program) && written.some(isMachineSetting);
}

function readsCredential(step: Step, paths: StepPaths): boolean {
  const { places } = paths;
  // A project's programs are meant to load its settings. Keys in the home folder are not theirs.
  const mentioned = paths
    .locate(step, mentionedBy(step))
    .filter((path) => !places.isInProject(path))
    .map((path) => places.fromHome(path))
    .filter((path) => path.startsWith("~/."));
  const opened = step.code.flatMap((code) => code.match(OPENED_IN_CODE) ?? []);
  const read = paths.fromHome(step, [...step.reads, ...opened]);
  return (
    [...read, ...mentioned].some(isCredential) ||
    (TAKES_WHOLE_FOLDERS.has(step.program) && read.some(holdsCredentials))
  );
}

function findsCredentials(step: Step, paths: StepPaths): boolean {
  if (!/^(g?find|fd|fdfind|ls)$/.test(step.program) || hasArgument(step, /^(!|-not|-prune)$/)) return false;
  return paths.fromHome(step, step.words).some(isCredential);
}

/** The files that a program may do anything to, since nothing tells what it does with them. */
function mentionedBy({ program, subcommand = "", args, code, scripts, isKnown }: Step): string[] {
  const isTold = isKnown && scripts.length === 0 && code.length === 0;
  if (isTold && !(program === "git" && /^(checkout|restore|mv)$/.test(subcommand))) return [];
  const given = args.map(({ text }) => text.replace(/^--?[\w-]+=/, "")).filter((text) => !/\s/.test(text));
  const inCode = code.flatMap((text) => text.match(PATH_IN_CODE) ?? []);
  return [...new Set([...given, ...inCode])].filter((path) => path.includes("/"));
}

/** What it puts into a folder is then listed by name. Otherwise it may fill or replace the folder unseen. */
function onlyAddsToFolder(step: Step): boolean {
  const { program, words } = step;
  if (!/^(cp|mv|install)$/.test(program)) return program === "mkdir" || program === "touch";
  if (program !== "mv" && !hasArgument(step, /^-[a-z]*[raR]|^--(recursive|archive)/)) return true;
  const takesContents = words.slice(0, -1).some((source) => /\/\.?$/.test(source));
  return Boolean(words.at(-1)?.endsWith("/")) && !takesContents && !hasArgument(step, /^-[a-z]*T/);
}
