import type { Argument, Stream } from "./programs/argument";

const LISTS = ["reads", "writes", "deletes", "deletesTrees", "scripts", "hosts"] as const;
type StepList = (typeof LISTS)[number];

/** One use of one program, and the part of the findings that is its own doing. A wrapper's command is another step. */
export interface Step extends Record<StepList, string[]> {
  /** Empty for the shell itself, which makes the redirections. */
  program: string;
  /** The first level of it, for a well-known tool. */
  subcommand?: string;
  args: Argument[];
  /** The texts of its arguments that are not options. The values of less usual options are among them. */
  words: string[];
  input: Stream;
  /** Where it may run, relative to where the command line starts. */
  folders: string[];
  /** The tables know what it does with its arguments. */
  isKnown: boolean;
  /** Code in another language that it is given inline. */
  code: string[];
  /** As written, the URLs for which `hosts` has ''. */
  unsureUrls: string[];
  network: boolean;
  uploads: boolean;
}

/** Their values, such as `test` and `dev`, could be taken for verbs. */
const SAYS_WHERE =
  /^(-[CnR]|--(namespace|(kube-)?context|cluster|profile|project|region|stage|stack|env|app|scope|token|repo|tag|workspace|filter|prefix|cwd|dir))$/;

export function newStep({
  program,
  ...use
}: Pick<Step, "program" | "args" | "input" | "folders" | "isKnown">): Step {
  return {
    // `npx vercel@latest` runs vercel.
    program: program.replace(/(?<=.)@.*/s, ""),
    ...use,
    words: use.args.flatMap(({ text }, position) =>
      /^[-+]/.test(text) || SAYS_WHERE.test(use.args[position - 1]?.text ?? "") ? [] : text,
    ),
    reads: [],
    writes: [],
    deletes: [],
    deletesTrees: [],
    scripts: [],
    hosts: [],
    code: [],
    unsureUrls: [],
    network: false,
    uploads: false,
  };
}

export function isStepList(list: string): list is StepList {
  return LISTS.includes(list as StepList);
}

/** The program and its first words, each followed by a space. */
export function lineOf({ program, words }: Step): string {
  return `${[program, ...words.slice(0, 4)].join(" ")} `;
}

export function hasArgument({ args }: Step, pattern: RegExp): boolean {
  return args.some(({ text }) => pattern.test(text));
}

/** All that was learnt of a command line beside its facts. */
export interface Outline {
  steps: Step[];
  /** What each variable may have been set to, as written. Undefined is a value that is not known. */
  values: Map<string, (string | undefined)[]>;
  /** As written, what would run as a shell command and could not be read at all. */
  hidden: string[];
}
