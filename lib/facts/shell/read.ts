import { parse } from "unbash";
import type { Effect } from "@/lib/db/generated/enums";
import type { Json } from "@/lib/json/value";
import type { Facts } from "../facts";
import { Files } from "./files";
import { invoke } from "./invoke";
import { Ledger } from "./ledger";
import { LONGEST_INPUT, workToParse } from "./limits";
import { literal } from "./programs/argument";
import { grammarOf } from "./programs/table";
import type { Session } from "./session";
import type { Outline } from "./step";
import { visit } from "./syntax";
import { Variables } from "./variables";

const SHELL_SYNTAX = /[;&|<>`\n]|\$\(/;

export interface ShellFindings {
  facts: Facts["shell"];
  effect: Effect;
  outline: Outline;
  /** The analysis itself broke off. The facts are then opaque. */
  failed: boolean;
}

/** Works out what command lines, or lists of a program and its arguments, would do. Runs nothing, and never throws. */
export function shellFacts(commands: Json[]): ShellFindings {
  const session = startSession();
  const { ledger } = session;
  let length = 0;
  let failed = false;
  try {
    for (const command of commands) {
      const words = Array.isArray(command) ? command : [command];
      for (const word of words) length += typeof word === "string" ? word.length || 1 : 1;

      if (length > LONGEST_INPUT || !words.every((word) => typeof word === "string")) ledger.hide();
      else if (typeof command === "string") session.readShell(literal(command), {});
      else readList(session, words);
    }
    session.variables.checkEvaluated();
  } catch {
    // Such as the stack running out on syntax that nests thousands deep. What was found until then stands.
    ledger.hide();
    failed = true;
  }
  if (ledger.has("opaque")) assumeTheWorst(ledger, commands);
  return { facts: ledger.facts(), effect: ledger.effect, outline: ledger.outline, failed };
}

/**
 * Code that cannot be seen may run any program that the text mentions, so hiding one dodges no ban. It may also run
 * any other, for which '' stands: without that, a list of allowed programs would pass it for having none.
 */
function assumeTheWorst(ledger: Ledger, commands: Json[]): void {
  for (const list of ["programs", "subcommands", "commands"] as const) ledger.add(list, "");

  const texts = commands.flat().filter((text) => typeof text === "string");
  for (const word of new Set(
    texts
      .join("\n")
      .slice(0, LONGEST_INPUT)
      .toLowerCase()
      .split(/[^\w-]+/),
  )) {
    if (grammarOf(word)) ledger.add("programs", word);
  }
}

/** A list is usually an argv, but some tools join it or run each item, so items that could be commands count too. */
function readList(session: Session, words: string[]): void {
  const isArgv = !/\s/.test(words[0] ?? "");
  if (isArgv) invoke(session, words.map(literal), {});
  for (const word of isArgv ? words.slice(1) : words) {
    const program = word.trim().split(/\s/, 1)[0]?.split("/").at(-1) ?? "";
    const namesProgram = program !== "." && grammarOf(program) !== undefined;
    if (!isArgv || namesProgram || SHELL_SYNTAX.test(word)) session.readShell(literal(word), {});
  }
}

function startSession(): Session {
  const ledger = new Ledger();
  const session: Session = {
    ledger,
    files: new Files(ledger),
    variables: new Variables(ledger, (code) => session.readShell(code, {})),
    aliases: new Set(),
    functions: new Set(),
    visit: (node, input) => visit(session, node, input),
    readShell({ text, known, downloaded }, input) {
      // Code with unknown parts is still read, for the programs that it plainly names.
      if (!known) ledger.mark("opaque");
      if ((!known && text === "") || text.includes("\0")) ledger.hide();
      if (downloaded) ledger.mark("runsDownload");
      ledger.descend(workToParse(text), () => visit(session, parse(text), input));
    },
  };
  return session;
}
