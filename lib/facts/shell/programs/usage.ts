import type { Effect } from "@/lib/db/generated/enums";
import type { Argument, Stream } from "./argument";

/** What a program does with one of its arguments. */
export type Role =
  | "text"
  | "reads"
  | "creates"
  | "appends"
  | "overwrites"
  | "deletes"
  | "deletesTree"
  /** Reads the file and sends it to a host. */
  | "sends"
  /** Works in this folder. */
  | "folder"
  | "url"
  | "host"
  /** The name of a variable that it sets. */
  | "variable"
  /** The name of an alias that it defines. */
  | "alias"
  /** `NAME=value`, put in the environment. */
  | "environment"
  /** The name of a program that it runs. */
  | "program"
  /** A file that it runs. */
  | "script"
  /** Shell code. */
  | "shell"
  /** Code in any other language. */
  | "code"
  /** This operand and all after it are a program and its arguments. */
  | "argv"
  /** This operand and all after it are joined and run as shell code. */
  | "line";

/** How a program is used. Each list of options is one string: "-o --output". */
export interface Usage {
  /** The least that it does. Its arguments can only make this stricter. */
  effect: Effect;
  /** Options that take a value of no interest. One whose value is optional must not be listed. */
  values?: string;
  /** Options that take a value, and what is done with it. */
  options?: Record<string, Role>;
  /** Options that take no value, listed if `inspect` asks for them or if they begin a longer option's name. */
  flags?: string;
  /** Options that make it destructive. */
  unsafe?: string;
  /** Any option that this usage does not list makes it destructive. */
  closed?: boolean;
  /** Its first argument may be options without a dash, each taking its value in turn: `tar czf a.tgz`. */
  bareCluster?: boolean;
  /** Options end at the first operand. */
  optionsFirst?: boolean;
  /** By position. The last role holds for the rest. */
  operands?: Role[];
  /** These options stand in for the first operand, as grep's `-e` does for its pattern. */
  patternOptions?: string;
  /** With one of these options it only reports, and its operands are text. */
  reports?: string;
  /** Each of these, as its only argument, prints its version. */
  version?: string;
  /** This option names a program, and all that follows is for that program: `python -m pip install`. */
  commandOption?: string;
  /** `NAME=value` may come before the command that it runs. */
  takesEnvironment?: boolean;
  /** Its first operand chooses among these. */
  subcommands?: Programs;
  /** For a subcommand that is not listed. Without it, that is destructive. */
  otherwise?: Usage;
  marks?: Mark[];
  /** Its arguments are not options and operands, so only `inspect` reads them. */
  freeForm?: boolean;
  /** For what a table cannot say. */
  inspect?: (call: Call) => void;
}

export type Mark = "network" | "uploads" | "elevated" | "opaque";

/** Each key lists names that share a usage: "gzip gunzip". */
export type Programs = Record<string, Usage>;

/** One use of a program: its arguments, and the means to say what it does. */
export interface Call {
  operands: Argument[];
  /** An expansion could turn into one more option. */
  unsure: boolean;
  input: Stream;
  has(options: string): boolean;
  valuesOf(options: string): Argument[];
  use(role: Role, ...args: Argument[]): void;
  run(argv: Argument[]): void;
  /** Runs its input, as shell code or as some other code. */
  runInput(role: "shell" | "code"): void;
  changeFolder(folder: Argument): void;
  raise(effect: Effect): void;
  mark(mark: Mark): void;
}

export const READS: Usage = { effect: "read" };
export const DESTROYS: Usage = { effect: "destructive" };
export const CONNECTS: Usage = { effect: "destructive", marks: ["network"] };

export function namesIn(list = ""): string[] {
  return list.split(/\s+/).filter(Boolean);
}

export function setOf(list: string): Set<string> {
  return new Set(namesIn(list));
}

export function byName<Value>(table: Record<string, Value> = {}): Map<string, Value> {
  return new Map(
    Object.entries(table).flatMap(([names, value]) => namesIn(names).map((name) => [name, value] as const)),
  );
}
