import { split } from "shlex";

const QUOTED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"/gs;
const CONTINUED_OR_QUOTED = new RegExp(String.raw`(\s\\\s)|${QUOTED.source}`, "gs");
const SHELL_SYNTAX = /\||;|`|\$\(|(^|\s)(&|\d?>|<\s)|&&/;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;

export type CommandLine = { words: string[]; problem?: never } | { words?: never; problem: string };

/** Splits a line into a program and its arguments by a shell's rules of quoting. No shell ever runs it. */
export function splitCommandLine(line: string): CommandLine {
  // A line copied from instructions is often continued with backslashes, and pasting turns its breaks into spaces.
  const joined = line.replace(CONTINUED_OR_QUOTED, (found, continuation) => (continuation ? " " : found));
  if (SHELL_SYNTAX.test(joined.replace(QUOTED, "_"))) {
    return {
      problem:
        "No shell runs this, so pipes, redirection and ; do not work. Quote them to pass them as text.",
    };
  }
  try {
    const words = split(joined);
    return ASSIGNMENT.test(words[0] ?? "")
      ? { problem: "Start with the program, and give its variables under Environment variables." }
      : { words };
  } catch {
    return { problem: "A quote is not closed, or the line ends in a backslash." };
  }
}

/** The line that splits into these words. */
export function joinCommandLine(words: string[]): string {
  const isPlain = (word: string) => /^[\w@%+=:,./${}~-]+$/.test(word);
  return words.map((word) => (isPlain(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`)).join(" ");
}
