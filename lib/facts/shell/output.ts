import type { Argument, Stream } from "./programs/argument";

const PRINTS_NUMBERS = /^(wc( -[lcwm])?|nproc|date( -u)? \+%s|id -[ug]|seq( \d+){1,3}|grep -c [\w.]+)$/;

/** What a command prints, for the few whose output follows from their arguments. */
export function outputOf(argv: Argument[], input: Stream): Stream {
  const words = argv.map(({ text }) => text);
  const [program, ...args] = words;
  if (!argv.every(({ known }) => known)) return { written: program === "echo" ? echoed(args) : undefined };
  if (program === "cat" && args.length === 0) return { text: input.text };
  if (program === "echo") return { text: echoed(args) };
  if (program === "printf") return { text: printed(args) };
  return { numeric: PRINTS_NUMBERS.test(words.join(" ")) };
}

/** Shells disagree on echo's escapes and options. */
function echoed(args: string[]): string | undefined {
  const text = args.join(" ");
  return /^-|\\/.test(text) ? undefined : text;
}

function printed([format = "", ...args]: string[]): string | undefined {
  if (format === "%s\\n") return args.join("\n");
  if (format === "%s") return args.join("");
  const text = format.replaceAll("\\n", "\n");
  return /^-|[\\%]/.test(text) ? undefined : text;
}
